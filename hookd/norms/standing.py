"""Where each of a project's norms stands, given all that is known about it."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from hookd.core.times import DAY
from hookd.norms import confidence as scale
from hookd.norms.confidence import Entry, Step
from hookd.norms.derived_checks import derive_check
from hookd.norms.model import Finding, Group
from hookd.safety.scanner import scan_norm

HISTORY_AGE = 30 * DAY
FROM_HISTORY = "found in history, and not seen for 30 days"
HAZARD = "the scanner objects"
_VOUCHING = ("confirmed", "pinned", "enforced")
BACKING = ("added", "edited", *_VOUCHING)
WORDING_DECISIONS = (*BACKING, "team", "imported")
"""After one of these, later evidence no longer changes how a norm is worded."""

Absence = Callable[[str, float], int]
"""How many sessions since a moment went without the norm that has this id."""


class Decision(NamedTuple):
    kind: str
    detail: str
    at: float


class Wording(NamedTuple):
    origin: str
    trigger: str
    action: str
    signature: str


@dataclass(slots=True)
class Dossier:
    group: Group
    kept: Wording | None = None
    """The wording that was stored when its id was anchored."""
    decisions: list[Decision] = field(default_factory=list)
    silences: list[Entry] = field(default_factory=list)
    lesson_check: str | None = None
    only_history: bool = False
    """All its evidence was dug out of transcripts that were over HISTORY_AGE old by then."""

    def last(self, *kinds: str) -> Decision | None:
        return next((each for each in reversed(self.decisions) if each.kind in kinds), None)

    def says(self, kind: str, *opposites: str) -> bool:
        latest = self.last(kind, *opposites)
        return latest is not None and latest.kind == kind

    @property
    def rejected(self) -> bool:
        return self.says("rejected", *BACKING)

    @property
    def pinned(self) -> bool:
        return self.says("pinned", "unpinned", "rejected")

    @property
    def own_words(self) -> list[Finding]:
        return [each for each in self.group.support if each.kind != "lesson" and not each.doubt]

    @property
    def chosen_scope(self) -> str | None:
        choices = [(each.at, "global") for each in self.own_words if each.everywhere]
        if chosen := self.last("promoted", "demoted"):
            choices.append((chosen.at, "global" if chosen.kind == "promoted" else "project"))
        return max(choices)[1] if choices else None


@dataclass(slots=True)
class Standing:
    id: str
    wording: Wording
    steps: list[Step]
    status: str
    superseded_by: str | None
    hold: str
    pinned: bool
    enforced: bool
    tool_check: str | None
    chosen_scope: str | None
    first_at: float
    last_at: float
    contrary: list[Finding]


def standings(dossiers: Mapping[str, Dossier], absence: Absence) -> list[Standing]:
    """The norms that something still supports."""
    supported = {
        key: dossier
        for key, dossier in dossiers.items()
        if dossier.group.wording or dossier.last(*WORDING_DECISIONS)
    }
    withdrawn = {
        (finding.act_id, finding.signature)
        for dossier in supported.values()
        if dossier.rejected
        for finding in dossier.group.support
    }
    rivals = {
        key: rival
        for key, dossier in supported.items()
        if (rival := supported.get(dossier.group.superseded_by or "")) and _may_supersede(rival)
    }
    blocked = {}
    for key, rival in list(rivals.items()):
        if supported[key].pinned and not rival.last(*BACKING):
            blocked[rival.group.id] = f"contradicts the pinned norm {key}"
            del rivals[key]
        elif supported[key].chosen_scope == "global" and rival.chosen_scope != "global":
            # The rival wins in this project alone, which delivery sees to.
            del rivals[key]
    return [
        _standing(dossier, rivals.get(key), withdrawn, blocked.get(key, ""), absence)
        for key, dossier in supported.items()
    ]


def _may_supersede(rival: Dossier) -> bool:
    """Neither an agent's lesson nor text from elsewhere may retire what a person taught."""
    return not rival.rejected and bool(rival.own_words or rival.last(*BACKING))


