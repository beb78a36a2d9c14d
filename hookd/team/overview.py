"""Where each shared norm stands for this member."""

from typing import Any

from hookd.config.team import TeamSettings
from hookd.core.times import iso
from hookd.store.database import Store
from hookd.store.norms import all_norms
from hookd.store.team import Team, shared_norms
from hookd.team.adoption import Objections, choices_in, own_shares, still_needed


def overview(store: Store, team: Team, settings: TeamSettings) -> list[dict[str, Any]]:
    choices, own = choices_in(store, team), own_shares(store, team)
    objections = Objections(store, team)
    local = {norm.id: norm for norm in all_norms(store)}
    listed = []
    for shared in shared_norms(store, team):
        needs = still_needed(shared, settings, store.now())
        norm = local.get(shared.norm or "")
        objection = objections.to(shared)
        states = {
            "delivered": norm and (norm.live or norm.status == "merged"),
            "held": norm and norm.status == "active",
            "declined": shared.norm or choices.get(shared.id) is False,
            "yours": (shared.scope, shared.trigger, shared.action) in own,
            "proposed": needs,
            "blocked": objection,
            "ready": True,
        }
        listed.append(
            shared._asdict()
            | {
                "first_seen": iso(shared.first_seen),
                "norm": norm and norm.id,
                "team_norm": not needs,
                "needs": needs,
                "state": next(state for state, holds in states.items() if holds),
                "objection": objection or None,
            }
        )
    return listed


def team_document(store: Store, team: Team) -> dict[str, Any]:
    skipped = store.rows(
        "SELECT path, problem FROM team_files WHERE team = ? AND problem IS NOT NULL", team.name
    )
    return {
        **{key: getattr(team, key) for key in ("name", "url", "branch", "member", "problem")},
        "trusted": bool(team.trusted),
        "synced_at": team.synced_at and iso(team.synced_at),
        "skipped": [dict(row) for row in skipped],
    }
