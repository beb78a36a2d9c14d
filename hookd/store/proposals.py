"""What is kept of a proposal beside its own row: files, norms, gate results and waivers."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple

from hookd.store.database import Store
from hookd.store.decisions import anchor

Verdict = Literal["pass", "fail", "inconclusive", "error", "skipped"]


class Change(NamedTuple):
    """One file before and after. None means that it does not exist."""

    path: str
    old: bytes | None
    new: bytes | None
    mode: int

    def undone(self) -> "Change":
        return self._replace(old=self.new, new=self.old)


class Citation(NamedTuple):
    """A norm that a proposal writes into its skill."""

    norm: str
    action: str
    wording: str
    evidence: list[dict[str, Any]]


class GateResult(NamedTuple):
    verdict: Verdict
    detail: dict[str, Any]


def save_changes(store: Store, proposal_id: str, changes: Iterable[Change]) -> None:
    store.execute("DELETE FROM proposal_files WHERE proposal = ?", proposal_id)
    store.execute_many(
        "INSERT INTO proposal_files VALUES (?, ?, ?, ?, ?)",
        [(proposal_id, *change) for change in changes],
    )


def changes_of(store: Store, proposal_id: str) -> list[Change]:
    rows = store.rows(
        "SELECT path, old, new, mode FROM proposal_files WHERE proposal = ? ORDER BY path",
        proposal_id,
    )
    return [Change._make(row) for row in rows]


def save_citations(store: Store, proposal_id: str, citations: Iterable[Citation]) -> None:
    store.execute("DELETE FROM proposal_norms WHERE proposal = ?", proposal_id)
    for norm, action, wording, evidence in citations:
        anchor(store, norm)
        store.execute(
            "INSERT OR REPLACE INTO proposal_norms VALUES (?, ?, ?, ?, ?, ?)",
            *(proposal_id, norm, action, wording, json.dumps(evidence), store.now()),
        )


def citations_of(store: Store, proposal_id: str) -> list[Citation]:
    rows = store.rows(
        "SELECT norm, action, wording, evidence FROM proposal_norms WHERE proposal = ?"
        " ORDER BY rowid",
        proposal_id,
    )
    return [
        Citation(norm, action, wording, json.loads(seen)) for norm, action, wording, seen in rows
    ]


def save_gate(store: Store, proposal_id: str, revision: str, name: str, result: GateResult) -> bool:
    """Says whether the verdict is news. Skipping a gate never erases what it found before."""
    earlier = gates_of(store, proposal_id, revision).get(name)
    if earlier and earlier.verdict != "skipped" and result.verdict == "skipped":
        return False
    key = {"proposal": proposal_id, "revision": revision, "name": name}
    detail = json.dumps(result.detail)
    store.put(
        "gate_results", key | {"verdict": result.verdict, "detail": detail, "at": store.now()}
    )
    return result != earlier


def gates_of(store: Store, proposal_id: str, revision: str) -> dict[str, GateResult]:
    rows = store.rows(
        "SELECT name, verdict, detail FROM gate_results WHERE proposal = ? AND revision = ?"
        " ORDER BY rowid",
        *(proposal_id, revision),
    )
    return {name: GateResult(verdict, json.loads(detail)) for name, verdict, detail in rows}


def waivers_of(store: Store, proposal_id: str, revision: str) -> Mapping[str, str]:
    """The reason for each waived finding."""
    rows = store.rows(
        "SELECT finding, reason FROM waivers WHERE proposal = ? AND revision = ?",
        *(proposal_id, revision),
    )
    return {row["finding"]: row["reason"] for row in rows}


def purge_project(store: Store, project: str) -> None:
    """Erase what came from a project's transcripts. Call it before its anchors are deleted.

    Released text stays, since it is in the skill and a rollback needs it.
    """
    quoting = (
        "SELECT proposal FROM proposal_norms, json_each(evidence) AS item"
        " WHERE json_extract(item.value, '$.project') = ?1"
    )
    with store.decision():
        store.execute(
            f"DELETE FROM proposals WHERE origin = 'evolve' AND (project = ?1 OR id IN ({quoting}))"
            " AND id NOT IN (SELECT proposal FROM releases)",
            project,
        )
        store.execute(
            "UPDATE proposal_norms SET evidence = (SELECT json_group_array(json(item.value))"
            " FROM json_each(evidence) AS item WHERE json_extract(item.value, '$.project') != ?)",
            project,
        )
        store.execute(
            "UPDATE gate_results SET detail = '{}'"
            " WHERE proposal IN (SELECT id FROM proposals WHERE project = ?)",
            project,
        )
