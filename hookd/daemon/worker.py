"""Runs a pass's work in a process of its own.

There it can be ended when it hangs, never competes with ingest for the interpreter, and gives all
its memory back.
"""

import json
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from hookd.config.settings import Settings
from hookd.core.errors import HookdError
from hookd.core.times import span
from hookd.daemon.passes import WORK
from hookd.health.heartbeat import describe
from hookd.store.backup import DamageError
from hookd.store.database import Store
from hookd.store.recovery import suggests_damage

PYTHON = (sys.executable, "-I" if sys.flags.isolated else "-P", "-X", "utf8")
"""Starts an interpreter that finds the same hookd as this one did."""

_TIME_TO_CLEAN_UP = 3.0
_POLL = 0.1
_NICENESS = 5


def migrate_aside() -> None:
    """Migrating loads libraries that the daemon would hold for good. Errors show again later."""
    code = (
        "from hookd.core.home import Home; from hookd.store.database import Store;"
        "Store(Home.from_environment()).connection.close()"
    )
    subprocess.run([*PYTHON, "-c", code], stdin=subprocess.DEVNULL, capture_output=True)


class Workers:
    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._evictions = 0

    def stop(self) -> None:
        self._stopping.set()

    def evict(self) -> None:
        """End those that run now, in case one of them hangs on to the write lock."""
        self._evictions += 1

    def run(self, name: str, time_limit: float, store: Store, settings: Settings) -> int:
        with subprocess.Popen(
            [*PYTHON, "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            bufsize=0,
        ) as process:
            assert process.stdin and process.stdout
            try:
                with suppress(BrokenPipeError):
                    process.stdin.write(pickle.dumps((name, store.home, settings)))
                self._wait(process, time_limit)
            finally:
                _end(process)
            os.set_blocking(process.stdout.fileno(), False)
            return self._result(process.stdout.read(), process.returncode)

    def _wait(self, process: "subprocess.Popen[bytes]", time_limit: float) -> None:
        deadline, evictions = time.monotonic() + time_limit, self._evictions
        while process.poll() is None:
            if self._stopping.wait(_POLL):
                raise KeyboardInterrupt
            if time.monotonic() > deadline:
                raise HookdError(
                    f"It was hung, and was ended after {span(time_limit)}.",
                    "If it only needs longer, raise daemon.pass_limit_minutes.",
                )
            if self._evictions != evictions:
                raise HookdError("It was ended because ingest could not get the write lock.")

    def _result(self, output: bytes | None, status: int) -> int:
        if not output:
            # A service manager signals the daemon and its workers all at once.
            if self._stopping.wait(_POLL):
                raise KeyboardInterrupt
            ending = f"was killed by signal {-status}" if status < 0 else f"exited with {status}"
            raise HookdError(f"Its process {ending}.", "`hookd daemon --once` may show why.")
        report = json.loads(output)
        if "damage" in report:
            raise DamageError(report["damage"])
        if "error" in report:
            raise HookdError(report["error"])
        return int(report["amount"])


def _end(process: "subprocess.Popen[bytes]") -> None:
    """The worker and all that it started."""
    for number in (signal.SIGTERM, signal.SIGKILL):
        # macOS refuses to signal a group of which only zombies are left.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, number)
        with suppress(subprocess.TimeoutExpired):
            process.wait(_TIME_TO_CLEAN_UP)


def _die_with_the_daemon() -> None:
    os.read(0, 1)
    os.killpg(0, signal.SIGTERM)
    time.sleep(_TIME_TO_CLEAN_UP)
    os.killpg(0, signal.SIGKILL)


def _main() -> None:
    name, home, settings = pickle.load(sys.stdin.buffer)
    answer = os.dup(1)
    os.dup2(2, 1)
    os.nice(_NICENESS)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    threading.Thread(target=_die_with_the_daemon, daemon=True).start()
    report: dict[str, object]
    try:
        with Store(home) as store:
            report = {"amount": WORK[name](store, settings)}
    except Exception as error:
        report = {"damage" if suggests_damage(error) else "error": describe(error)}
    os.write(answer, json.dumps(report).encode())


if __name__ == "__main__":
    _main()
