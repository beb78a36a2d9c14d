"""Which project a session belongs to, also once its folder is gone or has gained a remote."""

import os

from hookd.core.project import project_of, root_of
from hookd.harnesses.gemini.folders import hash_of
from hookd.harnesses.session import Session
from hookd.hook.switches import exclusions, is_excluded
from hookd.store.database import Store
from hookd.store.projects import mark_stale, move_project, remember_folder


def place(store: Store, session: Session, transcript: str) -> str:
    known: str | None = store.value(
        "SELECT project FROM sessions WHERE id = ?1 AND mode != 'subagent' AND cwd != ''"
        " UNION ALL SELECT project FROM visits WHERE session = ?1",
        session.session_id,
    )
    if known:
        return known
    if not os.path.isabs(session.cwd):
        return _place_by_shelf(store, os.path.dirname(transcript).partition("/chats")[0])
    project = project_of(session.cwd, session.remote)
    if os.path.isdir(session.cwd):
        note_folder(store, root_of(session.cwd), project)
        return project
    remembered: str | None = store.value(
        "SELECT project FROM folders WHERE project != path"
        " AND substr(?1 || '/', 1, length(path) + 1) = path || '/' ORDER BY length(path) DESC",
        session.cwd,
    )
    return project if session.remote else remembered or project


def _place_by_shelf(store: Store, shelf: str) -> str:
    """Older Gemini CLI records no folder, but shelves transcripts under the folder's hash."""
    for root, project in store.rows("SELECT path, project FROM folders"):
        if shelf.endswith(hash_of(root)):
            return str(project)
    return f"unknown:{shelf}"


def note_folder(store: Store, root: str, project: str) -> None:
    """Remember a checkout. A project that was named by its folder moves to its new remote."""
    before = store.value("SELECT project FROM folders WHERE path = ?", root)
    if before == project or is_excluded(exclusions(store.home), project, root):
        return
    with store.transaction():
        if before == root:
            move_project(store, before, project)
        shelved = "SELECT DISTINCT project FROM sessions WHERE project GLOB ?"
        for unknown in store.column(shelved, f"unknown:*{hash_of(root)}"):
            move_project(store, unknown, project)
        remember_folder(store, root, project)
        mark_stale(store, [project])