def _standing(
    dossier: Dossier,
    rival: Dossier | None,
    withdrawn: set[tuple[str, str]],
    blocked: str,
    absence: Absence,
) -> Standing:
    wording, unvouched = _wording(dossier)
    scope = dossier.chosen_scope
    contrary = [
        each
        for each in dossier.group.contrary
        if each.kind != "lesson"
        and not each.doubt
        and (each.act_id, each.signature) not in withdrawn
        and (each.everywhere or scope != "global")
    ]
    support = _support(dossier)
    against = [Entry(each.at, "contrary", each.session, each.line) for each in contrary]
    if rival and not against and (backing := rival.last(*BACKING)):
        against.append(Entry(backing.at, "contrary"))
    first_at, last_at = min(support).at, max(support).at
    steps = scale.fold([*support, *against, *dossier.silences])
    earned = steps[-1].confidence
    hold = _hazard(dossier, wording) or unvouched
    if dossier.pinned:
        _adjust(steps, "pinned", 1, max(earned, scale.HIGH))
    elif sessions := absence(dossier.group.id, last_at):
        _adjust(steps, "absent", sessions, scale.after_absence(earned, sessions))
    has_faded = steps[-1].confidence < min(earned, scale.FADED)
    if hold:
        _adjust(steps, "held", 1, min(steps[-1].confidence, scale.UNVOUCHED))
    check = _check(dossier, wording)
    awaits_review = dossier.only_history and not dossier.last(*WORDING_DECISIONS)
    status = "superseded" if rival else "faded" if has_faded else "active"
    return Standing(
        id=dossier.group.id,
        wording=wording,
        steps=steps,
        status="rejected" if dossier.rejected else status,
        superseded_by=rival.group.id if rival else None,
        hold=hold or blocked or (FROM_HISTORY if awaits_review else ""),
        pinned=dossier.pinned,
        enforced=bool(check) and dossier.says("enforced", "unenforced", "rejected"),
        tool_check=check,
        chosen_scope=scope,
        first_at=first_at,
        last_at=last_at,
        contrary=contrary,
    )


def _adjust(steps: list[Step], kind: str, times: int, confidence: float) -> None:
    if confidence != steps[-1].confidence:
        steps.append(Step(kind, steps[-1].at, times, confidence))


def _wording(dossier: Dossier) -> tuple[Wording, str]:
    """How the norm is put, and why those may not be the person's words."""
    best = dossier.group.wording
    if dossier.kept and dossier.last(*BACKING, "team"):
        return dossier.kept, ""
    if dossier.kept and (not best or (dossier.last("imported") and not best.sure)):
        return dossier.kept, "imported"
    assert best
    doubt = f"from {best.doubt} text" if best.doubt else ""
    wording = Wording("learned", best.trigger, best.action, best.signature)
    return wording, "worded by an agent" if best.kind == "lesson" else doubt


def _support(dossier: Dossier) -> list[Entry]:
    entries = [Entry(e.at, _kind_of(e), e.session, e.line) for e in dossier.group.support]
    for decision in dossier.decisions:
        if decision.kind in WORDING_DECISIONS:
            kind = decision.kind if decision.kind in scale.STRENGTHS else "confirmed"
            entries.append(Entry(decision.at, kind))
    return entries


def _kind_of(finding: Finding) -> str:
    if finding.doubt:
        return "doubted"
    return "hinted" if finding.kind == "stated" and not finding.sure else finding.kind


def _hazard(dossier: Dossier, wording: Wording) -> str:
    if dossier.last(*_VOUCHING):
        latest = dossier.last(*_VOUCHING, "edited", "added", "team")
        if latest and latest.kind in _VOUCHING:
            return ""
    hazards = scan_norm(f"{wording.trigger}: {wording.action}")
    return f"{HAZARD}: {hazards[0].reason}" if hazards else ""


def _check(dossier: Dossier, wording: Wording) -> str | None:
    if supplied := dossier.last("check"):
        return supplied.detail or None
    if derived := derive_check(wording.action):
        return json.dumps(derived)
    return dossier.lesson_check
