"""Works the norms table out from the ledger: each project alone, then the global scope."""

from typing import Any

import orjson

from hookd.core.times import iso
from hookd.norms.confidence import level_of
from hookd.norms.matching import Index
from hookd.norms.scope import Candidate, widen
from hookd.norms.standing import WORDING_DECISIONS, Dossier, Standing, standings
from hookd.pipeline.dossiers import absence_in, dossiers_of
from hookd.store.database import Store
from hookd.store.projects import GLOBAL

_CANDIDATE_FIELDS = ", ".join(Candidate._fields)


def settle(store: Store, project: str) -> list[Candidate]:
    """Returns the norms that changed in a way that may matter elsewhere, before and after."""
    dossiers = dossiers_of(store, project)
    stored = {
        row["id"]: dict(row) for row in store.rows("SELECT * FROM norms WHERE project = ?", project)
    }
    changed = []
    for standing in standings(dossiers, absence_in(store, project)):
        row = _row(project, standing, dossiers[standing.id])
        before = stored.pop(standing.id, {})
        if any(before.get(name) != value for name, value in row.items()):
            if before.get("own_status") != standing.status:
                row["status"] = standing.status
            store.put("norms", row)
            changed += [before, row] if before else [row]
    store.execute_many("DELETE FROM norms WHERE id = ?", [(key,) for key in stored])
    return [
        Candidate._make(row[name] for name in Candidate._fields)
        for row in [*changed, *stored.values()]
    ]


def _row(project: str, standing: Standing, dossier: Dossier) -> dict[str, Any]:
    confidence = standing.steps[-1].confidence
    return {
        "id": standing.id,
        "project": project,
        **standing.wording._asdict(),
        "confidence": confidence,
        "level": level_of(confidence),
        "own_status": standing.status,
        "superseded_by": standing.superseded_by,
        "hold": standing.hold,
        "promise": max((each.promise for each in dossier.group.support), default=0.0),
        "pinned": standing.pinned,
        "enforced": standing.enforced,
        "tool_check": standing.tool_check,
        "chosen_scope": "global" if project == GLOBAL else standing.chosen_scope,
        "first_at": standing.first_at,
        "last_at": standing.last_at,
        "evidence": orjson.dumps(_evidence(standing, dossier)).decode(),
        "ledger": orjson.dumps([step._asdict() for step in standing.steps]).decode(),
    }


def _evidence(standing: Standing, dossier: Dossier) -> list[dict[str, Any]]:
    items: list[tuple[float, str, str | None, str | None, int | None, str]] = [
        (each.at, kind or each.kind, each.session, each.transcript, each.line, each.quote)
        for kind, findings in (("", dossier.group.support), ("contrary", standing.contrary))
        for each in findings
    ]
    items += [
        (each.at, each.kind, None, None, None, each.detail or standing.wording.action)
        for each in dossier.decisions
        if each.kind in WORDING_DECISIONS
    ]
    items.sort(key=lambda item: (item[0], str(item[1:])))
    names = ("kind", "session", "transcript", "line", "quote")
    return [dict(zip(names, rest, strict=True), at=iso(at)) for at, *rest in items]


def candidates_for_scope(store: Store) -> list[Candidate]:
    rows = store.rows(f"SELECT {_CANDIDATE_FIELDS} FROM norms WHERE own_status = 'active'")
    return list(map(Candidate._make, rows))


def settle_scope(store: Store, changed: list[Candidate]) -> set[str]:
    """Returns the projects in which a norm's scope or status changed."""
    if not _bears_on_others(store, changed):
        return set()
    widened = widen(candidates_for_scope(store))
    leads = {member: key for key, widening in widened.items() for member in widening.members}
    touched = set()
    for norm_id, project, own_status, *before in store.rows(
        "SELECT id, project, own_status, scope, status, merged_into FROM norms"
    ):
        widening, lead = widened.get(norm_id), leads.get(norm_id)
        scope = "global" if widening or project == GLOBAL else "project"
        status = "superseded" if widening and widening.superseded else own_status
        after = [scope, "merged" if lead else status, lead]
        if after != before:
            store.execute(
                "UPDATE norms SET scope = ?, status = ?, merged_into = ? WHERE id = ?",
                *(*after, norm_id),
            )
            touched.add(project)
        if scope != before[0]:
            reason = widening.reason if widening else "undone, or no longer supported"
            store.execute(
                "INSERT INTO scope_changes VALUES (?, ?, ?, ?)", norm_id, scope, reason, store.now()
            )
    return touched


def _bears_on_others(store: Store, changed: list[Candidate]) -> bool:
    """Most changes concern one project, and finding that out is far cheaper than `widen`."""
    if not changed or any(norm.chosen_scope for norm in changed):
        return bool(changed)
    index = Index()
    for number, norm in enumerate(changed):
        index.add(str(number), norm.signature)
    return any(
        is_wide or changed[int(key)].project != project
        for project, signature, is_wide in store.rows(
            "SELECT project, signature, scope = 'global' OR merged_into IS NOT NULL FROM norms"
        )
        for key in index.same(signature)
    ) or bool(
        store.value(
            "SELECT 1 FROM norms WHERE merged_into NOT IN (SELECT id FROM norms)"
            " AND merged_into IS NOT NULL"
        )
    )
