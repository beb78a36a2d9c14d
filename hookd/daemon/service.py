"""The running daemon. Its main thread only supervises, and each pass has a thread of its own."""

import math
import os
import queue
import signal
import sqlite3
import sys
import time
from contextlib import suppress
from functools import partial
from typing import NoReturn

from hookd import __version__
from hookd.config.health import HealthSettings
from hookd.config.settings import load_settings
from hookd.core.errors import HookdError
from hookd.core.files import LockBusyError, names_in, stamp_of
from hookd.core.home import Home
from hookd.daemon import systemd
from hookd.daemon.attempt import BUSY, PAUSED, attempt
from hookd.daemon.control import STOP_SIGNALS, Claim, defer_stops
from hookd.daemon.logs import log, start_logging
from hookd.daemon.passes import EVOLVE, INGEST, MAINTAIN, PRUNE, SWEEP, WORK, schedule_for
from hookd.daemon.scheduler import Scheduler
from hookd.daemon.upgrade import UpgradeWatch, has_newer_database
from hookd.daemon.watcher import SpoolWatcher
from hookd.daemon.worker import PYTHON, Workers, migrate_aside
from hookd.health.assessment import UNRECORDED, assess_home, configuration_problem
from hookd.health.heartbeat import describe
from hookd.store.database import Store
from hookd.store.heartbeats import last_successes

TICK = 5.0
_TICK_WHILE_DEAF = 1.0
_REVIEW_AT_LEAST_EVERY = 70.0
_STOP_PATIENCE = 8.0
_LOCK_OUTS_ALLOWED = 2
_MOST_BYTES_WHEN_IDLE = 66_000_000
_QUIET = 30.0


def serve(home: Home, claim: Claim) -> None:
    start_logging(home, to_terminal=sys.stderr.isatty())
    try:
        daemon = Daemon(home, claim)
    except (HookdError, OSError) as error:
        log.error("cannot start", error=describe(error))
        claim.release(HealthSettings(), f"The daemon cannot start. {describe(error)}")
        raise
    try:
        daemon.run()
    except Exception as error:
        log.error("crashed", error=describe(error))
        raise


