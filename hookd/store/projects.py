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


def projects_below(store: Store, folder: str) -> list[str]:
    return store.column(
        "SELECT project FROM folders WHERE instr(path, ?1) = 1"
        " UNION SELECT project FROM sessions WHERE instr(cwd, ?1) = 1",
        folder.rstrip("/") + "/",
    )


def tables_by_project(store: Store) -> list[str]:
    """Every table with a `project` column, but the audit log, which is never rewritten."""
    return store.column(
        "SELECT m.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c"
        " WHERE m.type = 'table' AND c.name = 'project' AND m.name != 'audit'"
    )


def move_project(store: Store, old: str, new: str) -> None:
    with store.decision():
        store.execute(
            "UPDATE session_summaries SET document = json_set(document, '$.project', ?)"
            " WHERE session IN (SELECT id FROM sessions WHERE project = ?)",
            *(new, old),
        )
        for table in tables_by_project(store):
            store.execute(f"UPDATE OR REPLACE {table} SET project = ? WHERE project = ?", new, old)
        mark_stale(store, [old, new])
