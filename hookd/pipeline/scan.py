"""Reads transcripts that no event announced: the daemon's sweep, and `hookd scan`."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from hookd.config.settings import Settings
from hookd.core.files import stamp_of
from hookd.harnesses.locations import find_transcripts, transcript_roots
from hookd.pipeline.digest import VERSION, Digest, digest
from hookd.pipeline.keeping import Keeper, job_for
from hookd.pipeline.refresh import refresh
from hookd.store.database import Store

_SECONDS_PER_COMMIT = 0.2
_BYTES_WORTH_WORKERS = 8_000_000


@dataclass
class Tally:
    found: int = 0
    read: int = 0
    set_aside: dict[str, str] = field(default_factory=dict)
    foreign: dict[str, str] = field(default_factory=dict)


def sweep(store: Store, settings: Settings) -> int:
    """Read whatever changed, on one core: the person is working on the others."""
    if os.path.exists(store.home.paused):
        return 0
    outdated = store.column("SELECT path FROM transcripts WHERE version != ?", VERSION)
    tally = scan(store, settings, [*transcript_roots(), *outdated])
    return tally.read


def scan(
    store: Store,
    settings: Settings,
    paths: Iterable[str],
    *,
    workers: int = 1,
    progress: Callable[[int, int], None] = lambda _done, _total: None,
) -> Tally:
    """`progress` is told the bytes done and the bytes in all."""
    tally = Tally()
    sizes = _changed(store, paths, tally)
    total, done = sum(sizes.values()), 0
    jobs = [job_for(store, path) for path in sizes]
    if workers > 1 and len(jobs) > 1 and total > _BYTES_WORTH_WORKERS:
        from hookd.pipeline.workers import digest_in_parallel

        digests = digest_in_parallel(jobs, sizes, workers)
    else:
        digests = map(digest, jobs)
    for batch in _batches(digests):
        _keep(store, settings, batch, tally)
        done += sum(sizes[each.path] for each in batch)
        progress(done, total)
    unwatched = store.column("SELECT path FROM transcripts WHERE version = ''") if jobs else []
    for batch in _batches(digest(job_for(store, path)) for path in unwatched if path in sizes):
        _keep(store, settings, batch, Tally())
    refresh(store, settings)
    return tally


def _changed(store: Store, paths: Iterable[str], tally: Tally) -> dict[str, int]:
    """The size of each file that is not as it was when last read."""
    stamps: dict[str, str] = dict(
        store.connection.execute("SELECT path, stamp FROM transcripts WHERE version = ?", [VERSION])
    )
    sizes = {}
    for path, status in find_transcripts(paths):
        if not path.isprintable() and path.encode(errors="replace").decode() != path:
            tally.set_aside[path] = "Its name is not UTF-8."
            continue
        tally.found += 1
        if stamps.get(path) != stamp_of(path, status):
            sizes[path] = status.st_size
    return sizes


def _batches(digests: Iterable[Digest]) -> Iterator[list[Digest]]:
    batch, started = [], time.monotonic()
    for each in digests:
        batch.append(each)
        if time.monotonic() - started > _SECONDS_PER_COMMIT:
            yield batch
            batch, started = [], time.monotonic()
    if batch:
        yield batch


def _keep(store: Store, settings: Settings, batch: Sequence[Digest], tally: Tally) -> None:
    with store.transaction():
        keeper = Keeper(store, settings)
        for each in batch:
            keeper.keep(each)
            if each.header:
                tally.read += 1
            else:
                (tally.foreign if each.is_foreign else tally.set_aside)[each.path] = each.problem
        keeper.finish()
