"""Teams, what they share, and the ledger entries that their norms leave."""

import json
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.norms.matching import Index
from hookd.safety.redaction import redact
from hookd.store.database import Store
from hookd.store.decisions import add_norm
from hookd.store.projects import mark_stale


class Team(NamedTuple):
    name: str
    url: str
    branch: str
    member: str
    device: str
    project: str
    trusted: bool
    head: str
    sent: str
    synced_at: float | None
    failing_since: float | None
    problem: str | None


class SharedNorm(NamedTuple):
    team: str
    id: str
    scope: str
    trigger: str
    action: str
    confidence: float
    upvotes: int
    downvotes: int
    contributors: int
    first_seen: float
    norm: str | None

    @property
    def short_id(self) -> str:
        return self.id[:10]


def all_teams(store: Store) -> list[Team]:
    rows = store.rows(f"SELECT {', '.join(Team._fields)} FROM teams ORDER BY name")
    return list(map(Team._make, rows))


def get_team(store: Store, name: str | None) -> Team:
    """The team of that name, or without a name the only one."""
    teams = all_teams(store)
    if not teams:
        raise HookdError("You are in no team.", "Join or start one: hookd team init GIT_URL")
    matching = [team for team in teams if name in (None, team.name)]
    if len(matching) != 1:
        trouble = f"You are in no team named '{name}'." if name else "You are in several teams."
        raise HookdError(trouble, f"Give --team with one of: {', '.join(t.name for t in teams)}.")
    return matching[0]


def shared_norms(store: Store, team: Team) -> list[SharedNorm]:
    rows = store.rows(
        f"SELECT {', '.join(SharedNorm._fields)} FROM team_norms WHERE team = ?"
        " ORDER BY confidence DESC, upvotes DESC, id",
        team.name,
    )
    return list(map(SharedNorm._make, rows))


def find_shared(store: Store, prefix: str, team_name: str | None) -> tuple[Team, SharedNorm]:
    """By its id in the team, or by the id of the local norm that it came from or became."""
    teams = [get_team(store, team_name)] if team_name or not all_teams(store) else all_teams(store)
    linked = store.column(
        "SELECT DISTINCT id FROM team_norms AS t"
        " LEFT JOIN team_shares AS s USING (team, scope, trigger, action)"
        " WHERE instr(coalesce(s.norm, t.norm), ?1) = 1"
        " AND NOT EXISTS (SELECT 1 FROM shared_ids WHERE instr(id, ?1) = 1)",
        prefix,
    )
    shared_id = store.resolve(
        "shared_ids", linked[0] if len(linked) == 1 else prefix, "shared norm"
    )
    found = [(t, each) for t in teams for each in shared_norms(store, t) if each.id == shared_id]
    if len(found) != 1:
        where = "several of your teams" if found else "another team"
        raise HookdError(f"{prefix} is shared in {where}.", "Name the team with --team.")
    return found[0]


def _source(shared: SharedNorm) -> str:
    return redact(f"shared in {shared.team} as {shared.short_id}")


def give(store: Store, shared: SharedNorm, project: str) -> None:
    with store.decision():
        take_back(store, shared)
        norm_id = add_norm(
            store,
            project,
            shared.action,
            trigger=shared.trigger,
            origin="team",
            source=_source(shared),
        )
        _link(store, shared, norm_id)


def take_back(store: Store, shared: SharedNorm) -> None:
    """Remove the team's support. What the person said or decided about the norm stays."""
    with store.decision():
        mark_stale(store, store.column("SELECT project FROM anchors WHERE id = ?", shared.norm))
        store.execute(
            "DELETE FROM decisions WHERE norm = ? AND kind = 'team' AND detail = ?",
            *(shared.norm, _source(shared)),
        )
        store.execute(
            "DELETE FROM anchors WHERE id = ?1 AND origin = 'team'"
            " AND NOT EXISTS (SELECT 1 FROM decisions WHERE norm = ?1)",
            shared.norm,
        )
        _link(store, shared, None)


def _link(store: Store, shared: SharedNorm, norm_id: str | None) -> None:
    store.execute(
        "UPDATE team_norms SET norm = ? WHERE team = ? AND id = ?", norm_id, shared.team, shared.id
    )


def forgotten_in(store: Store, project: str) -> Index:
    """The norms that the person erased, which text from elsewhere must not bring back."""
    index = Index()
    for signatures in store.column("SELECT signatures FROM tombstones WHERE project = ?", project):
        for signature in json.loads(signatures):
            index.add(signature, signature)
    return index
