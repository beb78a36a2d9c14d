"""Being the one daemon, and stopping the one that runs."""

import fcntl
import os
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from hookd.config.health import HealthSettings
from hookd.core.errors import HookdError
from hookd.core.files import open_private
from hookd.core.home import Home
from hookd.core.liveness import (
    RUNNING,
    SILENCE_ALLOWED,
    STOPPED,
    Pulse,
    daemon_running,
    is_locked,
    pulse_path,
    write_pulse,
)
from hookd.core.times import MINUTE

STOP_SIGNALS = (signal.SIGTERM, signal.SIGINT, signal.SIGHUP)

_HANDED_DOWN = "HOOKD_PULSE_DESCRIPTOR"
# Whoever asks whether a daemon runs holds the lock for an instant.
_CLAIM_PATIENCE = 0.5
_STOP_PATIENCE = 15.0


def defer_stops() -> None:
    """Until the daemon has its handlers, a request to stop would look like a death."""
    signal.pthread_sigmask(signal.SIG_BLOCK, STOP_SIGNALS)


class Claim:
    """The lock that makes this process the daemon, and the pulse that is written under it."""

    def __init__(self, home: Home) -> None:
        self._path = pulse_path(home)
        self._process = _process_name(os.getpid())
        handed_down = os.environ.pop(_HANDED_DOWN, "")
        self._descriptor = int(handed_down) if handed_down else open_private(self._path, os.O_RDWR)
        os.set_inheritable(self._descriptor, False)
        if not _wait_until(self._try_lock, _CLAIM_PATIENCE):
            os.close(self._descriptor)
            process = Pulse(home).process.partition("@")[0]
            raise HookdError(
                f"A daemon is running already, as process {process}.",
                "`hookd health` shows how it is doing, and `hookd daemon stop` stops it.",
            )
        self.pulse()

    def _try_lock(self) -> bool:
        try:
            fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def pulse(self, problem: str = "") -> None:
        # A copy-on-write file system refuses even this when full, and the daemon must outlast that.
        with suppress(OSError):
            write_pulse(self._descriptor, RUNNING, SILENCE_ALLOWED, problem, self._process)

    def is_intact(self) -> bool:
        """Once the file is deleted, nothing keeps a second daemon out."""
        try:
            return os.path.samestat(os.fstat(self._descriptor), os.stat(self._path))
        except FileNotFoundError:
            return False

    def hand_down(self) -> dict[str, str]:
        """The environment in which the program that replaces this one keeps the lock."""
        os.set_inheritable(self._descriptor, True)
        return {**os.environ, _HANDED_DOWN: str(self._descriptor)}

    def release(self, settings: HealthSettings, problem: str = "") -> None:
        with suppress(OSError):
            _write_stopped(self._descriptor, settings, problem)
        os.close(self._descriptor)


def _write_stopped(descriptor: int, settings: HealthSettings, problem: str) -> None:
    # By then the ingest pass, which is due every minute, is overdue.
    write_pulse(descriptor, STOPPED, (1 + settings.grace_minutes) * MINUTE, problem)


def mark_stopped(home: Home, settings: HealthSettings, problem: str = "") -> None:
    """Count the last daemon as stopped cleanly just now, unless one runs or none ever did."""
    with suppress(OSError), open(pulse_path(home), "r+b") as file:
        if not is_locked(file.fileno()):
            _write_stopped(file.fileno(), settings, problem)


def stop_daemon(home: Home) -> bool:
    """Stop the daemon and wait for it, killing one that hangs. Returns whether one ran."""
    was_running = daemon_running(home)
    for number in (signal.SIGTERM, signal.SIGKILL):
        if pid := _daemon_pid(home):
            with suppress(ProcessLookupError):
                os.kill(pid, number)
            _wait_until(lambda: not daemon_running(home), _STOP_PATIENCE)
    if daemon_running(home):
        raise HookdError(
            "A daemon is still running. Its service may have started it again.",
            "Stop the service, or run `hookd uninstall`.",
        )
    if Pulse(home).state == RUNNING:
        mark_stopped(home, HealthSettings())
    return was_running


def _daemon_pid(home: Home) -> int | None:
    # A daemon that has only just taken the lock has yet to replace the last one's name.
    time.sleep(0.05 if daemon_running(home) else 0)
    pulse = Pulse(home)
    if not pulse.is_held or pulse.state != RUNNING:
        return None
    pid = int(pulse.process.partition("@")[0])
    if pulse.process != _process_name(pid):
        raise HookdError(
            "The daemon runs in another container, or outside this one.", "Stop it there."
        )
    return pid


def _process_name(pid: int) -> str:
    """In a container that shares the home folder, the same number is some other process."""
    try:
        return f"{pid}@{os.stat('/proc/self/ns/pid').st_ino}"
    except OSError:
        return f"{pid}@"


def _wait_until(condition: Callable[[], bool], patience: float) -> bool:
    deadline = time.monotonic() + patience
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True
