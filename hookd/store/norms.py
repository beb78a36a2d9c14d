"""Reading the norms as they stand now."""

import json
import sqlite3
from collections.abc import Iterable
from typing import Any, NamedTuple

from hookd.store.database import Store


class Norm(NamedTuple):
    """A row of the norms table, which says what each field holds."""

    id: str
    project: str
    origin: str
    trigger: str
    action: str
    signature: str
    confidence: float
    level: str
    hold: str
    promise: float
    pinned: bool
    enforced: bool
    tool_check: str | None
    first_at: float
    last_at: float
    scope: str
    status: str
    superseded_by: str | None
    merged_into: str | None

    @property
    def check(self) -> dict[str, str] | None:
        return json.loads(self.tool_check) if self.tool_check else None

    @property
    def live(self) -> bool:
        """Whether agents are given it."""
        return self.status == "active" and self.in_force

    @property
    def in_force(self) -> bool:
        """Whether it is live, or would be if a global norm did not stand for it."""
        return self.status in ("active", "merged") and self.level != "low" and not self.hold


_SELECT = f"SELECT {', '.join(Norm._fields)} FROM norms"
_BEST_FIRST = "ORDER BY pinned DESC, confidence DESC, promise DESC, last_at DESC, id"
_APPLYING = "status = 'active' AND (project = ? OR scope = 'global')"


def _norms(rows: list[sqlite3.Row]) -> list[Norm]:
    return [Norm._make(row) for row in rows]


def get_norm(store: Store, prefix: str) -> Norm:
    return norms_with(store, store.resolve("norms", prefix, "norm"))[0]


def norms_with(store: Store, norm_id: str) -> list[Norm]:
    """The norm with exactly this id, if it still exists."""
    return _norms(store.rows(f"{_SELECT} WHERE id = ?", norm_id))


def waiting(norms: Iterable[Norm]) -> list[Norm]:
    """The candidates, which agents are not given until the person accepts them, best first."""
    candidates = [norm for norm in norms if norm.status == "active" and not norm.live]
    return sorted(candidates, key=_merit)


def _merit(norm: Norm) -> tuple[int, float, float, str]:
    level = ("high", "medium", "low").index(norm.level)
    return level, -norm.confidence - norm.promise, -norm.last_at, norm.id


def all_norms(store: Store) -> list[Norm]:
    return _norms(store.rows(f"{_SELECT} {_BEST_FIRST}"))


def norms_for(store: Store, project: str) -> list[Norm]:
    """The active norms of a project and the global ones, best first."""
    return _norms(store.rows(f"{_SELECT} WHERE {_APPLYING} {_BEST_FIRST}", project))


def norms_of(store: Store, project: str) -> list[Norm]:
    """A project's own norms in every status, best first."""
    return _norms(store.rows(f"{_SELECT} WHERE project = ? {_BEST_FIRST}", project))


def global_norms(store: Store) -> list[Norm]:
    return _norms(store.rows(f"{_SELECT} WHERE scope = 'global' AND status = 'active'"))


def enforced_norms(store: Store) -> list[Norm]:
    return [norm for norm in _norms(store.rows(f"{_SELECT} WHERE enforced")) if norm.in_force]


def evidence_of(store: Store, norm_id: str) -> list[dict[str, Any]]:
    return list(json.loads(store.value("SELECT evidence FROM norms WHERE id = ?", norm_id)))


def ledger_of(store: Store, norm_id: str) -> list[dict[str, Any]]:
    return list(json.loads(store.value("SELECT ledger FROM norms WHERE id = ?", norm_id)))


def adherence_of(store: Store, norm_id: str) -> dict[str, int]:
    """In how many of the sessions given the norm it was followed, broken, and so on."""
    counted = store.rows(
        "SELECT result, count(*) FROM deliveries WHERE norm = ? GROUP BY 1", norm_id
    )
    results = dict.fromkeys(("followed", "broken", "not_applicable", "unknown"), 0)
    return results | {row[0]: row[1] for row in counted}


# SQLite writes the JSON, so that listing thousands of norms builds no Python objects.
_DOCUMENT = """SELECT substr(json_object(
    'id', id, 'trigger', trigger, 'action', action, 'confidence', confidence, 'level', level,
    'scope', scope, 'project', nullif(project, ''), 'status', status, 'origin', origin,
    'hold', nullif(hold, ''), 'pinned', json(iif(pinned, 'true', 'false')),
    'enforced', json(iif(enforced, 'true', 'false')), 'check', json(tool_check),
    'superseded_by', superseded_by, 'merged_into', merged_into,
    'removed_from', (SELECT path FROM coverage WHERE norm = id AND removed_at IS NOT NULL)
), 2) AS fields, evidence FROM norms"""


def _documents(rows: list[sqlite3.Row]) -> list[str]:
    return [f'{{{fields[:-1]},"evidence":{evidence}}}' for fields, evidence in rows]


def norm_documents(store: Store, project: str | None) -> list[str]:
    """Each norm as JSON text: those that apply in a project, or all of them."""
    if project is None:
        return _documents(store.rows(f"{_DOCUMENT} {_BEST_FIRST}"))
    return _documents(store.rows(f"{_DOCUMENT} WHERE {_APPLYING} {_BEST_FIRST}", project))


def norm_document(store: Store, norm_id: str) -> dict[str, Any]:
    return dict(json.loads(_documents(store.rows(f"{_DOCUMENT} WHERE id = ?", norm_id))[0]))