def _resident_bytes() -> int:
    """0 where there is no /proc to tell."""
    with suppress(OSError), open("/proc/self/statm", "rb") as file:
        return int(file.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


class Daemon:
    def __init__(self, home: Home, claim: Claim) -> None:
        self._home = home
        self._claim = claim
        # The one queue that a signal handler may safely use.
        self._stop_requests: queue.SimpleQueue[int] = queue.SimpleQueue()
        for number in STOP_SIGNALS:
            # Under nohup a hang-up stays ignored.
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda received, _: self._stop_requests.put(received))
        signal.pthread_sigmask(signal.SIG_UNBLOCK, STOP_SIGNALS)
        self._config_stamp = stamp_of(home.config)
        self._settings = load_settings(home)
        migrate_aside()
        self._waits = self._stored_waits()
        self._upgrade = UpgradeWatch()
        self._workers = Workers()
        self._scheduler = Scheduler(self._run_pass)
        self._watcher = SpoolWatcher(home.waiting_events, partial(self._scheduler.wake, INGEST))
        self._problem = self._config_problem = self._ingest_error = ""
        self._review_at = 0.0
        self._last_event_at = math.inf
        self._seen_waiting: list[str] = []
        self._put_off: set[str] = set()

    def run(self) -> None:
        self._scheduler.follow(schedule_for(self._settings), self._waits)
        self._watcher.keep_watching()
        systemd.notify("READY=1")
        log.info("started", version=__version__, pid=os.getpid())
        try:
            while self._claim.is_intact():
                pause = min(self._tick(), systemd.ping_interval())
                with suppress(queue.Empty):
                    number = self._stop_requests.get(timeout=pause)
                    log.info("stopping", signal=signal.Signals(number).name)
                    break
            else:
                raise HookdError(f"The daemon's files in {self._home.state} were deleted.")
        finally:
            systemd.notify("STOPPING=1")
            all_ended = self._wind_down(_STOP_PATIENCE)
        self._claim.release(self._settings.health, self._problem)
        if not all_ended:
            # Python would wait for ever on the thread of a hung pass.
            os._exit(0)

    def _stored_waits(self) -> dict[str, float]:
        """A restart must neither repeat the daily passes nor put them off. The others run now."""
        try:
            with Store(self._home) as store:
                finished = last_successes(store)
        except (LockBusyError, OSError, sqlite3.DatabaseError):
            # The passes restore the database, or wait for it.
            return {}
        return {
            name: finished[name] + timing.every - time.time()
            for name, timing in schedule_for(self._settings).items()
            if name in finished and name in (PRUNE, EVOLVE)
        }

    def _run_pass(self, name: str) -> bool:
        settings = self._settings
        timing = schedule_for(settings)[name]
        work = WORK[name] if name == INGEST else partial(self._workers.run, name, timing.time_limit)
        try:
            result = attempt(self._home, settings, name, work)
        except KeyboardInterrupt:
            return True
        self._review_at = 0.0
        if result.outcome in (BUSY, PAUSED):
            self._put_off.add(name)
        if result.restored:
            for other in (INGEST, SWEEP, MAINTAIN):
                self._scheduler.wake(other)
        if name == INGEST:
            self._ingest_error = result.error
            if result.was_locked_out and self._scheduler.failures(INGEST) >= _LOCK_OUTS_ALLOWED:
                self._workers.evict()
            if result.amount:
                self._last_event_at = time.monotonic()
                if names_in(self._home.waiting_events):
                    self._scheduler.wake(INGEST)
        return not result.error

    def _tick(self) -> float:
        """Look after everything once, and return how long to wait before the next time."""
        if self._scheduler.is_stalled(INGEST):
            self._restart("ingest is hung", patience=1)
        # Only a daemon whose ingest keeps coming round gets this far.
        systemd.notify("WATCHDOG=1")
        self._claim.pulse(self._problem)
        self._scheduler.follow_the_clock()
        self._follow_configuration()
        is_watching = self._watcher.keep_watching()
        self._catch_up()
        self._shed_memory()
        if time.monotonic() >= self._review_at or self._upgrade.is_settling:
            self._review_at = time.monotonic() + _REVIEW_AT_LEAST_EVERY
            self._review()
        return TICK if is_watching else _TICK_WHILE_DEAF

    def _follow_configuration(self) -> None:
        stamp = stamp_of(self._home.config)
        if stamp == self._config_stamp:
            return
        self._config_stamp, self._review_at = stamp, 0.0
        try:
            self._settings, self._config_problem = load_settings(self._home), ""
        except (HookdError, OSError) as error:
            self._config_problem = configuration_problem(error)
            log.error("keeping the last good configuration", error=describe(error))
            return
        log.info("configuration read again")
        self._scheduler.follow(schedule_for(self._settings), {})
        self._scheduler.wake(MAINTAIN)

    def _catch_up(self) -> None:
        """On events that the watcher missed, and on passes that had to be put off."""
        if os.path.exists(self._home.paused):
            return
        with suppress(OSError):
            waiting = names_in(self._home.waiting_events)
            if waiting and waiting != self._seen_waiting:
                self._scheduler.wake(INGEST)
            self._seen_waiting = waiting
        while self._put_off:
            self._scheduler.wake(self._put_off.pop())

    def _shed_memory(self) -> None:
        """Python keeps what a huge transcript made it take. It takes an event to get here again."""
        if time.monotonic() - self._last_event_at > _QUIET and self._scheduler.is_idle():
            self._last_event_at = math.inf
            if _resident_bytes() > _MOST_BYTES_WHEN_IDLE:
                self._restart("to give memory back")

    def _review(self) -> None:
        """Leave the verdict where the hook can read it, and restart after an upgrade."""
        if self._upgrade.is_ready():
            self._restart("hookd was upgraded")
        if self._ingest_error and has_newer_database(self._home):
            self._restart("a newer hookd has migrated the database")
        health = assess_home(self._home, self._settings)
        problems = [problem for problem in health.problems if not problem.startswith(UNRECORDED)]
        if self._config_problem:
            problems.insert(0, self._config_problem)
        is_failing = self._scheduler.failures(INGEST) > self._settings.health.failures_allowed
        is_on_record = any(each[:2] == (INGEST, "failing") for each in health.passes)
        if is_failing and not is_on_record:
            problems.insert(0, f"{UNRECORDED} {self._ingest_error}")
        problem = problems[0] if problems else ""
        if problem and not self._problem:
            log.warning("unhealthy", problem=problem)
        elif self._problem and not problem:
            log.info("healthy again")
        self._problem = problem
        self._claim.pulse(problem)

    def _wind_down(self, patience: float) -> bool:
        self._watcher.stop()
        self._workers.stop()
        return self._scheduler.stop(patience)

    def _restart(self, reason: str, patience: float = _STOP_PATIENCE) -> NoReturn:
        """Ends even a hung thread, and keeps the process id that a service manager knows."""
        log.warning("restarting", reason=reason)
        systemd.notify("WATCHDOG=1")
        self._wind_down(patience)
        defer_stops()
        if not self._stop_requests.empty():
            signal.raise_signal(signal.SIGTERM)
        os.execve(sys.executable, [*PYTHON, "-m", "hookd", "daemon"], self._claim.hand_down())
