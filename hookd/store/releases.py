"""Each time that hookd changed a skill's files."""

import json
import sqlite3
from typing import NamedTuple

from hookd.store.database import Store


class Release(NamedTuple):
    """A row of the releases table, which says what each field holds."""

    proposal: str
    kind: str
    folder: str
    old_revision: str
    old_since: float
    new_revision: str
    made_folders: list[str]
    staging: str
    actor: str
    at: float


def _release(row: sqlite3.Row) -> Release:
    release = Release._make(row[name] for name in Release._fields)
    return release._replace(made_folders=json.loads(row["made_folders"]))


def begin(store: Store, release: Release) -> None:
    """Reaches the disk before it returns, so that no power cut leaves files without a record."""
    row = release._asdict() | {"made_folders": json.dumps(release.made_folders), "done": 0}
    usual = store.value("PRAGMA synchronous")
    store.rows("PRAGMA synchronous = FULL")
    try:
        with store.decision():
            store.put("releases", row)
    finally:
        store.rows(f"PRAGMA synchronous = {usual}")


def end(store: Store, release: Release, *, happened: bool) -> None:
    action = "UPDATE releases SET done = 1" if happened else "DELETE FROM releases"
    store.execute(f"{action} WHERE staging = ?", release.staging)


def unsettled(store: Store) -> list[Release]:
    return [_release(row) for row in store.rows("SELECT * FROM releases WHERE NOT done")]


def releases_at(store: Store, folder: str, project: str, path: str) -> list[Release]:
    """Of one skill in any checkout of its project, oldest first."""
    rows = store.rows(
        "SELECT releases.* FROM releases JOIN proposals ON proposals.id = proposal"
        " WHERE done AND (folder = ? OR project = ? AND path = ?) ORDER BY releases.id",
        *(folder, project, path),
    )
    return [_release(row) for row in rows]
