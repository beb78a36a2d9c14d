"""The classes of cues. Every language's phrases fall into the same ones, and share their weights.

Each class has the words in which a detection names it. They hold no comma, since lists of them
are stored joined by commas.
"""

OBJECTIONS = {
    "refusal": "opens with no",
    "halt": "says to stop",
    "wrong": "calls something wrong",
    "restate": "restates what was asked",
    "told before": "has said it before",
    "blame": "says what the agent missed or broke",
    "challenge": "challenges what the agent did",
    "rhetorical": "asks a rhetorical question",
    "sceptical": "doubts the agent",
    "undo": "asks to undo",
    "redo": "asks to redo",
    "instead": "wants something else instead",
    "forbid": "forbids something",
    "needless": "calls something needless",
    "dislike": "dislikes the result",
    "excess": "finds too much or too little",
    "anger": "sounds annoyed",
    "opens with but": "opens with but",
}

FAILURES = {
    "persists": "says that the problem persists",
    "broken": "says that something fails",
    "absent": "says that something is missing",
    "symptom": "describes a defect",
    "mismatch": "says that things do not match",
}

HINTS = {
    "doubt": "hesitates",
    "your doing": "points at what the agent did",
    "why": "asks why",
    "checking": "checks up on the agent",
    "adjust": "asks for an adjustment",
    "still": "says still",
    "again": "says again",
    "error": "mentions an error",
    "trouble": "mentions a problem",
    "observed": "reports what happened",
    "picture": "shows a screenshot",
    "tried": "tried it out",
    "regression": "compares with before",
    "expected": "says how it should be",
    "review": "passes on review findings",
    "but": "says but",
    "actually": "insists",
    "only": "says only",
    "already": "says already",
    "negation": "negates something",
    "denial": "says that something is not so",
    "statement": "describes how things are",
    "seems": "gives an impression",
}

REQUESTS = {
    "remove": "asks to remove something",
    "fix": "asks for a fix",
    "change": "asks for a change",
}

# What people say when nothing is amiss. These weigh against a correction, so none is ever named.
CALM = (
    *("approval", "praise", "works", "proceed", "routine", "task", "inspect", "next", "inquiry"),
    *("own fault", "bare no", "not yet", "for now"),
)
NEUTRAL = ("wish", "condition", "order", "harmless")

_ERRANDS = frozenset(("routine", "task", "inspect"))
MUTES = {
    # "If it fails" reports nothing, nor does "add a retry when it fails".
    "condition": frozenset((*OBJECTIONS, *FAILURES, *HINTS, *REQUESTS, *CALM, "wish", "order")),
    "order": frozenset((*FAILURES, *("wrong", "why", "forbid", "error", "trouble", "negation"))),
    # "You forgot to commit" sets no new task.
    "blame": _ERRANDS,
    "challenge": _ERRANDS,
}
"""The classes that do not count in the rest of a clause, after a cue of each of these."""

EXCUSES = frozenset(("harmless", "bare no", "not yet", "own fault"))
"""A phrase of these classes cancels the cues inside it, as "no problem" does "no" and "problem"."""

UNMISTAKABLE = (
    *("refusal", "wrong", "restate", "told before", "blame", "challenge", "undo"),
    *("persists", "broken"),
)

CIRCUMSTANCES = {
    "pasted failure": "pastes failure output",
    "pasted": "pastes output",
    "after interrupt": "follows an interrupt",
    "after rejection": "follows a rejected call",
    "repeats": "repeats the previous request",
    "agent claimed a fix": "follows a claimed fix",
    "agent did edit": "follows an edit",
    "shouts": "shouts",
}

PLAIN_WORDS = OBJECTIONS | FAILURES | HINTS | REQUESTS | CIRCUMSTANCES
