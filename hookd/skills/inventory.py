"""The skills that the three harnesses can load."""

import glob
import os
from collections.abc import Iterator
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.harnesses.locations import harness_home
from hookd.skills.places import harnesses_loading, roots_seen_from
from hookd.skills.revision import MAIN


class Skill(NamedTuple):
    name: str
    """As a harness calls it: a plugin's skill is `plugin:name`."""
    folder: str
    """Absolute, with links resolved."""
    harnesses: tuple[str, ...]


def installed_skills(cwd: str) -> list[Skill]:
    """Those of the project at `cwd` first, then the user's, then plugins' and built-in ones."""
    found: dict[str, Skill] = {}
    for prefix, root, harnesses in _roots(cwd):
        for name in sorted(glob.glob(f"*/{MAIN}", root_dir=root)):
            name = os.path.dirname(name)
            folder = os.path.realpath(f"{root}/{name}")
            skill = found.get(folder, Skill(prefix + name, folder, ()))
            found[folder] = skill._replace(harnesses=tuple(sorted({*skill.harnesses, *harnesses})))
    return list(found.values())


def _roots(cwd: str) -> Iterator[tuple[str, str, tuple[str, ...]]]:
    for root, harnesses in roots_seen_from(cwd).items():
        yield "", root, harnesses
    for harness in ("claude", "codex"):
        # The layout is MARKETPLACE/PLUGIN/VERSION, and old versions linger after an update.
        for plugin in sorted(harness_home(harness).glob("plugins/cache/*/*")):
            if versions := list(plugin.glob("*/skills")):
                current = max(versions, key=lambda each: _currency(str(each)))
                yield f"{plugin.name}:", str(current), (harness,)
    for extension in sorted(harness_home("gemini").glob("extensions/*/skills")):
        yield "", str(extension), ("gemini",)
    yield "", str(harness_home("codex") / "skills/.system"), ("codex",)


def _currency(root: str) -> tuple[bool, float]:
    version = os.path.dirname(root)
    return not os.path.exists(f"{version}/.orphaned_at"), os.stat(version).st_ctime


def find_skill(wanted: str, cwd: str = ".", *, must_exist: bool = True) -> Skill:
    """A skill by its folder, its SKILL.md or its name."""
    path = os.path.join(cwd, os.path.expanduser(wanted))
    if os.path.basename(path) == MAIN:
        path = os.path.dirname(path)
    exists = os.path.isfile(f"{path}/{MAIN}")
    installed = installed_skills(cwd)
    if not exists and "/" not in wanted:
        named = [skill for skill in installed if skill.name == wanted] or [
            skill for skill in installed if skill.name.endswith(f":{wanted}")
        ]
        if len(named) > 1:
            folders = ", ".join(skill.folder for skill in named)
            raise HookdError(
                f"More than one skill is called {wanted}: {folders}.", "Give a folder."
            )
        if named:
            return named[0]
    if not wanted or (must_exist and not exists):
        raise HookdError(
            f"No skill is called '{wanted}', and no such folder has a {MAIN}.",
            "`hookd skills` lists them.",
        )
    folder = os.path.realpath(path)
    elsewhere = Skill(os.path.basename(folder), folder, tuple(sorted(harnesses_loading(folder))))
    return next((skill for skill in installed if skill.folder == folder), elsewhere)
