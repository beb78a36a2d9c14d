"""Runs one program and ends everything that it started, even if hookd itself is killed.

This is a script: `python supervisor.py LIFELINE PROGRAM [ARGUMENT...]`. LIFELINE is a descriptor
whose other end hookd holds. When that end closes, for whatever reason, the program is stopped.
"""

import _thread
import contextlib
import os
import signal
import sys
import time

_PR_SET_CHILD_SUBREAPER = 36
_GRACE_SECONDS = 2
_NOT_STARTED = 127


def _signal_group(group: int, number: int) -> None:
    with contextlib.suppress(ProcessLookupError, PermissionError):
        os.killpg(group, number)


def _stop_when_cut(lifeline: int, group: int) -> None:
    os.read(lifeline, 1)
    _signal_group(group, signal.SIGTERM)
    time.sleep(_GRACE_SECONDS)
    _signal_group(group, signal.SIGKILL)


def _adopt_orphans() -> None:
    """Harnesses detach their shells, which a signal to the process group would miss."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def _end_orphans() -> None:
    # Where nothing is adopted, the first wait finds no child and ends the loop.
    with contextlib.suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0]:
                continue
            for name in filter(str.isdigit, os.listdir("/proc")):
                with contextlib.suppress(OSError):
                    # This wait fails for any process that is not a child of ours.
                    if not os.waitpid(int(name), os.WNOHANG)[0]:
                        os.kill(int(name), signal.SIGKILL)
            time.sleep(0.005)


def supervise(lifeline: int, command: list[str]) -> int:
    os.set_inheritable(lifeline, False)
    _adopt_orphans()
    try:
        child = os.posix_spawnp(
            command[0], command, os.environ, setpgroup=0, setsigdef=[signal.SIGPIPE]
        )
    except OSError as error:
        print(f"{command[0]}: {error.strerror}", file=sys.stderr)
        return _NOT_STARTED
    _thread.start_new_thread(_stop_when_cut, (lifeline, child))
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    _signal_group(child, signal.SIGKILL)
    _end_orphans()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    os._exit(supervise(int(sys.argv[1]), sys.argv[2:]))
