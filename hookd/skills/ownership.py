"""Whose a skill is. Only the database says so: not its frontmatter, and not git."""

import os

from hookd.core.errors import HookdError
from hookd.skills.places import managed_by
from hookd.skills.revision import MAIN, read_files, revision_of
from hookd.store import audit
from hookd.store.database import Store

NAMESPACE = "hookd-"


def owner_of(store: Store, folder: str, revision: str | None) -> str:
    """`user`, `hookd`, `plugin` or `built-in`."""
    if managed := managed_by(folder):
        return managed
    registered = store.value("SELECT revision FROM owned_skills WHERE folder = ?", folder)
    return "hookd" if revision and registered == revision else "user"


def require_writable(folder: str) -> None:
    if owner := managed_by(folder):
        raise HookdError(
            f"{folder} belongs to a {owner} skill, and hookd never writes those.",
            "Add to it from outside with `hookd skills wrap`.",
        )


def register(store: Store, folder: str) -> None:
    """Hand a skill over to hookd, as it stands."""
    require_writable(folder)
    if not os.path.basename(folder).startswith(NAMESPACE):
        raise HookdError(
            f"Only a skill whose name starts with '{NAMESPACE}' can be hookd's.",
            "Rename its folder and its `name` first.",
        )
    files = read_files(folder)
    if MAIN not in files:
        raise HookdError(f"{folder} has no {MAIN}.")
    with store.decision():
        store.put("owned_skills", {"folder": folder, "revision": revision_of(files)})
        audit.record(store, "registered", skill=folder)


def unregister(store: Store, folder: str) -> None:
    with store.decision():
        if store.execute("DELETE FROM owned_skills WHERE folder = ?", folder):
            audit.record(store, "unregistered", skill=folder)
