"""`hookd scan`: read past transcripts."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from hookd.cli.context import current_settings, json_option, open_store
from hookd.cli.norms import print_norms
from hookd.cli.output import Styled, about_file, plural, print_json, say, warn
from hookd.core.actor import actor
from hookd.core.errors import HookdError
from hookd.core.files import names_in
from hookd.harnesses.locations import transcript_roots
from hookd.pipeline import scan as scanning
from hookd.store.database import Store
from hookd.store.norms import all_norms, waiting

_MOST_WORKERS = 8
_ALLOCATIONS_PER_COLLECTION = 50_000
_NORMS_SHOWN = 10
_PROBLEMS_SHOWN = 10


@click.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path())
@click.option(
    "--jobs", type=click.IntRange(1, 64), help="Processes to read with.  [default: cores]"
)
@json_option
def scan(paths: tuple[str, ...], jobs: int | None, as_json: bool) -> None:
    """Read past transcripts: every harness's, or those in the given files and folders.

    Example: hookd scan
    """
    for path in paths:
        if not os.path.exists(path):
            raise HookdError(f"{path} does not exist.")
    # What is loaded by now stays, so the collector need not visit it, here or in a forked worker.
    gc.freeze()
    gc.set_threshold(_ALLOCATIONS_PER_COLLECTION)
    store, settings = open_store(), current_settings()
    is_first = store.value("SELECT 1 FROM facts WHERE name = 'review_offered'") is None
    if names_in(store.home.waiting_events):
        from hookd.pipeline.ingest import drain

        drain(store, settings)
    with _progress_bar() as progress:
        workers = jobs or min(os.cpu_count() or 1, _MOST_WORKERS)
        roots = paths or transcript_roots()
        tally = scanning.scan(store, settings, roots, workers=workers, progress=progress)
    named = set(map(os.path.abspath, paths))
    problems = tally.set_aside | {p: why for p, why in tally.foreign.items() if p in named}
    if as_json:
        print_json({"found": tally.found, "read": tally.read, "set_aside": problems})
    else:
        _report(store, tally, problems)
    if named & problems.keys():
        raise SystemExit(1)
    if is_first and not as_json and sys.stdin.isatty() and sys.stdout.isatty():
        _offer_review(store)


@contextmanager
def _progress_bar() -> Iterator[Callable[[int, int], None]]:
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return

    from rich.console import Console
    from rich.progress import Progress

    # No refresh thread, since the scan forks.
    with Progress(console=Console(stderr=True), auto_refresh=False, transient=True) as bar:
        task = bar.add_task("Reading transcripts", total=None)
        bar.refresh()
        yield lambda done, total: bar.update(task, completed=done, total=total, refresh=True)


def _report(store: Store, tally: scanning.Tally, problems: dict[str, str]) -> None:
    for path, reason in list(problems.items())[:_PROBLEMS_SHOWN]:
        warn(f"Set aside: {about_file(path, reason)}")
    if not tally.found:
        say("Found no transcripts. Name a folder that has some: hookd scan PATH")
        return
    unchanged = tally.found - tally.read - len(tally.set_aside) - len(tally.foreign)
    extras = {"unchanged": unchanged, "set aside": len(problems)}
    notes = "".join(f", {count:,} {name}" for name, count in extras.items() if count > 0)
    say(f"Read {plural(tally.read, 'transcript')}{notes}.")
    sessions, projects, corrections, rough = store.rows(
        "SELECT count(*), count(DISTINCT project), total(corrections), total(high_friction)"
        " FROM sessions"
    )[0]
    say(
        f"hookd knows {plural(sessions, 'session')} in {plural(projects, 'project')}, with"
        f" {plural(int(corrections), 'correction')}; {int(rough):,} had high friction."
    )
    norms = all_norms(store)
    live, candidates = [norm for norm in norms if norm.live], waiting(norms)
    say(f"It has {plural(len(live), 'live norm')} and {plural(len(candidates), 'candidate')}.")
    if best := [*live, *candidates][:_NORMS_SHOWN]:
        say()
        print_norms(store, best, with_project=True)
    if candidates:
        say(Styled("\nDecide on the candidates with `hookd norms review --all`.", "dim"))


def _offer_review(store: Store) -> None:
    norms = all_norms(store)
    if waiting(norms) and actor() == "person":
        from hookd.cli.review import review_all

        store.put("facts", {"name": "review_offered", "value": "yes"})
        if click.confirm("Review them now?", default=True):
            review_all(store, norms)
