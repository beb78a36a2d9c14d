"""Trains a skill's text on the open cases, and proposes it only if the sealed ones agree."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any, NamedTuple

from hookd.core.errors import HookdError
from hookd.evals.bench import Bench, LimitError
from hookd.evals.gates import Checking
from hookd.evals.hashing import digest
from hookd.evals.held_out import held_out, most_runs, obstacle
from hookd.evals.rig import Rig
from hookd.evals.training import Progress, Schedule, Training
from hookd.harnesses.headless import Reply
from hookd.health.heartbeat import run_pass
from hookd.skills.ownership import require_writable
from hookd.skills.proposals import Proposal, propose
from hookd.skills.revision import MAIN, read_files
from hookd.store import evals


class Outcome(NamedTuple):
    name: str
    """`proposed`, `no_gain`, `not_confirmed`, or `stopped` at a limit."""
    summary: str
    held_out: dict[str, Any] | None = None
    proposal: Proposal | None = None


class Optimisation:
    def __init__(
        self,
        rig: Rig,
        bench: Bench,
        ask: Callable[[str], Reply],
        schedule: Schedule,
        tell: Callable[[str], None] = lambda _: None,
    ) -> None:
        """Refuses, before anything is spent, a run whose result could never be accepted."""
        require_writable(rig.folder)
        self._rig, self._bench, self._files = rig, bench, read_files(rig.folder)
        self._sealed = rig.suite.split("held_out")
        train, selection = rig.suite.split("train"), rig.suite.split("selection")
        for name, cases in (("train", train), ("selection", selection)):
            if not cases:
                raise HookdError(
                    f'The optimiser needs cases with "split": "{name}", and there are none.',
                    "`hookd skills cases list` shows how the cases are split.",
                )
        if reason := obstacle(bench, self._sealed):
            raise HookdError(reason)
        try:
            document = self._files[MAIN].decode()
        except UnicodeDecodeError:
            raise HookdError(f"{rig.folder}/{MAIN} is not UTF-8.", "Save it as UTF-8.") from None
        original = rig.version(self._files)
        self._inputs = digest(
            original.hash, rig.suite.hash, bench.runner_hash, bench.settings.repeats, schedule
        )
        saved = evals.unfinished_optimisation(rig.store, rig.skill, self._inputs)
        self.progress = Progress(**saved) if saved else Progress(document, document)
        self._training = Training(
            bench, ask, original, train, selection, schedule, self.progress, tell
        )

    def most_runs(self) -> int:
        sealed = most_runs(self._bench, self._training.original, self._sealed)
        return self._training.most_runs() + sealed

    def most_questions(self) -> int:
        return len(self._training.steps()) - self.progress.steps_done

    def run(self) -> Outcome:
        outcomes: list[Outcome] = []

        def work() -> int:
            try:
                outcomes.append(self._optimise())
            except LimitError as error:
                outcomes.append(Outcome("stopped", f"{error} {error.remedy}"))
                return self.progress.steps_kept
            store, skill = self._rig.store, self._rig.skill
            evals.save_optimisation(
                store, skill, self._inputs, asdict(self.progress), finished=True
            )
            return int(outcomes[0].name == "proposed")

        run_pass(self._rig.store, "optimize", work)
        return outcomes[0]

    def _optimise(self) -> Outcome:
        training = self._training
        training.run(self._inputs)
        if not training.is_worth_a_look():
            summary = "No edit helped on the selection cases. The sealed ones were not looked at."
            return Outcome("no_gain", summary)
        winner = training.version(self.progress.document)
        verdict, detail = held_out(self._bench, training.original, winner, self._sealed)
        found = detail | {"verdict": verdict}
        if verdict != "pass":
            summary = f"The sealed cases did not confirm the gain. {detail['summary']}"
            return Outcome("not_confirmed", summary, found)
        proposal = propose(
            self._rig.store,
            self._rig.folder,
            self._files | {MAIN: winner.files[MAIN]},
            f"Optimised in {self.progress.steps_kept} kept steps. {detail['summary']}",
            origin="optimize",
            base=self._files,
        )
        # This records the look that was just taken, and runs nothing.
        list(Checking(self._rig, proposal).run(self._bench, ["held_out"]))
        return Outcome("proposed", detail["summary"], found, proposal)
