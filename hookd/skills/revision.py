"""A skill's revision: its files, as a mapping from relative path to bytes, and their hash."""

import hashlib
import os
import stat
from collections.abc import Iterator, Mapping

from hookd.core.errors import HookdError

Files = Mapping[str, bytes]

MAIN = "SKILL.md"
CASES_FOLDER = "evals"
STAGING_PREFIX = ".hookd-staging-"
MAX_FILES = 2_000
MAX_BYTES = 50_000_000

# What tools leave in a folder is no part of the skill.
_LITTER = frozenset({".git", ".DS_Store", ".venv", "__pycache__", "node_modules"})


def revision_of(files: Files) -> str:
    """The empty string for a skill that has no files."""
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(os.fsencode(path) + b"\0" + hashlib.sha256(files[path]).digest())
    return digest.hexdigest()[:16] if files else ""


def read_files(folder: str) -> dict[str, bytes]:
    """Empty for a folder that does not exist. Of symbolic links, only a SKILL.md is followed."""
    files = {}
    for path, status in list(_entries(folder)):
        if stat.S_ISREG(status.st_mode):
            with open(os.path.join(folder, path), "rb") as file:
                files[path] = file.read()
    return files


def current_revision(folder: str) -> str | None:
    """None for a folder that cannot be read, or is over the limits."""
    try:
        return revision_of(read_files(folder))
    except (OSError, HookdError):
        return None


def last_change(folder: str) -> float:
    """Uses the inodes' change times, which copying or moving an old file cannot set back."""
    return max((status.st_ctime for _, status in _entries(folder)), default=0.0)


def _entries(folder: str) -> Iterator[tuple[str, os.stat_result]]:
    if not os.path.lexists(folder):
        return
    if not os.path.isdir(folder):
        raise HookdError(f"{folder} is not a folder.", f"Name the folder that holds the {MAIN}.")
    yield "", os.stat(folder)
    waiting, count, size = [""], 0, 0
    while waiting:
        prefix = waiting.pop()
        for name in os.listdir(os.path.join(folder, prefix)):
            if _is_litter(name):
                continue
            path = prefix + name
            status = os.stat(os.path.join(folder, path), follow_symlinks=path == MAIN)
            count, size = count + 1, size + status.st_size
            if count > MAX_FILES or size > MAX_BYTES:
                raise HookdError(
                    f"{folder} is over a skill's limit of {MAX_FILES:,} files"
                    f" or {MAX_BYTES // 1_000_000} MB.",
                    "Name the folder of one skill.",
                )
            if stat.S_ISDIR(status.st_mode):
                waiting.append(f"{path}/")
            yield path, status


def _is_litter(name: str) -> bool:
    return name in _LITTER or name.startswith(STAGING_PREFIX)


def check_path(folder: str, path: str) -> None:
    """Refuse a relative path that would not be written as a plain file inside the skill."""
    parts = path.split("/")
    # Case is folded because macOS takes .GIT for .git.
    if not path.isprintable() or any(
        part in ("", ".", "..") or _is_litter(part) or _is_litter(part.lower()) for part in parts
    ):
        raise HookdError(f"The path {path!r} is not inside the skill.")
    for depth in range(1, len(parts) + 1):
        step = os.path.join(folder, *parts[:depth])
        if os.path.islink(step):
            raise HookdError(
                f"{step} is a symbolic link, and hookd does not write through one.",
                "Propose the change for the folder that holds the real file.",
            )
        is_right_kind = os.path.isfile if depth == len(parts) else os.path.isdir
        if os.path.exists(step) and not is_right_kind(step):
            raise HookdError(f"{step} is in the way of the file {path}.", "Move it first.")


def default_mode(content: bytes) -> int:
    return 0o755 if content.startswith(b"#!") else 0o644


def write_files(folder: str, files: Files) -> None:
    """Lay a revision out in a scratch folder. Real skills change only through a release."""
    for path, content in files.items():
        check_path(folder, path)
        target = os.path.join(folder, path)
        os.makedirs(os.path.dirname(target), exist_ok=True)
        with open(target, "wb") as file:
            os.fchmod(file.fileno(), default_mode(content))
            file.write(content)
