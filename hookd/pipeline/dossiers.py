"""Gathers all that the store knows about each of a project's norms."""

import json
import sqlite3
from bisect import bisect_right

from hookd.norms.confidence import Entry
from hookd.norms.grouping import group
from hookd.norms.matching import Index, signature
from hookd.norms.model import Anchor, Finding
from hookd.norms.standing import BACKING, Absence, Decision, Dossier, Wording
from hookd.store.database import Store
from hookd.store.findings import erase_findings, findings_of


def dossiers_of(store: Store, project: str) -> dict[str, Dossier]:
    findings, fresh = findings_of(store, project)
    decisions: dict[str, list[Decision]] = {}
    for norm_id, *decision in store.rows(
        "SELECT norm, kind, detail, at FROM anchors JOIN decisions ON norm = id"
        " WHERE project = ? ORDER BY decisions.rowid",
        project,
    ):
        decisions.setdefault(norm_id, []).append(Decision(*decision))
    rows = store.rows("SELECT * FROM anchors WHERE project = ? ORDER BY id", project)
    anchors = [_anchor(row, decisions.get(row["id"], [])) for row in rows]
    kept = {
        row["id"]: Wording(row["origin"], row["trigger"], row["action"], anchor.signatures[0])
        for row, anchor in zip(rows, anchors, strict=True)
    }
    checks = {
        (row["act_id"], row["signature"]): row["tool_check"]
        for row in store.rows("SELECT * FROM lessons WHERE project = ?", project)
    }
    dossiers = {}
    for each in group(project, _not_forgotten(store, project, findings, anchors), anchors):
        supplied = (checks.get((f.act_id, f.signature)) for f in each.support if f.kind == "lesson")
        dossiers[each.id] = Dossier(
            each,
            kept.get(each.id),
            decisions.get(each.id, []),
            lesson_check=next(filter(None, supplied), None),
            only_history=fresh.isdisjoint(finding.act_id for finding in each.support),
        )
    _add_silences(store, project, dossiers)
    return dossiers


def _anchor(row: sqlite3.Row, decisions: list[Decision]) -> Anchor:
    wordings = [row["action"], *reversed(json.loads(row["earlier_actions"]))]
    backed_at = max((each.at for each in decisions if each.kind in BACKING), default=0.0)
    return Anchor(row["id"], tuple(map(signature, wordings)), backed_at)


def _not_forgotten(
    store: Store, project: str, findings: list[Finding], anchors: list[Anchor]
) -> list[Finding]:
    """Erase what a forgotten norm rested on. Only stating it anew brings it back."""
    tombstones = store.rows("SELECT * FROM tombstones WHERE project = ?", project)
    if not tombstones:
        return findings
    index, sources = Index(), set()
    for number, tombstone in enumerate(tombstones):
        sources |= {tuple(pair) for pair in json.loads(tombstone["act_ids"])}
        for variant, known in enumerate(json.loads(tombstone["signatures"])):
            index.add(f"{number}.{variant}", known)

    def graves(of: str) -> set[int]:
        return {int(key.partition(".")[0]) for key in index.same(of)}

    erased, later, remaining = [], [], []
    revived = set().union(*(graves(anchor.signatures[0]) for anchor in anchors if anchor.at))
    for finding in findings:
        near = graves(finding.signature)
        if (finding.act_id, finding.signature) in sources or any(
            finding.at <= tombstones[number]["at"] for number in near
        ):
            erased.append(finding)
        elif near and (finding.kind != "stated" or finding.doubt):
            later.append((finding, near))
        else:
            remaining.append(finding)
            revived |= near
    if erased:
        erase_findings(store, project, erased)
    return remaining + [finding for finding, near in later if near <= revived]


def _add_silences(store: Store, project: str, dossiers: dict[str, Dossier]) -> None:
    """The sessions in which a norm was given, came up, and drew no correction."""
    for norm_id, session, at, followed in store.rows(
        "SELECT norm, session, started_at, followed FROM anchors"
        " JOIN deliveries INDEXED BY deliveries_that_mattered ON norm = anchors.id"
        " JOIN sessions ON sessions.id = session"
        " WHERE anchors.project = ? AND (followed OR came_up) AND NOT broken"
        " AND mode = 'interactive' AND (followed OR NOT corrections)",
        project,
    ):
        dossier = dossiers.get(norm_id)
        if dossier and all(each.session != session for each in dossier.group.contrary):
            dossier.silences.append(Entry(at, "followed" if followed else "quiet", session))


def absence_in(store: Store, project: str) -> Absence:
    starts = store.column(
        "SELECT started_at FROM sessions WHERE project = ? AND mode = 'interactive'"
        " ORDER BY started_at",
        project,
    )
    # While an instruction file has the norm, every session gets it from there.
    written_until: dict[str, float] = dict(
        store.connection.execute(
            "SELECT norm, max(coalesce(removed_at, 1e18)) FROM coverage GROUP BY norm"
        )
    )

    def absence(norm_id: str, since: float) -> int:
        lead = store.value("SELECT merged_into FROM norms WHERE id = ?", norm_id)
        since = max(since, written_until.get(norm_id, 0), written_until.get(lead, 0))
        sessions = len(starts) - bisect_right(starts, since)
        given = sessions and store.value(
            "SELECT count(*) FROM deliveries WHERE norm IN (?, ?) AND at > ?", norm_id, lead, since
        )
        return max(0, int(sessions - given))

    return absence
