"""Brings norms and answers up to date with the ledger."""

from hookd.config.settings import Settings
from hookd.core.project import project_of
from hookd.pipeline.answers import Renderer
from hookd.pipeline.digest import VERSION
from hookd.pipeline.placing import note_folder
from hookd.pipeline.settling import settle, settle_scope
from hookd.pipeline.summary import rescore
from hookd.store.database import Store
from hookd.store.norms import global_norms
from hookd.store.projects import checkouts_of, known_projects, mark_stale

_SESSIONS_PER_COMMIT = 500


def refresh(store: Store, settings: Settings) -> int:
    """Work out the projects that are marked stale, and return how many there were.

    Answers are written before the commit, so a crash can only leave the work to be done again.
    """
    if store.value("SELECT 1 FROM stale_projects") is None:
        return 0
    with store.transaction():
        stale = store.column("DELETE FROM stale_projects RETURNING project")
        before = _given_everywhere(store)
        changed = [norm for project in stale for norm in settle(store, project)]
        touched = settle_scope(store, changed).union(stale)
        if _given_everywhere(store) != before:
            touched.update(known_projects(store))
        renderer = Renderer(store, settings.delivery)
        for project in touched:
            renderer.render(project)
    return len(stale)


def refresh_checkout(store: Store, settings: Settings, root: str, project: str) -> None:
    """Also takes in what the checkout's instruction files say now."""
    with store.transaction():
        note_folder(store, root, project)
        mark_stale(store, [project])
        refresh(store, settings)


def _given_everywhere(store: Store) -> set[tuple[object, ...]]:
    return {
        (norm.id, norm.level, norm.trigger, norm.action, norm.enforced, norm.tool_check)
        for norm in global_norms(store)
        if norm.live
    }


def maintain(store: Store, settings: Settings) -> int:
    """Catch up with what no event reports: settings, upgrades, remotes and instruction files."""
    work = 0
    if _differs(store, "scored_with", repr(settings.friction)):
        work += _rescore_all(store, settings)
    if _differs(store, "settled_with", VERSION):
        with store.transaction():
            mark_stale(store, known_projects(store))
            store.put("facts", {"name": "settled_with", "value": VERSION})
    for project in known_projects(store):
        for checkout in checkouts_of(store, project):
            note_folder(store, checkout, project_of(checkout))
    refresh(store, settings)
    for project in known_projects(store):
        with store.transaction():
            work += Renderer(store, settings.delivery).render(project)
    return work


def _differs(store: Store, fact: str, value: str) -> bool:
    return bool(store.value("SELECT value FROM facts WHERE name = ?", fact) != value)


def _rescore_all(store: Store, settings: Settings) -> int:
    sessions = store.column("SELECT id FROM sessions")
    for start in range(0, len(sessions), _SESSIONS_PER_COMMIT):
        with store.transaction():
            for session in sessions[start : start + _SESSIONS_PER_COMMIT]:
                rescore(store, session, settings.friction)
    store.put("facts", {"name": "scored_with", "value": repr(settings.friction)})
    return len(sessions)
