"""Writes files that are the person's or a harness's, keeping their links and permissions."""

import contextlib
import os
import stat
from pathlib import Path
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.core.files import write_atomically


class Change(NamedTuple):
    path: Path
    before: bytes | None
    after: bytes | None


def changes_to(files: dict[Path, bytes | None]) -> list[Change]:
    """The files that differ from what they should be. None stands for no file."""
    changes = [
        Change(path, path.read_bytes() if path.exists() else None, content)
        for path, content in files.items()
    ]
    return [change for change in changes if change.before != change.after]


def apply(changes: list[Change], made_folders: list[str]) -> None:
    """`made_folders` gains the folders that this makes, and loses those that it empties."""
    for change in changes:
        target = change.path.resolve()
        # A rename would get past a file that was made read-only on purpose.
        if change.before is not None and not target.stat().st_mode & stat.S_IWUSR:
            raise HookdError(
                f"{target} is read-only, and was left untouched.",
                "Make it writable, or copy the entries that `--dry-run` shows into its source.",
            )
    for change in changes:
        target = change.path.resolve()
        if change.after is None:
            change.path.unlink()
            continue
        made_folders += [str(folder) for folder in target.parents if not folder.exists()]
        mode = 0o600 if change.before is None else stat.S_IMODE(target.stat().st_mode)
        write_atomically(str(target), change.after, mode=mode)
    for folder in sorted(made_folders, reverse=True):
        with contextlib.suppress(OSError):
            os.rmdir(folder)
            made_folders.remove(folder)
