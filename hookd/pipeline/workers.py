"""Digests transcripts on several cores. It forks, so the caller must have no threads yet."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from hookd.core.errors import HookdError
from hookd.pipeline.digest import Digest, Job, digest

_BYTES_PER_TASK = 6_000_000


def digest_in_parallel(
    jobs: Sequence[Job], sizes: Mapping[str, int], workers: int
) -> Iterator[Digest]:
    # Largest first, so that no core is left alone with a big file at the end.
    tasks: list[list[Job]] = []
    room = 0
    for job in sorted(jobs, key=lambda job: -sizes[job.path]):
        if room <= 0:
            tasks.append([])
            room = _BYTES_PER_TASK
        tasks[-1].append(job)
        room -= sizes[job.path]
    context = multiprocessing.get_context("fork")
    pool = ProcessPoolExecutor(min(workers, len(tasks)), context, initializer=_follow_parent)
    try:
        for digests in pool.map(_digest_all, tasks):
            yield from digests
    except BrokenProcessPool:
        raise HookdError(
            "A process that was reading transcripts was killed.",
            "Run `hookd scan` again. It goes on from where it stopped.",
        ) from None
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _digest_all(jobs: list[Job]) -> list[Digest]:
    return [digest(job) for job in jobs]


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by kill -9."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()
