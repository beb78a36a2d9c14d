"""A session's friction: the weighted sum of its signals, with the reason for each part."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from hookd.config.friction import FrictionSettings
from hookd.harnesses.session import CallKind

MarkKind = Literal["interrupt", "rejection", "correction", "tool_error", "commit"]

BEFORE_COMMIT = "before a commit"
PLAN_DIALOGUE = "plan dialogue"
ERROR_CAP = "cap on tool errors"

_DIALOGUE_CALLS = ("plan", "question")


class Mark(NamedTuple):
    """A signal or a successful commit."""

    kind: MarkKind
    line: int
    call_kind: CallKind | None = None


@dataclass(frozen=True, slots=True)
class Part:
    points: float
    note: str = ""
    """Why the mark weighs less than its full weight; several reasons are joined by commas."""


@dataclass(frozen=True, slots=True)
class Score:
    total: float
    parts: list[Part]
    """One for each mark, in the same order."""


def score(marks: Sequence[Mark], settings: FrictionSettings) -> Score:
    """Score marks given in time order."""
    last_commit = max((i for i, mark in enumerate(marks) if mark.kind == "commit"), default=-1)
    weights = {
        "interrupt": settings.interrupt,
        "rejection": settings.rejection,
        "correction": settings.correction,
        "tool_error": settings.tool_error,
        "commit": 0.0,
    }
    # The cap is spent from the end, so that errors which a commit settled never crowd out, or
    # cheapen, those that came after it.
    error_room = settings.tool_error_cap
    parts = []
    for position, mark in reversed(list(enumerate(marks))):
        weight = points = weights[mark.kind]
        notes = []
        if mark.call_kind in _DIALOGUE_CALLS and mark.kind != "correction":
            points *= settings.plan_factor
            notes += [PLAN_DIALOGUE] if points < weight else []
        if mark.kind == "tool_error":
            notes += [ERROR_CAP] if error_room < points else []
            points = min(points, error_room)
            error_room = round(error_room - points, 9)
        if position < last_commit and points and settings.commit_discount:
            points *= 1 - settings.commit_discount
            notes.append(BEFORE_COMMIT)
        parts.append(Part(round(points, 6), ", ".join(notes)))
    parts.reverse()
    return Score(round(sum((part.points for part in parts), 0.0), 6), parts)
