"""Whether what a norm says belongs in a skill at all. The patterns know English only."""

import re

from hookd.core.terms import terms
from hookd.safety.scanner import scan_skill
from hookd.store.norms import Norm

_ONE_OFF = re.compile(
    r"(?i)\b(?:this time|for now|right now|today|tomorrow|yet|just this|only this|for the moment"
    r"|th(?:is|at) (?:one|pr|branch|commit|file|task|ticket|issue|bug|test|change|session|feature)"
    r"|(?:line|issue|pr|phase|step|task) #?\d+|(?=[a-f]*\d)[0-9a-f]{7,40})\b|#\d+"
    # With nothing before it to point at, a pronoun means something in that conversation.
    r"|^(?:(?:always|never|do not|don't|please) )?\w+ (?:it|this|them|these|those|that$)\b"
)
_PASSING = re.compile(
    r"(?i)\b(?:(?:is|was|are|were) (?:down|unavailable|unreachable|flaky)|outage|timed out"
    r"|rate.limited|overloaded|econn\w+|etimedout|enotfound|50[234]|429|try again|network error"
    r"|connection (?:refused|reset))\b"
)
_VAGUE = (
    "always never not don't do be make sure ensure keep try use write follow add avoid think check"
    " double verify test tests testing code coding work working change changes thing things stuff"
    " good better best clean clear simple careful carefully thorough thoroughly proper properly"
    " correct correctly right well high quality practice practices readable maintainable robust"
    " mistake mistakes bug bugs error errors break anything everything something more less very"
    " your my our all any first before after step by pay attention detail details concise hard"
    " harder please should must remember job handle edge case cases with about what doing"
)
_TRIGGER_FILLER = "working with writing running changing code things any task before after"
_IRREVERSIBLE = re.compile(
    r"(?i)\b(?:deploy\w*|prod|production|force.push\w*|--force|migrations?|publish\w*|releas\w+"
    r"|drop|truncate|rm -rf|reset --hard|backups?|credentials?)\b"
)
_CONTRACT = re.compile(r"(?i)\b(?:never|not|don't|before|only|without|unless)\b")


def specific_terms(text: str) -> set[str]:
    return terms(text) - terms(_VAGUE)


def subject_of(norm: Norm) -> set[str]:
    return specific_terms(norm.action) | terms(norm.trigger) - terms(_TRIGGER_FILLER)


def unfit_cause(norm: Norm) -> str:
    """Why the norm's cause is not one for a skill, or ''."""
    if hazards := scan_skill(f"{norm.trigger}\n{norm.action}"):
        return f"it {hazards[0].reason}"
    if _ONE_OFF.search(norm.action):
        return "it is a one-off, about one task"
    if _PASSING.search(f"{norm.trigger} {norm.action}"):
        return "it is about a passing error in a dependency"
    if "`" not in norm.action and not specific_terms(norm.action):
        return "it is generic advice"
    return ""


def is_serious_contract(norm: Norm) -> bool:
    """A limit on something that cannot be taken back, so that once is often enough."""
    about = f"{norm.trigger} {norm.action}"
    return bool(_IRREVERSIBLE.search(about) and _CONTRACT.search(norm.action))
