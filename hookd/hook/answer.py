"""A project's answer: the file that the daemon renders, and what a session is given from it."""

import os

from hookd.core.files import stamp_of
from hookd.core.home import Home
from hookd.hook import wire
from hookd.hook.marks import file_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Answer = dict[str, Any]
    # Id, level, text, cues, and the keys of the sources that cover it.
    Entry = tuple[str, str, str, str, list[str]]

# It is in the file's name, so that an upgraded hook never misreads an older daemon's answer.
_FORMAT = 1
_PREAMBLE = (
    "[hookd] Norms that the user taught in earlier sessions."
    " The current prompt and the repository's own instructions win over them."
)
_HEADINGS = {
    "high": "Standing instructions, to apply without asking:",
    "medium": "Apply each of these when it is relevant:",
}
# Codex cuts a hook's text at about 10,000 bytes, and an offer may come with the norms.
_MAX_BYTES = 7000
_COMPARED_BYTES = 1_000_000


def answer_path(home: Home, project: str) -> str:
    return f"{home.answers}/{file_name(project)}.{_FORMAT}.json"


def load_answer(home: Home, project: str, root: str) -> "Answer | None":
    # A repository that has just gained a remote is still known by its folder.
    for name in (project, root, ""):
        if answer := wire.read(answer_path(home, name)):
            return answer
    return None


def uncovered(answer: "Answer", harness: str, root: str) -> "list[Entry]":
    """The norms, best first, that the harness does not load from its own files anyway."""
    sources = {key: each[1:] for key, each in answer["sources"].items() if each[0] == harness}
    is_known = any(checkout == root for checkout, _ in sources.values())
    loaded = {
        key
        for key, (checkout, stamps) in sources.items()
        if (checkout in ("", root) or (not is_known and _has_copies(root, checkout, stamps)))
        and all(stamp_of(path) == stamp for path, stamp in stamps.items())
    }
    return [entry for entry in answer["norms"] if loaded.isdisjoint(entry[4])]


def _has_copies(root: str, checkout: str, stamps: dict[str, str]) -> bool:
    """A new worktree has the same files as another checkout, before the daemon has seen it."""
    names = [path[len(checkout) :] for path in stamps if path.startswith(f"{checkout}/")]
    return {_content(root + name) == _content(checkout + name) for name in names} == {True}


def _content(path: str) -> bytes | None:
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return None
    with open(path, "rb", buffering=0) as file:
        return file.read(_COMPARED_BYTES)


def within_budget(entries: "list[Entry]", budget: int) -> "list[Entry]":
    """A short norm may fill a gap, but never one that a norm of a higher level missed."""
    room = budget - len(_PREAMBLE) - sum(len(heading) + 1 for heading in _HEADINGS.values())
    byte_room = room + _MAX_BYTES - budget
    chosen = []
    missed = ""
    for entry in entries:
        if missed and entry[1] != missed:
            break
        if len(entry[2]) + 3 > room or len(entry[2].encode()) + 3 > byte_room:
            missed = entry[1]
            continue
        room -= len(entry[2]) + 3
        byte_room -= len(entry[2].encode()) + 3
        chosen.append(entry)
    return chosen


def instructions(entries: "list[Entry]") -> str:
    if not entries:
        return ""
    lines = [_PREAMBLE]
    for level, heading in _HEADINGS.items():
        if items := [f"- {entry[2]}" for entry in entries if entry[1] == level]:
            lines += [heading, *items]
    return "\n".join(lines)
