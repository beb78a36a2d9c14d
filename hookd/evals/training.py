"""The optimiser's loop. It is given no held-out case, so it cannot leak one."""

import math
import os
import random
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.evals import teacher
from hookd.evals.bench import Bench, scores
from hookd.evals.cases import Case
from hookd.evals.edits import Budget, edits_in, take_step
from hookd.evals.statistics import mean_score, standard_error
from hookd.evals.versions import Version
from hookd.harnesses.headless import Reply
from hookd.skills.revision import MAIN
from hookd.store import evals

# The gain on the selection set that counts, in standard errors of the noise between runs.
_TO_KEEP_A_STEP = 1.0
_TO_SPEND_A_LOOK = 2.0
_ROOM_TO_GROW = 4000
_ALWAYS_ALLOWED = 10_000
_GARBLED_IN_A_ROW = 3
_SLOW_RUNS_SHOWN = 24


class Schedule(NamedTuple):
    epochs: int = 4
    batch_size: int = 8
    budget: Budget = Budget(4, 1200)
    seed: int = 0


@dataclass
class Progress:
    """Saved after every step, so that a run which is cut short can go on."""

    document: str
    at_epoch_start: str
    id: str = field(default_factory=lambda: os.urandom(5).hex())
    steps_done: int = 0
    steps_tried: int = 0
    steps_kept: int = 0
    edits_proposed: int = 0
    edits_valid: int = 0
    refused: list[str] = field(default_factory=list)


@dataclass
class Training:
    bench: Bench
    ask: Callable[[str], Reply]
    original: Version
    train: Sequence[Case]
    selection: Sequence[Case]
    schedule: Schedule
    progress: Progress
    tell: Callable[[str], None]
    _garbled: int = 0

    def steps(self) -> list[tuple[int, list[Case]]]:
        """Each epoch's minibatches, and then no cases, which stands for its slow update."""
        steps, size = [], self.schedule.batch_size
        for epoch in range(self.schedule.epochs):
            cases = sorted(self.train, key=lambda case: case.key)
            random.Random(f"{self.schedule.seed} {epoch}").shuffle(cases)
            steps += [(epoch, cases[n : n + size]) for n in range(0, len(cases), size)]
            steps.append((epoch, []))
        return steps

    def most_runs(self) -> int:
        left, selection = self.steps()[self.progress.steps_done :], len(self.selection)
        training = sum(len(cases) or 2 * len(self.train) for _, cases in left)
        return training + (2 * len(left) + 2) * selection * self.bench.settings.repeats

    def run(self, inputs: str) -> None:
        progress, steps = self.progress, self.steps()
        while True:
            evals.save_optimisation(self.bench.store, self.bench.skill, inputs, asdict(progress))
            if progress.steps_done == len(steps):
                return
            epoch, cases = steps[progress.steps_done]
            budget = self.schedule.budget.decayed(progress.steps_done / (len(steps) - 1))
            name = f"Step {progress.steps_done + 1} of {len(steps)}"
            if cases:
                self.tell(f"{name}: {self._step(epoch, cases, budget)}.")
            else:
                self.tell(f"{name}, the slow update: {self._slow_update(epoch, budget)}.")
                progress.at_epoch_start = progress.document
            progress.steps_done += 1

    def version(self, document: str) -> Version:
        return Version({**self.original.files, MAIN: document.encode()})

    def is_worth_a_look(self) -> bool:
        """Scores that won a selection are lucky ones, so the winner is measured afresh."""
        winner = self.version(self.progress.document)
        if winner == self.original:
            return False
        gain, noise = self._gain(self._selection(self.original, 2), self._selection(winner, 2))
        return gain > _TO_SPEND_A_LOOK * noise

    @property
    def _batch(self) -> str:
        return self.bench.batch("optimize", self.progress.id)

    def _once(self, document: str, cases: Sequence[Case], epoch: int) -> list[evals.Run]:
        versions = [self.version(document)]
        (table,) = self.bench.measure(self._batch, versions, cases, range(epoch, epoch + 1))
        return [row[0] for row in table]

    def _selection(self, version: Version, sample: int) -> list[list[float]]:
        size = self.bench.settings.repeats
        repeats = range(sample * size, (sample + 1) * size)
        return scores(self.bench.measure(self._batch, [version], self.selection, repeats)[0])

    @staticmethod
    def _gain(before: list[list[float]], after: list[list[float]]) -> tuple[float, float]:
        gain = round(mean_score(after) - mean_score(before), 9)
        return gain, math.hypot(standard_error(before), standard_error(after))

    def _step(self, epoch: int, cases: Sequence[Case], budget: Budget) -> str:
        runs = self._once(self.progress.document, cases, epoch)
        if all(run.score == 1 for run in runs):
            return "nothing failed"
        return self._try(teacher.STEP, list(map(teacher.described, cases, runs)), budget)

    def _slow_update(self, epoch: int, budget: Budget) -> str:
        now = self._once(self.progress.document, self.train, epoch)
        if all(run.score == 1 for run in now):
            return "nothing failed"
        then = self._once(self.progress.at_epoch_start, self.train, epoch)
        # Falls come first, then what still fails.
        order = sorted(
            range(len(now)), key=lambda n: (now[n].score - then[n].score >= 0, now[n].score)
        )
        shown = [
            teacher.described(self.train[n], now[n], then[n]) for n in order[:_SLOW_RUNS_SHOWN]
        ]
        return self._try(teacher.SLOW, shown, budget)

    def _try(self, task: str, runs: list[dict[str, object]], budget: Budget) -> str:
        bench, progress = self.bench, self.progress
        rejected = evals.rejected_edits(bench.store, bench.skill)
        proposed = self._proposed(
            teacher.question(
                task, progress.document, runs, budget, list(rejected.values()), progress.refused
            )
        )
        limit = max(_ALWAYS_ALLOWED, len(self.original.text) + _ROOM_TO_GROW)
        step = take_step(progress.document, proposed, budget, rejected, limit)
        progress.edits_proposed += len(proposed)
        progress.edits_valid += len(step.applied)
        progress.refused = step.refusals
        if not step.applied:
            return f"no usable edit ({step.refusals[0]})" if proposed else "no edit was offered"
        # The present document is scored on other runs than those that it won with.
        before = self._selection(self.version(progress.document), 1)
        after = self._selection(self.version(step.document), 0)
        gain, noise = self._gain(before, after)
        progress.steps_tried += 1
        change = f"selection score {mean_score(before):.0%} to {mean_score(after):.0%}"
        if gain > _TO_KEEP_A_STEP * noise:
            progress.document = step.document
            progress.steps_kept += 1
            return f"kept, {change}"
        for edit in step.applied:
            evals.reject_edit(bench.store, bench.skill, edit.fingerprint, edit.model_dump())
        return f"rejected, {change}"

    def _proposed(self, question: str) -> list[object]:
        if limit := self.bench.limit_reached():
            raise limit
        reply = self.ask(question)
        self.bench.spending.add(reply.cost)
        edits = edits_in(reply.text)
        self._garbled = self._garbled + 1 if edits is None else 0
        if self._garbled == _GARBLED_IN_A_ROW:
            raise HookdError(
                f"The teacher's last {_GARBLED_IN_A_ROW} replies held no JSON list of edits.",
                "Choose another --teacher or --teacher-model.",
            )
        return self._proposed(question) if edits is None else edits
