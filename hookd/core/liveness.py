"""Whether the daemon is alive and well, cheaply enough for a hook to ask.

The daemon holds a lock on one small file, and rewrites its pulse there every few seconds. The lock
dies with it, so a death is seen at once, and a hang by a pulse that has gone stale.
"""

import fcntl
import os
import time

from hookd.core.files import open_private
from hookd.core.home import Home
from hookd.core.times import span

RUNNING, STOPPED, STARTING = "running", "stopped", "starting"
SILENCE_ALLOWED = 120.0

# A pulse is overwritten in place at one size, which a full disk still allows.
_PULSE_BYTES = 512
_KEPT_VARIABLES = (
    *("HOME", "PATH", "USER", "LOGNAME", "TMPDIR", "TZ", "LANG", "LC_ALL", "LC_CTYPE"),
    *("HOOKD_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"),
    *("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"),
)


def awake_stamp() -> str:
    """This moment, on a clock that nobody sets and that stands still while the machine sleeps."""
    return f"{_boot()}:{time.monotonic():.3f}"


def awake_since(stamp: str) -> float:
    """Seconds awake since a stamp. After a reboot, those since the boot."""
    boot, _, then = stamp.partition(":")
    now = time.monotonic()
    elapsed = now - float(then)
    # macOS names no boot, so there a reboot shows only by the clock having started again.
    return max(elapsed, 0.0) if boot == _boot() and elapsed > -1 else now


def _boot() -> str:
    try:
        with open("/proc/sys/kernel/random/boot_id", "rb", buffering=0) as file:
            return file.read(8).decode()
    except OSError:
        return ""


def pulse_path(home: Home) -> str:
    return f"{home.state}/daemon.pulse"


def write_pulse(
    descriptor: int, state: str, allowance: float, problem: str = "", process: str = "-"
) -> None:
    """`allowance` is how many waking seconds may pass before this pulse counts as stale."""
    line = " ".join([state, process, awake_stamp(), f"{allowance:.0f}", *problem.split()])
    os.pwrite(descriptor, line.encode(errors="replace")[:_PULSE_BYTES].ljust(_PULSE_BYTES), 0)


class Pulse:
    """What the daemon last said of itself. `state` is empty if none ever started."""

    def __init__(self, home: Home) -> None:
        self.state = self.process = self.problem = ""
        self.is_held = False
        self.age = self.allowance = 0.0
        try:
            with open(pulse_path(home), "rb", buffering=0) as file:
                # The lock first: a daemon that stops cleanly says so before it lets go.
                self.is_held = is_locked(file.fileno())
                line = file.read(_PULSE_BYTES).decode(errors="ignore")
            state, process, stamp, allowance, problem = f"{line} ".split(" ", 4)
            self.age, self.allowance = awake_since(stamp), float(allowance)
        except (FileNotFoundError, ValueError):
            return
        self.state, self.process, self.problem = state, process, problem.strip()

    def fault(self) -> str:
        """What is wrong with the daemon's process itself, if anything."""
        if self.state == RUNNING and not self.is_held:
            return "The daemon died without stopping cleanly."
        if self.age <= self.allowance:
            return ""
        if self.is_held:
            return f"The daemon is hung: it has shown no sign of life for {span(self.age)}."
        if self.state == STARTING:
            return "The daemon never came up."
        return f"The daemon has been stopped for {span(self.age)}."


def is_locked(descriptor: int) -> bool:
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    return False


def daemon_running(home: Home) -> bool:
    return Pulse(home).is_held


def trouble(home: Home) -> str:
    """One line for the person when hookd is unhealthy, and otherwise nothing."""
    pulse = Pulse(home)
    problem = pulse.fault() or pulse.problem
    if not problem or os.path.exists(home.paused):
        return ""
    return f"hookd is unhealthy. {problem} See: hookd health"


def expect_daemon(home: Home, allowance: float, problem: str = "") -> bool:
    """Have hooks warn unless a daemon comes up in time. Returns False if one just has."""
    with open(open_private(pulse_path(home), os.O_RDWR), "wb") as file:
        if is_locked(file.fileno()):
            return False
        write_pulse(file.fileno(), STARTING, allowance, problem)
    return True


def launch_daemon(home: Home, command: str) -> None:
    """Unless a daemon runs, start one that shares nothing with the hook or its agent."""
    pulse = Pulse(home)
    if pulse.is_held:
        return
    # A death stays on record until a daemon really runs again.
    if pulse.state in ("", STOPPED) and not expect_daemon(home, SILENCE_ALLOWED, pulse.problem):
        return
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        os.setsid()
        if not os.fork():
            _become_daemon(command)
    finally:
        os._exit(0)


def _become_daemon(command: str) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in range(3):
        os.dup2(nowhere, stream)
    # A harness waits for as long as anything holds one of its pipes.
    os.closerange(3, max(map(int, os.listdir("/dev/fd"))) + 1)
    environment = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    os.execvpe(command, [command, "daemon"], environment)
