"""Which shared norms are team norms, and which of those reach this member's agents."""

import math

from hookd.config.team import TeamSettings
from hookd.core.times import DAY
from hookd.hook.switches import exclusions, is_excluded
from hookd.norms.matching import Index, signature
from hookd.safety.scanner import scan_norm
from hookd.store.database import Store
from hookd.store.norms import norms_for
from hookd.store.projects import GLOBAL
from hookd.store.team import SharedNorm, Team, forgotten_in, give, shared_norms, take_back
from hookd.team.documents import EVERYWHERE, JOINED_PROJECT


def still_needed(shared: SharedNorm, settings: TeamSettings, now: float) -> list[str]:
    """What it lacks to be a team norm."""
    shortfalls = {
        "upvote": settings.min_upvotes - shared.upvotes,
        "contributor": settings.min_contributors - shared.contributors,
        "day": math.ceil(settings.min_age_days - max(0, now - shared.first_seen) / DAY),
    }
    needed = [f"{n} more {noun}{'s' * (n > 1)}" for noun, n in shortfalls.items() if n > 0]
    if shared.confidence < settings.min_confidence:
        needed.append(f"confidence {settings.min_confidence:.2f}")
    return needed


def project_for(team: Team, shared: SharedNorm) -> str:
    return {EVERYWHERE: GLOBAL, JOINED_PROJECT: team.project}.get(shared.scope, shared.scope)


class Objections:
    """Why trust in a team is not enough for one of its norms."""

    def __init__(self, store: Store, team: Team) -> None:
        self._store = store
        self._team = team
        self._opposed = set(
            store.column("SELECT id FROM team_votes WHERE team = ? AND NOT up", team.name)
        )
        self._indexes: dict[str, tuple[Index, Index]] = {}

    def to(self, shared: SharedNorm) -> str:
        if hazards := scan_norm(f"{shared.trigger}: {shared.action}"):
            return f"it {hazards[0].reason}"
        if shared.id in self._opposed:
            return "you voted against it"
        project = project_for(self._team, shared)
        if project not in self._indexes:
            self._indexes[project] = (self._own_norms(project), forgotten_in(self._store, project))
        own, forgotten = self._indexes[project]
        if forgotten.same(signature(shared.action)):
            return "you had it forgotten"
        rivals = own.opposed(signature(shared.action))
        return f"it contradicts your norm {min(rivals)}" if rivals else ""

    def _own_norms(self, project: str) -> Index:
        index = Index()
        for norm in norms_for(self._store, project):
            if norm.live and norm.origin != "team":
                index.add(norm.id, norm.signature)
        return index


def choices_in(store: Store, team: Team) -> dict[str, bool]:
    rows = store.rows("SELECT id, accepted FROM team_choices WHERE team = ?", team.name)
    return {key: bool(accepted) for key, accepted in rows}


def own_shares(store: Store, team: Team) -> set[tuple[str, str, str]]:
    rows = store.rows("SELECT scope, trigger, action FROM team_shares WHERE team = ?", team.name)
    return {(scope, trigger, action) for scope, trigger, action in rows}


def adopt(store: Store, team: Team, settings: TeamSettings) -> int:
    """Give and take back norms until they match the member's choices. Returns how many."""
    choices, own = choices_in(store, team), own_shares(store, team)
    objections, excluded = Objections(store, team), exclusions(store.home)
    changed = 0
    for shared in shared_norms(store, team):
        project = project_for(team, shared)
        wanted = choices.get(shared.id)
        if wanted is None:
            is_due = team.trusted and not still_needed(shared, settings, store.now())
            wanted = is_due and not objections.to(shared)
        # A member's own norm would otherwise raise the confidence that they report for it.
        if (shared.scope, shared.trigger, shared.action) in own and not shared.norm:
            continue
        if wanted and not shared.norm and not is_excluded(excluded, project, ""):
            give(store, shared, project)
            changed += 1
        elif shared.norm and not wanted:
            take_back(store, shared)
            changed += 1
    return changed
