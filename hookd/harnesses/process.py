"""One bounded run of an outside program, which leaves no process behind."""

import os
import select
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from hookd.core.errors import HookdError

MAX_OUTPUT_BYTES = 16_000_000
_SUPERVISOR = str(Path(__file__).with_name("supervisor.py"))
_POLL_SECONDS = 0.1


class Finished(NamedTuple):
    status: int
    stdout: str
    stderr: str


def run_process(
    command: Sequence[str],
    *,
    stdin: str,
    cwd: Path,
    env: Mapping[str, str],
    timeout: float,
    stop: threading.Event | None = None,
) -> Finished:
    """Raises HookdError when the time or the output passes its limit, or `stop` is set."""
    ours, theirs = socket.socketpair()
    # With files in place of pipes, a child that never reads or never closes cannot block us.
    with (
        ours,
        theirs,
        tempfile.TemporaryFile() as source,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        source.write(stdin.encode(errors="replace"))
        source.seek(0)
        process = subprocess.Popen(
            [sys.executable, "-IS", _SUPERVISOR, str(theirs.fileno()), *command],
            stdin=source,
            stdout=out,
            stderr=err,
            cwd=cwd,
            env=env,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
        try:
            theirs.close()
            _watch(ours, (out.fileno(), err.fileno()), timeout, stop)
        finally:
            ours.close()
            process.wait()
        out.seek(0)
        err.seek(0)
        stdout, stderr = (file.read().decode("utf-8-sig", "replace") for file in (out, err))
        return Finished(process.returncode, stdout, stderr)


def _watch(
    lifeline: socket.socket, outputs: Sequence[int], timeout: float, stop: threading.Event | None
) -> None:
    deadline = time.monotonic() + timeout
    while True:
        ended = select.select([lifeline], [], [], _POLL_SECONDS)[0]
        if sum(os.fstat(output).st_size for output in outputs) > MAX_OUTPUT_BYTES:
            raise HookdError(f"it printed more than the limit of {MAX_OUTPUT_BYTES:,} bytes")
        if ended:
            return
        if stop and stop.is_set():
            raise HookdError("it was stopped")
        if time.monotonic() >= deadline:
            raise HookdError(f"it did not finish within {timeout:g} s")
