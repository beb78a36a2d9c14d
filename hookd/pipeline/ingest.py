"""Drains the spool. An event is deleted only once all that it led to is committed."""

import json
import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from hookd.config.settings import Settings
from hookd.config.validation import validate
from hookd.core.errors import HookdError
from hookd.core.files import names_in, remove
from hookd.core.times import MINUTE
from hookd.harnesses.locations import subagent_transcripts
from hookd.hook.switches import exclusions, is_excluded
from hookd.pipeline.digest import digest
from hookd.pipeline.keeping import Keeper, job_for, read_again
from hookd.pipeline.placing import note_folder
from hookd.pipeline.refresh import refresh
from hookd.store.database import Store
from hookd.store.deliveries import record_given, record_given_to_subagents
from hookd.store.projects import mark_stale

_BATCH = 200
_STRANDED_AFTER = MINUTE


@dataclass(frozen=True)
class _Event:
    moment: str
    session: str
    transcript: str
    project: str
    root: str
    at: float
    fresh: bool = True
    given: list[str] = field(default_factory=list)
    omitted: dict[str, list[str]] = field(default_factory=dict)
    offered: str = ""


def ingest(store: Store, settings: Settings) -> int:
    """Take in the oldest waiting events, and return how many."""
    _rescue_stranded(store)
    folder = store.home.waiting_events
    paths = [f"{folder}/{name}" for name in names_in(folder)[:_BATCH]]
    excluded = exclusions(store.home)
    events = [e for e in _events_in(paths) if not is_excluded(excluded, e.project, e.root)]
    if events:
        with store.transaction():
            for event in events:
                _record(store, event)
    for path, session in _transcripts(events).items():
        for found in (path, *subagent_transcripts(path)):
            result = digest(job_for(store, found, session if found == path else ""))
            with store.transaction():
                keeper = Keeper(store, settings)
                keeper.keep(result, announced=True)
                keeper.finish()
    refresh(store, settings)
    for path in paths:
        remove(path)
    return len(paths)


def drain(store: Store, settings: Settings) -> None:
    while ingest(store, settings) == _BATCH:
        pass


def _rescue_stranded(store: Store) -> None:
    """A hook that was killed before its rename leaves its event in the wrong folder."""
    home = store.home
    for name in names_in(home.unfinished_events):
        path = f"{home.unfinished_events}/{name}"
        try:
            if abs(store.now() - os.path.getmtime(path)) > _STRANDED_AFTER:
                os.makedirs(home.waiting_events, 0o700, exist_ok=True)
                os.replace(path, f"{home.waiting_events}/{name}")
        except FileNotFoundError:
            continue


def _events_in(paths: list[str]) -> Iterator[_Event]:
    for path in paths:
        try:
            with open(path, "rb") as file:
                # The round trip replaces half characters, which SQLite would refuse.
                text = json.dumps(json.load(file), ensure_ascii=False).encode(errors="replace")
            yield validate(_Event, json.loads(text), path)
        except (FileNotFoundError, ValueError, RecursionError, HookdError):
            # A power cut can leave an event empty. The sweep finds its transcript anyway.
            continue


def _transcripts(events: list[_Event]) -> dict[str, str]:
    return {event.transcript: event.session for event in events if event.transcript}


def _record(store: Store, event: _Event) -> None:
    if not event.session:
        return
    note_folder(store, event.root, event.project)
    store.execute(
        "INSERT INTO visits VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE"
        " SET at = excluded.at, closed = excluded.closed WHERE excluded.at >= at",
        *(event.session, event.project, event.at, event.moment == "end"),
    )
    mark_stale(store, [event.project])
    if event.moment == "subagent":
        record_given_to_subagents(store, event.session, event.given)
        return
    since = 0.0 if event.moment == "start" and event.fresh else event.at
    if record_given(store, event.session, event.project, event.given, event.at, since):
        read_again(
            store,
            "session = (SELECT id FROM sessions WHERE id = ? AND ended_at > ?)",
            *(event.session, since),
        )
    if any(event.omitted.values()):
        omitted = json.dumps(event.omitted)
        store.put("omissions", {"session": event.session, "at": event.at, "norms": omitted})
    if event.offered:
        store.execute(
            "INSERT OR IGNORE INTO reflections VALUES (?, 'offered', ?)", event.offered, event.at
        )
