"""Changes as text for people, and carrying a change over to a skill that has moved on."""

import difflib
import io
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from hookd.core.errors import HookdError
from hookd.skills.proposals import changed
from hookd.skills.revision import Files
from hookd.store.proposals import Change

# Matching lines takes quadratic time at worst, so a longer stretch is shown as replaced whole.
_MAX_MATCHED_LINES = 3_000


def unified(changes: Iterable[Change]) -> str:
    """A patch that `git apply` or `patch -p1` takes from inside the skill's folder."""
    return "".join(line for change in changes for line in _diff(change))


def _diff(change: Change) -> Iterator[str]:
    names = [
        "/dev/null" if content is None else f"{side}/{change.path}"
        for side, content in (("a", change.old), ("b", change.new))
    ]
    if b"\0" in (change.old or b"") + (change.new or b""):
        yield f"Binary files {names[0]} and {names[1]} differ\n"
        return
    yield f"--- {names[0]}\n+++ {names[1]}\n"
    old, new = _lines(change.old), _lines(change.new)
    for hunk in _Matcher(old, new).get_grouped_opcodes():
        yield f"@@ -{_range(hunk[0][1], hunk[-1][2])} +{_range(hunk[0][3], hunk[-1][4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in hunk:
            yield from _marked(" " if tag == "equal" else "-", old[old_start:old_end])
            if tag != "equal":
                yield from _marked("+", new[new_start:new_end])


def _lines(content: bytes | None) -> list[str]:
    return [line.decode(errors="backslashreplace") for line in io.BytesIO(content or b"")]


class _Matcher(difflib.SequenceMatcher[str]):
    """Matches only what lies between the lines that both sides start and end with."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        super().__init__()
        self._old, self._new = old, new

    def get_opcodes(self) -> list[Any]:
        old, new = self._old, self._new
        head, tail, shortest = 0, 0, min(len(old), len(new))
        while head < shortest and old[head] == new[head]:
            head += 1
        while head + tail < shortest and old[-1 - tail] == new[-1 - tail]:
            tail += 1
        old_end, new_end = len(old) - tail, len(new) - tail
        middle: list[Any] = [("replace", 0, old_end - head, 0, new_end - head)]
        if min(old_end, new_end) - head <= _MAX_MATCHED_LINES:
            middle = difflib.SequenceMatcher(
                None, old[head:old_end], new[head:new_end]
            ).get_opcodes()
        return [
            ("equal", 0, head, 0, head),
            *((tag, *(head + at for at in bounds)) for tag, *bounds in middle),
            ("equal", old_end, len(old), new_end, len(new)),
        ]


def _range(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line + ("" if line.endswith("\n") else "\n\\ No newline at end of file\n")


def rebased(changes: Iterable[Change], current: Files) -> dict[str, bytes]:
    """The skill as it is now, with the same edits made to it. Refuses edits that collide."""
    merged = [each._replace(new=_merge(each, current.get(each.path))) for each in changes]
    return changed(current, merged)


def _merge(change: Change, current: bytes | None) -> bytes | None:
    if current in (change.old, change.new):
        return change.new
    if not shutil.which("git"):
        raise HookdError("Rebasing needs git, which is not on PATH.", "Revise it with `--from`.")
    if current is not None and change.old is not None and change.new is not None:
        sides = {"current": current, "base": change.old, "proposed": change.new}
        with tempfile.TemporaryDirectory(prefix="hookd-merge-") as scratch:
            for name, content in sides.items():
                Path(scratch, name).write_bytes(content)
            command = ["git", "merge-file", "--stdout", *sides]
            done = subprocess.run(command, cwd=scratch, capture_output=True, check=False)
        if done.returncode == 0:
            return done.stdout
    raise HookdError(
        f"The proposal and the later edit of {change.path} collide.",
        "Write the file as you want it, and revise with `--from FILE`.",
    )
