"""The times that a norm came up, and the steps that were lost on each for want of it."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from hookd.core.errors import HookdError
from hookd.core.terms import terms
from hookd.harnesses.reading import read_session
from hookd.harnesses.session import Session, ToolCall
from hookd.skills.grounds import subject_of
from hookd.skills.places import Place
from hookd.store.database import Store
from hookd.store.norms import Norm, evidence_of

# Further from the correction than this, a call is more likely the task than its repair.
_NEARBY_CALLS = 5
_COMMAND_READ = 500
_STOPPED = ("rejected", "interrupted")


class Occasion(NamedTuple):
    project: str
    session: str
    harness: str
    transcript: str
    line: int
    quote: str
    went_wrong: bool
    skills: frozenset[Place]
    """Those that the session had loaded by then."""
    lost: frozenset[int] = frozenset()
    """The transcript's lines that the norm would have saved: one for each model or tool step."""

    def document(self) -> dict[str, Any]:
        fields = ("project", "session", "transcript", "line", "quote")
        return {name: getattr(self, name) for name in fields} | {"steps": len(self.lost)}


def occasions_of(store: Store, norm: Norm) -> list[Occasion]:
    occasions = []
    for norm_id in store.column("SELECT id FROM norms WHERE ?1 IN (id, merged_into)", norm.id):
        for item in evidence_of(store, norm_id):
            session = store.row("SELECT * FROM sessions WHERE id = ?", item.get("session"))
            if session and item["kind"] not in ("contrary", "lesson"):
                where = (session["project"], session["id"], session["harness"])
                said = (item["transcript"], item["line"], item["quote"])
                occasions.append(Occasion(*where, *said, *_circumstances(store, item)))
    return occasions


def _circumstances(store: Store, item: dict[str, Any]) -> tuple[bool, frozenset[Place]]:
    # The message itself, and what the person did last before it.
    acts = store.rows(
        "SELECT kind, line FROM acts JOIN transcripts ON transcripts.id = acts.transcript"
        " WHERE path = ? AND line <= ? AND acts.id NOT IN (SELECT act_id FROM dismissals)"
        " AND kind IN ('prompt', 'feedback', 'correction', 'interrupt', 'rejection')"
        " ORDER BY line DESC LIMIT 5",
        *(item["transcript"], item["line"]),
    )
    itself = {kind for kind, line in acts if line == item["line"]}
    before = next((kind for kind, line in acts if line < item["line"]), "")
    corrected = itself & {"correction", "rejection"} or before in ("interrupt", "rejection")
    loaded = store.rows(
        "SELECT project, path FROM skill_uses WHERE session = ? AND path != ''"
        " AND at < strftime('%s', ?) + 1",
        *(item["session"], item["at"]),
    )
    went_wrong = bool(corrected) or item["kind"] in ("shown", "scolded")
    return went_wrong, frozenset(map(Place._make, loaded))


class StepCounter:
    """Reads the transcripts, so it is for the few norms that have passed every other test."""

    def __init__(self) -> None:
        self._read = lru_cache(maxsize=16)(read_session)

    def count(self, norm: Norm, occasion: Occasion) -> Occasion:
        """What cannot be read any more counts as nothing lost."""
        if not occasion.went_wrong:
            return occasion
        try:
            session = self._read(occasion.transcript)
        except (OSError, HookdError):
            return occasion
        return occasion._replace(lost=frozenset(_lost_lines(norm, session, occasion.line)))


def _lost_lines(norm: Norm, session: Session, line: int) -> set[int]:
    """The turn spent on the correction, the calls stopped before it, and the work done again."""
    said = [message.line for message in session.messages]
    start = max((each for each in said if each < line), default=0)
    end = min((each for each in said if each > line), default=float("inf"))
    before = [call for call in session.calls if start < call.line < line][-_NEARBY_CALLS:]
    after = [call for call in session.calls if line < call.line < end][:_NEARBY_CALLS]
    subject = subject_of(norm)
    stopped = [call for call in before if call.outcome in _STOPPED]
    failed = [call for call in before if call.outcome == "error" and _concerns(call, subject)]
    redone = [call for call in after if call.outcome not in _STOPPED and _concerns(call, subject)]
    return {line, *(call.line for call in [*stopped, *failed, *redone])}


def _concerns(call: ToolCall, subject: set[str]) -> bool:
    names = [path.rpartition("/")[2] for path in call.paths]
    return bool(subject & terms(" ".join([call.command[:_COMMAND_READ], *names])))


def steps_per_session(occasions: Iterable[Occasion]) -> float:
    """In the sessions that went wrong. A step that several norms would save counts once."""
    wrong = [each for each in occasions if each.went_wrong]
    steps = {(each.transcript, line) for each in wrong for line in each.lost}
    return len(steps) / max(1, len({each.session for each in wrong}))
