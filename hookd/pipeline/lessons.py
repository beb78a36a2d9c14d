"""Lessons: norms that an agent words, each resting on something that the person did."""

import json

from hookd.core.actor import actor
from hookd.core.errors import HookdError
from hookd.norms.extraction import trigger_for
from hookd.norms.matching import signature
from hookd.pipeline.summary import in_order
from hookd.store.acts import ActRow, acts_of
from hookd.store.database import Store
from hookd.store.decisions import MAX_ACTION, MAX_TRIGGER, clean_wording
from hookd.store.projects import mark_stale

HUMAN_SIGNALS = ("correction", "rejection", "interrupt")
MOST_LESSONS = 3


def human_signals(store: Store, session: str) -> list[ActRow]:
    acts = acts_of(store, session)
    return in_order([act for act in acts if act.kind in HUMAN_SIGNALS and not act.dismissed])


def add_lesson(
    store: Store,
    session: str,
    line: int,
    action: str,
    *,
    trigger: str = "",
    check: dict[str, str] | None = None,
    author: str = "",
) -> str:
    """Returns the action as it was stored."""
    action = clean_wording(action, "action", MAX_ACTION)
    trigger = clean_wording(trigger or trigger_for(action), "trigger", MAX_TRIGGER)
    signals = human_signals(store, session)
    # A rejection and the words typed into it share a line, and the words say more.
    cited = min((act for act in signals if act.line == line), key=lambda a: a.kind, default=None)
    if cited is None:
        lines = ", ".join(dict.fromkeys(str(act.line) for act in signals))
        raise HookdError(
            f"Line {line} of that session is not a correction, rejection or interrupt by a person.",
            f"Cite one of these lines: {lines}." if lines else "It has none, so it has no lesson.",
        )
    with store.decision():
        if store.value("SELECT count(*) FROM lessons WHERE session = ?", session) >= MOST_LESSONS:
            raise HookdError(f"That session has {MOST_LESSONS} lessons already, the most allowed.")
        project = store.value("SELECT project FROM sessions WHERE id = ?", session)
        store.put(
            "lessons",
            {
                "project": project,
                "session": session,
                "transcript": cited.transcript,
                "act_id": cited.id,
                "line": cited.line,
                "at": cited.at,
                "trigger": trigger,
                "action": action,
                "quote": cited.text or f"({cited.kind})",
                "signature": signature(action),
                "tool_check": check and json.dumps(check),
                "actor": author or actor(),
            },
        )
        record_reflection(store, session, "written")
    return action


def record_reflection(store: Store, session: str, outcome: str) -> None:
    with store.transaction():
        store.put("reflections", {"session": session, "outcome": outcome, "at": store.now()})
        mark_stale(store, store.column("SELECT project FROM sessions WHERE id = ?", session))
