"""The tests that one norm must pass before it may go into a skill, and which skill that is."""

import os
from collections import Counter
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.core.terms import terms
from hookd.norms.matching import covered
from hookd.norms.occasions import ANY_TASK
from hookd.skills.document import parse, text_of
from hookd.skills.drafting import skill_name
from hookd.skills.grounds import is_serious_contract, subject_of, unfit_cause
from hookd.skills.inventory import Skill, installed_skills
from hookd.skills.occasions import Occasion, occasions_of
from hookd.skills.ownership import NAMESPACE
from hookd.skills.places import is_user_level, managed_by, place_of
from hookd.skills.revision import MAIN, read_files
from hookd.store.database import Store
from hookd.store.norms import Norm

_OPENERS = (
    "when working with ",
    "when working on a ",
    "when ",
    "whenever ",
    "while ",
    "in ",
    "on ",
    "for ",
)


class AbstentionError(Exception):
    """Raised with the name of the test that failed, and why."""


class Choice(NamedTuple):
    norm: Norm
    occasions: list[Occasion]
    skill: Skill | None
    """The existing skill that it would amend."""


def topic_of(norm: Norm) -> str:
    """The name of the skill that would hold this norm, or '' for a norm that always applies."""
    if norm.trigger == ANY_TASK:
        return ""
    words = norm.trigger.lower()
    opener = next((each for each in _OPENERS if words.startswith(each)), "")
    return skill_name(NAMESPACE, words.removeprefix(opener))


class Selector:
    """For the norms of one project, or for the global ones."""

    def __init__(self, store: Store, checkout: str) -> None:
        self._store = store
        self._skills = installed_skills(checkout or os.path.expanduser("~"))

    def choose(self, norm: Norm) -> Choice:
        """Raises AbstentionError."""
        if not norm.live:
            raise AbstentionError("confident", "it is not live")
        self._require_unproposed(norm)
        if cause := unfit_cause(norm):
            raise AbstentionError("cause", cause)
        occasions = occasions_of(self._store, norm)
        if len({each.session for each in occasions}) < 2 and not is_serious_contract(norm):
            raise AbstentionError("recurs", "it came up in fewer than two sessions")
        if not any(each.went_wrong for each in occasions):
            raise AbstentionError("cause", "it is routine success: no session went wrong over it")
        return Choice(norm, occasions, self._skill_for(norm, occasions))

    def _require_unproposed(self, norm: Norm) -> None:
        earlier = self._store.row(
            "SELECT id, state FROM proposals JOIN proposal_norms AS cited ON proposal = id"
            " WHERE norm = ? AND (state IN ('pending', 'approved') OR NOT EXISTS"
            " (SELECT 1 FROM decisions WHERE norm = cited.norm AND kind = 'edited'"
            "  AND at >= cited.at AND cited.action != ?)) ORDER BY proposals.rowid DESC",
            *(norm.id, norm.action),
        )
        if earlier:
            state = earlier["state"].replace("_", " ")
            raise AbstentionError("new", f"it is in proposal {earlier['id']}, which is {state}")

    def _skill_for(self, norm: Norm, occasions: list[Occasion]) -> Skill | None:
        wrong = [each for each in occasions if each.went_wrong]
        loads = Counter(place for _, place in {(o.session, p) for o in wrong for p in o.skills})
        sessions = len({each.session for each in wrong})
        for skill in sorted(self._skills, key=lambda each: -loads[place_of(each.folder)]):
            if 2 * loads[place_of(skill.folder)] > sessions and _is_about(skill, norm):
                _require_amendable(skill, norm)
                return skill
        for skill in self._skills:
            if _is_named_for(skill, norm):
                raise AbstentionError(
                    "used", f"{skill.name} is the skill for it, and those sessions did not load it"
                )
        return None


def _is_named_for(skill: Skill, norm: Norm) -> bool:
    topic = topic_of(norm)
    subject = terms(topic.removeprefix(NAMESPACE).replace("-", " "))
    name = terms(skill.name.rpartition(":")[2].replace("-", " "))
    return skill.name == topic or (bool(subject) and subject <= name)


def _is_about(skill: Skill, norm: Norm) -> bool:
    """A rule that merely came up while a skill was loaded is no part of that skill."""
    try:
        description = parse(read_files(skill.folder)).field("description")
    except (OSError, HookdError):
        return False
    name = terms(skill.name.replace("-", " "))
    shared = subject_of(norm) & (name | terms(description))
    return _is_named_for(skill, norm) or bool(shared & name) or len(shared) >= 2


def _require_amendable(skill: Skill, norm: Norm) -> None:
    if owner := managed_by(skill.folder):
        raise AbstentionError(
            "target", f"it belongs in the {owner} skill {skill.name}; try `hookd skills wrap`"
        )
    if is_user_level(skill.folder) != (norm.scope == "global"):
        raise AbstentionError("target", f"it does not hold in the same projects as {skill.name}")
    if covered({norm.id: norm.signature}, text_of(read_files(skill.folder)[MAIN])):
        raise AbstentionError("new", f"{skill.name} says so already")
