"""Changes a skill's files in one step of the file system, however many of them there are."""

import ctypes
import errno
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hookd.core.errors import HookdError
from hookd.core.files import sync_folder, write_atomically
from hookd.skills.revision import STAGING_PREFIX
from hookd.store.proposals import Change

_AT_FDCWD = -100
_SWAP = 2  # RENAME_EXCHANGE on Linux, and RENAME_SWAP on macOS


def staging_for(folder: str) -> str:
    """A hidden folder on the skill's file system, and outside the skill if that can be."""
    parent = os.path.dirname(folder)
    is_shut_in = os.path.isdir(folder) and (
        os.path.ismount(folder) or not os.access(parent, os.W_OK)
    )
    return os.path.join(folder if is_shut_in else parent, STAGING_PREFIX + os.urandom(4).hex())


def missing_folders(folder: str, changes: Sequence[Change]) -> list[str]:
    """Those that the changes need and that do not exist yet."""
    missing = set()
    for change in changes:
        parent = os.path.dirname(os.path.join(folder, change.path))
        while not os.path.isdir(parent):
            missing.add(parent)
            parent = os.path.dirname(parent)
    return sorted(missing)


def unlike(folder: str, changes: Sequence[Change]) -> list[str]:
    """The paths that do not hold what the changes would leave."""
    return [each.path for each in changes if _content(f"{folder}/{each.path}") != each.new]


def _content(path: str) -> bytes | None:
    if not os.path.isfile(path):
        return None
    with open(path, "rb") as file:
        return file.read()


def switch(folder: str, changes: Sequence[Change], staging: str) -> None:
    """Until the last call nothing of the skill is touched, and after it nothing is left to do."""
    os.makedirs(staging)
    # One level down, so that no harness takes the copy for a skill.
    copy = f"{staging}/next"
    exists = os.path.isdir(folder)
    target = os.path.join(folder, changes[0].path)
    is_one_file = len(changes) == 1 and os.path.isdir(os.path.dirname(target))
    if exists and not is_one_file:
        if os.path.dirname(staging) == folder:
            raise _cannot_swap(folder, "it cannot be renamed")
        shutil.copytree(folder, copy, symlinks=True, copy_function=os.link)
    _lay_out(copy, changes)
    if edited := unlike(folder, [change.undone() for change in changes]):
        raise HookdError(f"{folder}/{edited[0]} changed just now, so nothing was written.")
    if not exists:
        os.rename(copy, folder)
    elif not is_one_file:
        _swap(copy, folder)
    elif changes[0].new is None:
        os.unlink(target)
    else:
        os.replace(os.path.join(copy, changes[0].path), target)
    sync_folder(os.path.dirname(target if is_one_file else folder))


def _lay_out(copy: str, changes: Sequence[Change]) -> None:
    for change in changes:
        path = os.path.join(copy, change.path)
        if change.new is not None:
            os.makedirs(os.path.dirname(path), exist_ok=True)
            write_atomically(path, change.new, mode=change.mode)
        elif os.path.exists(path):
            os.unlink(path)
    for each, _, _ in os.walk(copy):
        sync_folder(each)


def _swap(copy: str, folder: str) -> None:
    """Python has no call for this. Two renames would leave a moment with no skill at all."""
    libc = ctypes.CDLL(None, use_errno=True)
    first, second = os.fsencode(copy), os.fsencode(folder)
    try:
        if sys.platform == "darwin":
            failed = libc.renamex_np(first, second, _SWAP)
        else:
            failed = libc.renameat2(_AT_FDCWD, first, _AT_FDCWD, second, _SWAP)
    except AttributeError:
        raise _cannot_swap(folder, os.strerror(errno.ENOSYS)) from None
    if failed:
        raise _cannot_swap(folder, os.strerror(ctypes.get_errno()))


def _cannot_swap(folder: str, why: str) -> HookdError:
    return HookdError(
        f"Several files of {folder} cannot be changed in one step here ({why}).",
        "Nothing was written. Propose the files one at a time.",
    )


def tidy(staging: str, folders: Sequence[str]) -> None:
    """Remove the staging folder, and those of `folders` that hold nothing."""
    shutil.rmtree(staging, ignore_errors=True)
    for folder in sorted(folders, reverse=True):
        if os.path.isdir(folder) and not os.path.islink(folder) and not os.listdir(folder):
            os.rmdir(folder)


@contextmanager
def keeping_place() -> Iterator[None]:
    """A switch may replace or remove the very folder that this process is in."""
    here = Path.cwd()
    try:
        yield
    finally:
        os.chdir(next(folder for folder in (here, *here.parents) if folder.is_dir()))
