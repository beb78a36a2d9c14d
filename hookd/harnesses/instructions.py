"""The instruction files that each harness loads by itself."""

import os
import re
from pathlib import Path
from typing import NamedTuple

from hookd.core.files import stamp_of
from hookd.harnesses.locations import harness_home

# Groups of names. A harness loads the first group of which any file exists.
_IN_CHECKOUT: dict[str, list[tuple[str, ...]]] = {
    "claude": [("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), ("AGENTS.md",)],
    "codex": [("AGENTS.override.md",), ("AGENTS.md",)],
    "gemini": [("GEMINI.md",)],
}
_IN_HOME: dict[str, list[tuple[str, ...]]] = {
    "claude": [("CLAUDE.md",)],
    "codex": [("AGENTS.override.md",), ("AGENTS.md",)],
    "gemini": [("GEMINI.md",)],
}
# Codex stops reading at 32 KiB.
_CHARACTERS_READ = {"claude": 200_000, "codex": 32 * 1024, "gemini": 200_000}
_MOST_FILES = 20
_IMPORT = re.compile(r"(?<!\S)@([\w./~-]+\.md)\b")


class InstructionFile(NamedTuple):
    path: str
    text: str
    stamps: dict[str, str]
    """Of the files on which it depends that this one is loaded, and says what it does."""


def instruction_files(harness: str, checkout: str) -> list[InstructionFile]:
    """The files of a checkout, or with "" the user's own, and those that they import."""
    waiting = _loaded_first(harness, checkout)
    files: dict[str, InstructionFile] = {}
    while waiting and len(files) < _MOST_FILES:
        path, stamps = waiting.pop(0)
        if path in files or not os.path.isfile(path) or not os.access(path, os.R_OK):
            continue
        stamps = stamps | {path: stamp_of(path)}
        with open(path, encoding="utf-8-sig", errors="replace") as file:
            text = file.read(_CHARACTERS_READ[harness])
        files[path] = InstructionFile(path, text, stamps)
        if harness == "codex":
            break  # It has no imports.
        for name in _IMPORT.findall(text):
            imported = os.path.join(os.path.dirname(path), os.path.expanduser(name))
            waiting.append((os.path.normpath(imported), stamps))
    return list(files.values())


def _loaded_first(harness: str, checkout: str) -> list[tuple[str, dict[str, str]]]:
    """Each path, with the stamps of the absent files that would be loaded in its stead."""
    folder = checkout or str(harness_home(harness))
    absent: dict[str, str] = {}
    for names in _IN_CHECKOUT[harness] if checkout else _IN_HOME[harness]:
        paths = [f"{folder}/{name}" for name in names]
        # A CLAUDE.md in a folder above the checkout also keeps Claude Code from AGENTS.md.
        above = list(Path(checkout).parents) if harness == "claude" else []
        stamps = {path: stamp_of(path) for path in (*paths, *(f"{a}/{names[0]}" for a in above))}
        if any(stamps.values()):
            return [(path, absent) for path in paths]
        absent = absent | stamps
    return []
