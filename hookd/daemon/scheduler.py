"""When each pass runs: on its timer, when it is woken, and less often while it fails."""

import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from apscheduler.schedulers.background import BackgroundScheduler

from hookd.core.times import MINUTE
from hookd.store.heartbeats import Timing

_LONGEST_BACK_OFF = 15 * MINUTE
_CLOCK_JUMP = 2.0


def back_off(every: float, failures: int) -> float:
    """It starts at a second for a pass that runs every minute, and doubles up to a bound."""
    first = min(every / 60, 30.0)
    return min(first * 2.0 ** min(failures - 1, 30), every, _LONGEST_BACK_OFF)


@dataclass
class _Standing:
    timing: Timing
    due: float = 0.0
    """On the monotonic clock, like `started`."""
    started: float | None = None
    woken: bool = False
    failures: int = 0


class Scheduler:
    """Each run is planned when the last one ends, so a pass never overlaps itself or piles up.

    `run` does a pass, and returns whether it went well.
    """

    def __init__(self, run: Callable[[str], bool]) -> None:
        self._run = run
        self._passes: dict[str, _Standing] = {}
        self._changed = threading.Condition()
        self._is_stopping = False
        self._clock_offset = time.time() - time.monotonic()
        # A run plans its successor before it returns, which for an instant makes two instances.
        defaults = {"misfire_grace_time": None, "max_instances": 10}
        self._jobs = BackgroundScheduler(timezone=UTC, job_defaults=defaults)
        self._jobs.start()

    def follow(self, schedule: Mapping[str, Timing], waits: Mapping[str, float]) -> None:
        """Take on a new schedule. A pass that is new to it runs after its wait, or at once."""
        with self._changed:
            self._passes = {name: self._passes[name] for name in schedule if name in self._passes}
            for name, timing in schedule.items():
                if standing := self._passes.get(name):
                    standing.timing = timing
                    # The change may be the very repair that a failing pass waits for.
                    left = 0 if standing.failures else standing.due - time.monotonic()
                else:
                    standing = self._passes[name] = _Standing(timing)
                    left = waits.get(name, 0)
                if standing.started is None:
                    self._plan(name, min(left, timing.every))

    def wake(self, name: str) -> None:
        """Run a pass now, or again as soon as it ends. One that is backing off stays so."""
        with self._changed:
            standing = self._passes.get(name)
            if standing and not (standing.woken or standing.failures):
                standing.woken = True
                if standing.started is None:
                    self._plan(name, 0)

    def failures(self, name: str) -> int:
        return self._passes[name].failures

    def is_idle(self) -> bool:
        return all(each.started is None for each in self._passes.values())

    def is_stalled(self, name: str) -> bool:
        """Whether a run is past its time limit, or has failed to start for as long."""
        with self._changed:
            standing = self._passes[name]
            since = standing.due if standing.started is None else standing.started
            return time.monotonic() - since > standing.timing.time_limit

    def follow_the_clock(self) -> None:
        """APScheduler plans by the wall clock but sleeps by the monotonic one."""
        offset = time.time() - time.monotonic()
        jump, self._clock_offset = offset - self._clock_offset, offset
        if abs(jump) > _CLOCK_JUMP:
            with self._changed:
                for name, standing in self._passes.items():
                    if standing.started is None:
                        # Time asleep counts, or a laptop would get its daily backup twice a week.
                        self._plan(name, standing.due - time.monotonic() - max(jump, 0))

    def stop(self, patience: float) -> bool:
        """Returns whether every run ended in time."""
        with self._changed:
            self._is_stopping = True
            self._jobs.shutdown(wait=False)
            return self._changed.wait_for(self.is_idle, patience)

    def _plan(self, name: str, wait: float) -> None:
        if not self._is_stopping:
            wait = max(wait, 0)
            self._passes[name].due = time.monotonic() + wait
            moment = datetime.now(UTC) + timedelta(seconds=wait)
            self._jobs.add_job(
                self._take_turn, "date", [name], run_date=moment, id=name, replace_existing=True
            )

    def _take_turn(self, name: str) -> None:
        with self._changed:
            standing = self._passes.get(name)
            if standing is None or standing.started is not None or self._is_stopping:
                return
            standing.started, standing.woken = time.monotonic(), False
        went_well = False
        try:
            went_well = self._run(name)
        finally:
            with self._changed:
                standing.started = None
                standing.failures = 0 if went_well else standing.failures + 1
                if name in self._passes:
                    self._plan(name, _next_wait(standing))
                self._changed.notify_all()


def _next_wait(standing: _Standing) -> float:
    if standing.failures:
        return back_off(standing.timing.every, standing.failures)
    return 0 if standing.woken else standing.timing.every
