"""Which norms hold in every project."""

from collections.abc import Sequence
from typing import NamedTuple

from hookd.norms.confidence import HIGH, MEDIUM
from hookd.norms.matching import Index

PROJECTS_NEEDED = 2
MEAN_NEEDED = HIGH


class Candidate(NamedTuple):
    """An active norm, as its own project sees it."""

    id: str
    project: str
    signature: str
    confidence: float
    hold: str
    chosen_scope: str | None
    first_at: float
    last_at: float

    @property
    def force(self) -> int:
        """0 for a norm that is not delivered, 1 at medium, 2 at high."""
        return 0 if self.hold else (self.confidence >= MEDIUM) + (self.confidence >= HIGH)


class Widening(NamedTuple):
    reason: str
    members: list[str]
    """The same norm in other projects, which this one stands for."""
    superseded: bool = False


def best_mean(alike: Sequence[Candidate]) -> tuple[int, float]:
    """In how many projects a norm is seen, and its mean confidence in the best two.

    A mean over all would let one weak sighting in a new project take the scope away.
    """
    best: dict[str, float] = {}
    for norm in alike:
        best[norm.project] = max(best.get(norm.project, 0), norm.confidence)
    top = sorted(best.values())[-PROJECTS_NEEDED:]
    return len(best), round(sum(top) / len(top), 4)


def widen(norms: Sequence[Candidate]) -> dict[str, Widening]:
    """The global norms, by id."""
    free = {norm.id: norm for norm in norms if norm.chosen_scope != "project"}
    index = Index()
    for norm in free.values():
        index.add(norm.id, norm.signature)
    leads = [
        norm for norm in free.values() if norm.chosen_scope == "global" or norm.confidence >= HIGH
    ]
    leads.sort(key=lambda norm: (-norm.force, not norm.chosen_scope, norm.first_at, norm.id))
    widened: dict[str, Widening] = {}
    placed: set[str] = set()
    for lead in leads:
        if lead.id in placed:
            continue
        others = [
            free[key]
            for key in sorted(index.same(lead.signature))
            if key not in placed and free[key].project != lead.project
        ]
        projects, mean = best_mean([lead, *others])
        if lead.chosen_scope == "global":
            reason = "you said so"
        elif projects >= PROJECTS_NEEDED and mean >= MEAN_NEEDED:
            reason = f"seen in {projects} projects, with mean confidence {mean:.2f}"
        else:
            continue
        members = [norm.id for norm in others if norm.force <= lead.force]
        widened[lead.id] = Widening(reason, members)
        placed.update([lead.id, *members])
    return _without_contradictions(widened, free)


def _without_contradictions(
    widened: dict[str, Widening], norms: dict[str, Candidate]
) -> dict[str, Widening]:
    """Of two opposite global norms the later stays. The other goes back to its projects."""
    later = Index()
    kept = {}
    last_word = {
        key: max(norms[member].last_at for member in [key, *widening.members])
        for key, widening in widened.items()
    }
    for key in sorted(widened, key=lambda key: (last_word[key], key), reverse=True):
        norm = norms[key]
        if not later.opposed(norm.signature):
            kept[key] = widened[key]
            if norm.force:
                later.add(key, norm.signature)
        elif not norm.project:
            kept[key] = Widening("a later global norm says the opposite", [], superseded=True)
    return kept
