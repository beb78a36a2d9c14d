"""Runs trials in parallel within limits, and keeps each result so that none is paid for twice."""

import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from hookd.config.evals import EvalsSettings
from hookd.core.errors import HookdError
from hookd.core.times import MINUTE
from hookd.evals.cases import Case
from hookd.evals.hashing import digest
from hookd.evals.runner import Attempt, Trial
from hookd.evals.versions import Version
from hookd.store.database import Store
from hookd.store.evals import Run, RunKey, save_run, saved_runs

Table = list[list[Run]]
"""A row for each case, and a column for each repeat."""


class LimitError(HookdError):
    def __init__(self, limit: str, option: str) -> None:
        super().__init__(
            f"Stopped at the limit of {limit}.", f"Run it again to go on, or raise {option}."
        )


@dataclass
class Spending:
    runs: int = 0
    cost: float | None = None
    """The sum of what was reported, in US dollars."""
    unpriced: int = 0
    """How many calls to an agent reported no cost."""

    def add(self, cost: float | None) -> None:
        if cost is None:
            self.unpriced += 1
        else:
            self.cost = (self.cost or 0.0) + cost


def scores(table: Table) -> list[list[float]]:
    return [[run.score for run in row] for row in table]


@dataclass
class Bench:
    store: Store
    settings: EvalsSettings
    skill: str
    runner_hash: str
    attempt: Callable[[Trial, threading.Event], Attempt]
    workspace_hash: Callable[[Case], str] = lambda _: ""
    on_run: Callable[[Spending], None] = lambda _: None
    clock: Callable[[], float] = time.monotonic
    spending: Spending = field(default_factory=Spending)
    _deadline: float | None = None

    def batch(self, *purpose: object) -> str:
        """Runs are reused only within a batch."""
        return digest(self.runner_hash, purpose)

    def key(self, case: Case) -> str:
        """A run on other files is no run of this case."""
        return case.key + self.workspace_hash(case)

    def _run_key(self, trial: Trial) -> RunKey:
        return RunKey(trial.version.hash, self.key(trial.case), trial.repeat)

    def measure(
        self, batch: str, versions: Sequence[Version], cases: Sequence[Case], repeats: range
    ) -> list[Table]:
        """A table for each version. The first run that fails raises its error."""
        runs = saved_runs(self.store, self.skill, batch)
        # Versions take turns, so that a model's drift over time falls on both alike.
        trials = (Trial(v, case, repeat) for repeat in repeats for case in cases for v in versions)
        wanted = {self._run_key(trial): trial for trial in trials}
        waiting = [trial for key, trial in wanted.items() if key not in runs]
        if waiting:
            self._run(batch, waiting[::-1], runs)
        return [
            [[runs[RunKey(v.hash, self.key(case), repeat)] for repeat in repeats] for case in cases]
            for v in versions
        ]

    def seconds_left(self) -> float:
        """The time limit runs from the first call, so waiting for the person's yes is free."""
        if self._deadline is None:
            self._deadline = self.clock() + self.settings.max_minutes * MINUTE
        return self._deadline - self.clock()

    def limit_reached(self) -> LimitError | None:
        settings = self.settings
        if self.seconds_left() <= 0:
            return LimitError(f"{settings.max_minutes:g} minutes", "--max-minutes")
        if self.spending.runs >= settings.max_runs:
            return LimitError(f"{settings.max_runs:,} runs", "--max-runs")
        if (self.spending.cost or 0) >= settings.max_cost:
            return LimitError(f"${settings.max_cost:g}", "--max-cost")
        return None

    def _run(self, batch: str, waiting: list[Trial], runs: dict[RunKey, Run]) -> None:
        stop = threading.Event()
        running: dict[Future[Attempt], Trial] = {}
        with ThreadPoolExecutor(self.settings.jobs) as pool:
            try:
                while waiting or running:
                    limit = self.limit_reached()
                    # Runs that are under way have been paid for, so only the clock cuts them off.
                    if limit and (not running or self.seconds_left() <= 0):
                        raise limit
                    if waiting and not limit and len(running) < self.settings.jobs:
                        trial = waiting.pop()
                        running[pool.submit(self.attempt, trial, stop)] = trial
                        self.spending.runs += 1
                        continue
                    done, _ = wait(running, max(self.seconds_left(), 0), FIRST_COMPLETED)
                    for future in sorted(done, key=lambda each: each.exception() is not None):
                        self._keep(batch, running.pop(future), future.result(), runs)
            finally:
                stop.set()

    def _keep(self, batch: str, trial: Trial, attempt: Attempt, runs: dict[RunKey, Run]) -> None:
        is_trigger = trial.case.should_trigger is not None
        key = self._run_key(trial)
        save_run(self.store, self.skill, batch, key, attempt.run, is_trigger)
        runs[key] = attempt.run
        for cost in attempt.costs:
            self.spending.add(cost)
        self.on_run(self.spending)
