"""Confidence as a function of a norm's ledger."""

from collections.abc import Iterable
from typing import NamedTuple

MEDIUM = 0.5
HIGH = 0.8
FADED = 0.15
UNVOUCHED = 0.45
_SILENCE = 0.79
_CONTRARY_KEEPS = 0.4
_GRACE_SESSIONS = 20
_HALF_LIFE_SESSIONS = 400


class Strength(NamedTuple):
    weight: float
    """The share of the remaining doubt that one such entry removes."""
    ceiling: float
    """Where such entries stop raising confidence."""
    meaning: str


STRENGTHS = {
    "added": Strength(0.8, 1, "you added it"),
    "stated": Strength(0.6, 1, "stated as a rule"),
    "confirmed": Strength(0.6, 1, "you confirmed it"),
    "team": Strength(0.6, 1, "your team's norm"),
    "hinted": Strength(0.3, 1, "stated, perhaps as a rule"),
    "scolded": Strength(0.3, 1, "the agent was scolded for breaking it"),
    "lesson": Strength(0.3, UNVOUCHED, "an agent's lesson"),
    "doubted": Strength(0.3, UNVOUCHED, "in text that may not be your own"),
    "imported": Strength(0.3, UNVOUCHED, "imported"),
    "repeated": Strength(0.18, 1, "asked for again"),
    "shown": Strength(0.18, 1, "you stopped one command and another took its place"),
    "followed": Strength(0.08, _SILENCE, "given, followed and not corrected"),
    "quiet": Strength(0.03, _SILENCE, "given, came up and not corrected"),
}
MEANINGS = {kind: strength.meaning for kind, strength in STRENGTHS.items()} | {
    "contrary": "you said the opposite",
    "absent": "sessions here that neither had it nor mentioned it",
    "pinned": "you pinned it",
    "held": "kept low until you confirm it",
}


class Entry(NamedTuple):
    at: float
    kind: str
    session: str = ""
    line: int = 0


class Step(NamedTuple):
    kind: str
    at: float
    times: int
    confidence: float
    """What it was afterwards."""


def level_of(confidence: float) -> str:
    return "high" if confidence >= HIGH else "medium" if confidence >= MEDIUM else "low"


def fold(entries: Iterable[Entry]) -> list[Step]:
    """Work through the entries in time order. A session counts once for and once against."""
    steps: list[Step] = []
    confidence = 0.0
    for entry in _once_per_session(entries):
        if entry.kind == "contrary":
            confidence *= _CONTRARY_KEEPS
        else:
            weight, ceiling, _ = STRENGTHS[entry.kind]
            confidence = max(confidence, min(ceiling, 1 - (1 - confidence) * (1 - weight)))
        is_run = steps and entry.kind == steps[-1].kind and entry.kind in ("followed", "quiet")
        times = steps.pop().times + 1 if is_run else 1
        steps.append(Step(entry.kind, entry.at, times, round(confidence, 4)))
    return steps


def _once_per_session(entries: Iterable[Entry]) -> list[Entry]:
    """Each session's strongest entry, and of equals the latest: its last word."""
    best: dict[tuple[str, str], tuple[tuple[float, float], Entry]] = {}
    for entry in entries:
        against = entry.kind == "contrary"
        strength = (0.0, 0.0) if against else STRENGTHS[entry.kind][:2]
        key = (entry.session, entry.kind if against or not entry.session else "")
        best[key] = max(best.get(key, (strength, entry)), (strength, entry))
    return sorted((entry for _, entry in best.values()), key=_in_order)


def _in_order(entry: Entry) -> tuple[float, int, bool, Entry]:
    """Where nothing tells which of two opposites came last, each lowers the other."""
    return entry.at, entry.line, entry.kind == "contrary", entry


def after_absence(confidence: float, sessions: int) -> float:
    """Absence is counted in sessions on the project, so time away costs nothing."""
    halvings = max(0, sessions - _GRACE_SESSIONS) / _HALF_LIFE_SESSIONS
    return round(confidence * float(0.5**halvings), 4)
