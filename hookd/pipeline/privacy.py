"""Switching hookd off for a while or for a project, and erasing a project."""

import json
import math
import os

from hookd.config.settings import Settings
from hookd.core.files import remove, write_atomically
from hookd.core.home import Home
from hookd.hook.switches import exclusions
from hookd.pipeline.prune import detach_transcripts
from hookd.pipeline.refresh import refresh
from hookd.store.database import Store
from hookd.store.projects import mark_stale


def pause(home: Home) -> bool:
    """Returns False if hookd was paused already. The file's time says since when."""
    if os.path.exists(home.paused):
        return False
    write_atomically(home.paused, b"")
    return True


def resume(store: Store) -> bool:
    if not os.path.exists(store.home.paused):
        return False
    with store.decision():
        since = os.path.getmtime(store.home.paused)
        store.execute("INSERT INTO blackouts VALUES ('', ?, ?)", since, store.now())
    remove(store.home.paused)
    return True


def blackouts(store: Store) -> list[tuple[str, float, float]]:
    """The stretches of time that are never read: a project (or "" for all), since and until."""
    stretches = [tuple(row) for row in store.rows("SELECT project, since, until FROM blackouts")]
    if os.path.exists(store.home.paused):
        stretches.append(("", os.path.getmtime(store.home.paused), math.inf))
    return stretches


def set_excluded(store: Store, name: str, excluded: bool) -> bool:
    """Returns whether that is a change."""
    with store.transaction():
        before = set(exclusions(store.home))
        after = before | {name} if excluded else before - {name}
        write_atomically(store.home.exclusions, json.dumps({"excluded": sorted(after)}).encode())
        if not excluded:
            store.execute("DELETE FROM transcripts WHERE session IS NULL AND problem IS NULL")
    return after != before


def purge(store: Store, settings: Settings, project: str) -> None:
    """Erase all that was kept of a project. Its past is not read again."""
    from hookd.store import evals, proposals
    from hookd.store.backup import renew_backups

    with store.decision():
        evals.purge_project(store, project)
        proposals.purge_project(store, project)
        for session in store.column(
            "SELECT id FROM sessions WHERE project = ?1"
            " UNION SELECT session FROM visits WHERE project = ?1",
            project,
        ):
            store.execute(
                "DELETE FROM dismissals WHERE act_id IN (SELECT acts.id FROM transcripts"
                " JOIN acts ON transcript = transcripts.id WHERE session = ?)",
                session,
            )
            detach_transcripts(store, session)
            for table in ("omissions", "reflections"):
                store.execute(f"DELETE FROM {table} WHERE session = ?", session)
        for table in (
            *("sessions", "visits", "folders", "findings", "lessons", "anchors"),
            *("tombstones", "deliveries", "coverage", "blackouts"),
        ):
            store.execute(f"DELETE FROM {table} WHERE project = ?", project)
        store.execute("INSERT INTO blackouts VALUES (?, 0, ?)", project, store.now())
        mark_stale(store, [project])
        refresh(store, settings)
    remove(store.home.report)
    renew_backups(store)
    store.flush_log()
