"""Where harnesses look for skills, and how a skill is found again from another checkout."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from hookd.core.project import checkout_of, project_of
from hookd.harnesses.locations import harness_home

PROJECT_ROOTS = {
    ".claude/skills": ("claude",),
    ".agents/skills": ("codex", "gemini"),
    ".codex/skills": ("codex",),
    ".gemini/skills": ("gemini",),
}
# By harness, and by path inside its home: what the harness installs and overwrites itself.
_MANAGED = {
    ("claude", "plugins"): "plugin",
    ("codex", "plugins"): "plugin",
    ("codex", ".tmp"): "plugin",
    ("codex", "skills/.system"): "built-in",
    ("gemini", "extensions"): "plugin",
}
_MANAGED_ANYWHERE = {
    "/node_modules/": "plugin",
    "/etc/codex/": "built-in",
    "/etc/claude-code/": "built-in",
    "/Application Support/ClaudeCode/": "built-in",
    "/bundled-skills/": "built-in",
}


class Place(NamedTuple):
    """The same for a skill in every worktree and clone of its project."""

    project: str
    path: str
    """Relative to the checkout. Outside any, it is absolute and the project is empty."""


def place_of(folder: str) -> Place:
    folder = os.path.realpath(folder)
    checkout = checkout_of(folder)
    if checkout is None:
        return Place("", folder)
    return Place(project_of(checkout), os.path.relpath(folder, checkout))


def folder_at(place: Place, checkouts: Sequence[str]) -> str | None:
    """The skill's folder, which need not exist, in the first of the checkouts that still does."""
    if not place.project:
        return place.path
    ours = (c for c in checkouts if os.path.exists(f"{c}/.git") and project_of(c) == place.project)
    # A project gets another name when it gets a remote, so the first checkout may still do.
    checkout = next(ours, checkouts[0])
    return os.path.normpath(f"{checkout}/{place.path}") if os.path.isdir(checkout) else None


def main_checkout_of(checkout: str) -> str:
    """The checkout that a worktree was made from, which is likely to outlast it."""
    if not os.path.isfile(f"{checkout}/.git"):
        return checkout
    with open(f"{checkout}/.git", "rb") as file:
        pointer = os.fsdecode(file.readline()).strip().removeprefix("gitdir: ")
    return os.path.realpath(os.path.join(checkout, pointer.partition("/.git/worktrees/")[0]))


def user_roots() -> dict[str, tuple[str, ...]]:
    """The folders of skills that load in every project, and the harnesses that load them."""
    roots: dict[str, tuple[str, ...]] = {
        str(harness_home(name) / "skills"): (name,) for name in ("claude", "codex", "gemini")
    }
    return roots | {os.path.expanduser("~/.agents/skills"): PROJECT_ROOTS[".agents/skills"]}


def is_user_level(folder: str) -> bool:
    name = os.path.basename(folder)
    return any(os.path.realpath(f"{root}/{name}") == folder for root in user_roots())


def roots_seen_from(cwd: str) -> dict[str, tuple[str, ...]]:
    """Every folder of skills that a session in `cwd` loads, the nearest first."""
    folders = [os.path.realpath(cwd)]
    top = checkout_of(folders[0]) or folders[0]
    while folders[-1] != top:
        folders.append(os.path.dirname(folders[-1]))
    return {
        os.path.join(folder, root): harnesses
        for folder in folders
        for root, harnesses in PROJECT_ROOTS.items()
    } | user_roots()


def harnesses_loading(folder: str) -> set[str]:
    """The harnesses that find a skill in this folder, directly or through a link of its name."""
    parent, name = os.path.split(folder)
    return {
        harness
        for root, harnesses in roots_seen_from(os.path.dirname(os.path.dirname(parent))).items()
        if os.path.realpath(f"{root}/{name}") == os.path.realpath(folder)
        for harness in harnesses
    }


def managed_by(folder: str) -> str | None:
    """`plugin` or `built-in` for a folder that hookd must never write."""
    marks = dict(_MANAGED_ANYWHERE)
    for (harness, inside), owner in _MANAGED.items():
        marks[f"/.{harness}/{inside}/"] = owner
        marks[f"{os.path.realpath(harness_home(harness) / inside)}/"] = owner
    real = f"{os.path.realpath(folder)}/".casefold()
    return next((owner for mark, owner in marks.items() if mark.casefold() in real), None)
