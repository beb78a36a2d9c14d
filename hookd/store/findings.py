"""Findings and lessons: the part of the ledger that comes from sessions."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from hookd.norms.model import Finding
from hookd.norms.standing import HISTORY_AGE
from hookd.store.database import Store

_FIELDS = (
    *("kind", "act_id", "line", "at", "trigger", "action", "quote", "signature"),
    *("sure", "promise", "doubt", "everywhere", "session", "transcript"),
)
_COLUMNS = ", ".join(_FIELDS)
_LESSON_PROMISE = 0.6


class Findings(NamedTuple):
    all: list[Finding]
    fresh: set[str]
    """The ids of the acts that were not dug out of old history."""


def add_findings(
    store: Store, project: str, findings: Sequence[Finding], found_at: float, announced: bool
) -> None:
    store.execute_many(
        f"INSERT OR REPLACE INTO findings ({_COLUMNS}, project, found_at, announced)"
        f" VALUES ({'?, ' * len(_FIELDS)}?, ?, ?)",
        [
            (*(getattr(each, name) for name in _FIELDS), project, found_at, announced)
            for each in findings
        ],
    )


def attribute_findings(store: Store, transcript: str, before_line: int) -> None:
    store.execute(
        "UPDATE findings SET doubt = '' WHERE transcript = ? AND line < ?"
        " AND doubt = 'unattributable'",
        *(transcript, before_line),
    )


def findings_of(store: Store, project: str) -> Findings:
    """Each finding once, though a fork copies it, and none that the person dismissed."""
    rows = store.rows(
        f"SELECT * FROM (SELECT {_COLUMNS}, announced OR found_at - at <= ?2 AS fresh"
        " FROM findings WHERE project = ?1"
        " UNION ALL SELECT 'lesson', act_id, line, at, trigger, action, quote, signature,"
        " 0, ?3, '', 0, session, transcript, 1 FROM lessons WHERE project = ?1)"
        " WHERE act_id NOT IN (SELECT act_id FROM dismissals)"
        " ORDER BY (SELECT ended_at FROM sessions WHERE id = session), session, transcript",
        *(project, HISTORY_AGE, _LESSON_PROMISE),
    )
    unique: dict[tuple[str, str, str], Finding] = {}
    for row in rows:
        finding = Finding(**dict(zip(_FIELDS, row, strict=False)))
        unique.setdefault((finding.act_id, finding.kind, finding.signature), finding)
    return Findings(list(unique.values()), {row["act_id"] for row in rows if row["fresh"]})


def erase_findings(store: Store, project: str, findings: Iterable[Finding]) -> None:
    keys = json.dumps([f"{each.act_id} {each.signature}" for each in findings])
    for table in ("findings", "lessons"):
        store.execute(
            f"DELETE FROM {table} WHERE project = ?"
            " AND act_id || ' ' || signature IN (SELECT value FROM json_each(?))",
            *(project, keys),
        )
