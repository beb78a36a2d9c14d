"""Projects: the folders that they were seen in, and which need working out again."""

import os
from collections.abc import Iterable

from hookd.store.database import Store

GLOBAL = ""


def mark_stale(store: Store, projects: Iterable[str]) -> None:
    """Call this in the transaction that changes what a project's norms or answers rest on."""
    store.execute_many(
        "INSERT OR IGNORE INTO stale_projects VALUES (?)", [(name,) for name in projects]
    )


def known_projects(store: Store) -> list[str]:
    return store.column(
        "SELECT project FROM folders UNION SELECT project FROM anchors"
        " UNION SELECT project FROM norms UNION SELECT ''"
    )


def remember_folder(store: Store, folder: str, project: str) -> None:
    store.put("folders", {"path": folder, "project": project})


def checkouts_of(store: Store, project: str) -> list[str]:
    """The top folders of a project that still exist, shortest path first."""
    folders = store.column(
        "SELECT path FROM folders WHERE project = ? ORDER BY length(path), path", project
    )
    return [folder for folder in folders if os.path.isdir(folder)]
