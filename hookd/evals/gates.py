"""Runs the behavioural gates on a proposal, and binds each verdict to its revision."""

from collections.abc import Callable, Collection, Iterator, Sequence

from hookd.core.errors import HookdError
from hookd.evals import open_gates
from hookd.evals.bench import Bench, LimitError
from hookd.evals.cases import Case
from hookd.evals.held_out import held_out, most_runs, obstacle, sealed_batch
from hookd.evals.rig import Rig
from hookd.evals.versions import Version
from hookd.skills.document import description_changed
from hookd.skills.proposals import Proposal, record_gate
from hookd.store.evals import saved_look, saved_runs
from hookd.store.proposals import GateResult, citations_of

Gate = Callable[[Bench, Version, Version, Sequence[Case]], GateResult]

_NO_SCENARIO = 'No case has "split": "scenario".'
_GATES: dict[str, tuple[Gate, str]] = {
    "red": (open_gates.red, _NO_SCENARIO),
    "green": (open_gates.green, _NO_SCENARIO),
    "regression": (open_gates.regression, "There are no regression or training cases."),
    "trigger": (open_gates.trigger, "There are no trigger queries."),
    "held_out": (held_out, "No case is held out. A model-made one cannot be."),
}
_FOR_A_NEW_DESCRIPTION = ("regression", "trigger")


class Checking:
    """One proposal's gates, with the cases that each one gets."""

    def __init__(self, rig: Rig, proposal: Proposal, scenarios: Collection[str] = ()) -> None:
        self._rig, self._proposal = rig, proposal
        self._base = rig.version(proposal.base_files())
        self._proposed = rig.version(proposal.proposed_files())
        visible = rig.suite.split("scenario", "train", "selection", "regression")
        if unknown := set(scenarios) - {case.id for case in visible}:
            raise HookdError(
                f"--scenario {min(unknown)} names no case that may be seen.",
                "`hookd skills cases list` lists them. A held-out case cannot be a scenario.",
            )
        norms = {citation.norm for citation in citations_of(rig.store, proposal.id)}
        chosen = {
            case.key: case
            for case in visible
            if case.split == "scenario" or case.id in scenarios or case.norm in norms
        }
        self._cases = {
            "red": list(chosen.values()),
            "green": list(chosen.values()),
            "regression": [case for case in visible if case.key not in chosen],
            "trigger": rig.suite.split("trigger"),
            "held_out": rig.suite.split("held_out"),
        }

    def planned_runs(self, bench: Bench) -> int:
        """Those still to make, apart from the repeats that confirm a failure."""
        if not bench.settings.runner:
            return 0
        repeats, counts = bench.settings.repeats, {k: len(v) for k, v in self._cases.items()}
        wanted = repeats * (2 * counts["red"] + 2 * counts["regression"] + counts["trigger"])
        batch = open_gates.open_batch(bench, self._base, self._proposed)
        keys = {bench.key(case) for cases in self._cases.values() for case in cases}
        saved = saved_runs(bench.store, bench.skill, batch)
        runs = max(0, wanted - sum(key.case in keys and key.repeat < repeats for key in saved))
        sealed = self._cases["held_out"]
        batch = sealed_batch(bench, self._base, self._proposed, sealed)
        if saved_look(bench.store, bench.skill, batch) or obstacle(bench, sealed):
            return runs
        wanted = most_runs(bench, self._base, sealed)
        return runs + max(0, wanted - len(saved_runs(bench.store, bench.skill, batch)))

    def run(
        self, bench: Bench, names: Collection[str] = _GATES
    ) -> Iterator[tuple[str, GateResult]]:
        for name in names:
            result = self._verdict(bench, name)
            if name in _FOR_A_NEW_DESCRIPTION:
                required = description_changed(self._base.files, self._proposed.files)
                result.detail["required"] = required
                if required and result.verdict == "skipped":
                    result.detail["summary"] += " The description changed, so this gate is needed."
            record_gate(bench.store, self._proposal, name, *result)
            yield name, result

    def _verdict(self, bench: Bench, name: str) -> GateResult:
        gate, without_cases = _GATES[name]
        if not self._rig.suite.paths:
            return GateResult("skipped", {"summary": "There are no cases. Give --cases FILE."})
        if not self._cases[name]:
            return GateResult("skipped", {"summary": without_cases})
        if not bench.settings.runner:
            return GateResult("skipped", {"summary": "There is no runner. Give --runner."})
        try:
            verdict, detail = gate(bench, self._base, self._proposed, self._cases[name])
        except HookdError as error:
            verdict = "inconclusive" if isinstance(error, LimitError) else "error"
            detail = {"summary": f"{error} {error.remedy}".strip()}
        return GateResult(verdict, detail | self._rig.provenance(bench))
