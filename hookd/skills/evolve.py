"""From confident norms to proposals. It never writes a skill, and it mostly abstains."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hookd.config.settings import Settings
from hookd.core.errors import HookdError
from hookd.core.files import FileLock
from hookd.harnesses.locations import harness_home
from hookd.skills import drafting
from hookd.skills.diffs import unified
from hookd.skills.occasions import StepCounter, steps_per_session
from hookd.skills.places import main_checkout_of
from hookd.skills.policy import auto_apply
from hookd.skills.proposals import changes_between, list_proposals, propose
from hookd.skills.release import recover
from hookd.skills.reviewer import Wording, reworded
from hookd.skills.revision import MAIN, Files, read_files
from hookd.skills.selection import AbstentionError, Choice, Selector, topic_of
from hookd.skills.static_gates import run_static_gates
from hookd.store.database import Store
from hookd.store.norms import Norm, all_norms
from hookd.store.projects import GLOBAL, checkouts_of
from hookd.store.proposals import Citation

MIN_STEPS = 2
MOST_NEW_RULES = 12
MOST_ADDED_RULES = 5


class Outcome(NamedTuple):
    """What became of one norm, or of a cluster of them."""

    norms: list[Norm]
    test: str
    """The test that failed. Empty where they all passed."""
    reason: str
    folder: str = ""
    diff: str = ""
    proposal: str = ""


def evolve_pass(store: Store, settings: Settings) -> int:
    """How many proposals were made, or applied by the policy."""
    recover(store)
    made = sum(bool(outcome.proposal) for outcome in evolve(store, settings))
    return made + sum(not auto_apply(store, settings, each.id) for each in list_proposals(store))


def evolve(
    store: Store, settings: Settings, project: str | None = None, *, dry_run: bool = False
) -> list[Outcome]:
    """Consider the global norms, and those of one project or of all."""
    by_scope = defaultdict(list)
    for norm in all_norms(store):
        scope = GLOBAL if norm.scope == "global" else norm.project
        if norm.status == "active" and (project is None or scope in (project, GLOBAL)):
            by_scope[scope].append(norm)
    with FileLock(f"{store.home.state}/evolve.lock"):
        return [
            outcome
            for scope, norms in sorted(by_scope.items())
            for outcome in _Evolution(store, settings, scope, dry_run).outcomes(norms)
        ]


class _Evolution:
    """Of the norms of one project, or of the global ones."""

    def __init__(self, store: Store, settings: Settings, scope: str, dry_run: bool) -> None:
        self._store = store
        self._settings = settings
        self._scope = scope
        self._dry_run = dry_run
        self._counter = StepCounter()
        checkouts = [] if scope == GLOBAL else checkouts_of(store, scope)
        self._checkout = main_checkout_of(checkouts[0]) if checkouts else ""

    def outcomes(self, norms: Iterable[Norm]) -> Iterator[Outcome]:
        selector = Selector(self._store, self._checkout)
        clusters = defaultdict(list)
        for norm in norms:
            try:
                choice = selector.choose(norm)
            except AbstentionError as abstention:
                yield Outcome([norm], *abstention.args)
            else:
                key = choice.skill.folder if choice.skill else topic_of(norm) or norm.id
                clusters[key].append(choice)
        for cluster in clusters.values():
            members = [choice.norm for choice in cluster]
            try:
                yield self._draft(cluster)
            except AbstentionError as abstention:
                yield Outcome(members, *abstention.args)
            except HookdError as error:
                yield Outcome(members, "target", str(error))

    def _draft(self, cluster: list[Choice]) -> Outcome:
        skill = cluster[0].skill
        if not skill and not topic_of(cluster[0].norm):
            raise AbstentionError("related", "it holds in any task, and a skill loads only in some")
        if not skill and len(cluster) < 2:
            raise AbstentionError("related", "no other norm joins it, and one rule is no skill")
        cluster = [
            choice._replace(
                occasions=[self._counter.count(choice.norm, each) for each in choice.occasions]
            )
            for choice in cluster[: MOST_ADDED_RULES if skill else MOST_NEW_RULES]
        ]
        occasions = [each for choice in cluster for each in choice.occasions]
        steps = steps_per_session(occasions)
        if steps < MIN_STEPS:
            raise AbstentionError(
                "saves", f"the transcripts show {steps:.1f} steps lost a session, under {MIN_STEPS}"
            )
        folder = skill.folder if skill else self._new_folder(cluster)
        for other in list_proposals(self._store):
            if other.folder == folder and other.origin == "evolve":
                raise AbstentionError("new", f"proposal {other.id} for that skill is still open")
        sessions = len({each.session for each in occasions if each.went_wrong})
        reason = (
            f"{sessions} session{'s' * (sessions > 1)} went wrong for want of this,"
            f" losing {steps:.1f} model or tool steps a session."
        )
        return self._propose(cluster, folder, reason)

    def _new_folder(self, cluster: list[Choice]) -> str:
        """Where the harness that most needed it will find it."""
        harnesses = Counter(each.harness for choice in cluster for each in choice.occasions)
        for_claude = harnesses["claude"] >= harnesses["codex"] + harnesses["gemini"]
        if self._scope == GLOBAL:
            root = str(harness_home("claude")) if for_claude else os.path.expanduser("~/.agents")
        elif self._checkout:
            root = f"{self._checkout}/{'.claude' if for_claude else '.agents'}"
        else:
            raise AbstentionError("target", "its project has no checkout on this machine")
        folder = os.path.realpath(f"{root}/skills/{topic_of(cluster[0].norm)}")
        if read_files(folder):
            raise AbstentionError("target", f"{folder} holds something else")
        return folder

    def _propose(self, cluster: list[Choice], folder: str, reason: str) -> Outcome:
        norms = [choice.norm for choice in cluster]
        base = read_files(folder)
        whose = "Personal" if self._scope == GLOBAL else "This project's"
        description = f"{whose} rules that apply {norms[0].trigger}. Read them before you start."
        wording = Wording("" if base else description, [norm.action for norm in norms])
        if self._settings.skills.reviewer and not self._dry_run:
            try:
                wording = reworded(self._settings.skills, wording)
                reason += " A reviewer went over the wording."
            except HookdError as error:
                reason += f" The reviewer's wording was not used. {error}"
        files = {**base, MAIN: self._document(base, folder, norms, wording)}
        outcome = Outcome(norms, "", reason, folder, unified(changes_between(folder, base, files)))
        if self._dry_run:
            return outcome
        citations = [
            Citation(norm.id, norm.action, rule, [each.document() for each in occasions])
            for (norm, occasions, _), rule in zip(cluster, wording.rules, strict=True)
        ]
        proposal = propose(
            self._store, folder, files, reason, origin="evolve", base=base, citations=citations
        )
        run_static_gates(self._store, self._settings, proposal)
        return outcome._replace(proposal=proposal.id)

    def _document(self, base: Files, folder: str, norms: list[Norm], wording: Wording) -> bytes:
        if not base:
            name = os.path.basename(folder)
            return drafting.new_skill(name, wording.description, norms[0].trigger, wording.rules)
        document = base[MAIN]
        for norm in norms:
            # An edited norm replaces what it used to say.
            for old in self._store.column(
                "SELECT wording FROM proposal_norms WHERE norm = ?", norm.id
            ):
                document = drafting.without_rule(document, old)
        return drafting.with_rules(document, wording.rules)
