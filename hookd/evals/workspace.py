"""The scratch copy that a run works in: no history, no remote, no skills and no cases."""

import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.core.project import checkout_of
from hookd.evals.cases import Case

MAX_BYTES = 500_000_000
MAX_FILES = 50_000
# These hold a project's own skills, hooks and permissions.
_NEVER_COPIED = frozenset({".git", ".agents", ".claude", ".codex", ".gemini", "evals.json"})
_GIT_ENVIRONMENT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class _Snapshot(NamedTuple):
    folder: Path
    tree: str


class Workspaces:
    """Takes one snapshot of each workspace, so that all runs start from the same files."""

    def __init__(self, hidden: Collection[Path], case_files: Collection[bytes]) -> None:
        self._hidden, self._case_files = hidden, case_files
        self._folder = tempfile.TemporaryDirectory(prefix="hookd-workspaces-")
        self._snapshots: dict[tuple[str, str], _Snapshot] = {}
        self._lock = threading.Lock()

    def close(self) -> None:
        self._folder.cleanup()

    def hash(self, case: Case) -> str:
        """Of the files that a run of this case starts from."""
        return self._of(case).tree if case.workspace else ""

    def fill(self, target: Path, case: Case) -> None:
        if case.workspace:
            shutil.copytree(self._of(case).folder, target, symlinks=True, dirs_exist_ok=True)
        for name, data in case.files:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            (target / name).write_bytes(data)

    def _of(self, case: Case) -> _Snapshot:
        source = (case.workspace, case.commit)
        with self._lock:
            if source not in self._snapshots:
                self._snapshots[source] = self._snapshot(Path(case.workspace), case.commit)
            return self._snapshots[source]

    def _snapshot(self, workspace: Path, commit: str) -> _Snapshot:
        if not workspace.is_dir():
            raise HookdError(f"The workspace {workspace} is not a folder.")
        scratch = Path(tempfile.mkdtemp(dir=self._folder.name)).resolve()
        source, copy = workspace, scratch / "copy"
        if commit:
            # An index of our own leaves the person's repository untouched.
            source, index = scratch / "commit", {"GIT_INDEX_FILE": str(scratch / "index")}
            git(workspace, "read-tree", commit, env=index)
            git(workspace, "checkout-index", "--all", f"--prefix={source}/", env=index)
            source /= workspace.relative_to(checkout_of(str(workspace)) or workspace)
        copy.mkdir()
        names = _walk(source) if commit or not checkout_of(str(source)) else _unignored(source)
        for name in self._within_limits(names, source, workspace):
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, copy / name, follow_symlinks=False)
        for step in (
            ("init", "--quiet", "--template=", "--initial-branch=main"),
            ("config", "user.name", "hookd"),
            ("config", "user.email", "hookd@example.invalid"),
            ("config", "gc.auto", "0"),
            ("config", "maintenance.auto", "false"),
            ("add", "--all"),
            ("commit", "--quiet", "--allow-empty", "--message=Start"),
        ):
            git(copy, *step, env=_GIT_ENVIRONMENT)
        return _Snapshot(copy, git(copy, "write-tree", env=_GIT_ENVIRONMENT).strip())

    def _within_limits(self, names: Iterator[Path], source: Path, workspace: Path) -> list[Path]:
        # A workspace may itself lie in a hidden folder, as a skill's own fixtures do.
        hidden = [path for path in self._hidden if path.is_relative_to(workspace)]
        kept, size = [], 0
        for name in names:
            is_hidden = any((workspace / name).is_relative_to(path) for path in hidden)
            if is_hidden or _NEVER_COPIED.intersection(name.parts) or not _is_plain(source, name):
                continue
            if self._holds_cases(source / name):
                continue
            kept.append(name)
            size += (source / name).lstat().st_size
            if size > MAX_BYTES or len(kept) > MAX_FILES:
                raise HookdError(
                    f"The workspace {workspace} is over the limit of {MAX_FILES:,} files"
                    f" or {MAX_BYTES:,} bytes.",
                    "Name a smaller folder.",
                )
        return kept

    def _holds_cases(self, file: Path) -> bool:
        is_alike = file.is_file() and file.stat().st_size in map(len, self._case_files)
        return is_alike and file.read_bytes() in self._case_files


def _is_plain(source: Path, name: Path) -> bool:
    """A link that leads out of the copy would let a run write to the real thing."""
    path = source / name
    if not path.is_symlink():
        return path.is_file()
    leads_to = os.path.normpath(name.parent / os.readlink(path))
    stays_inside = Path(os.path.realpath(path)).is_relative_to(source)
    return stays_inside and not leads_to.startswith(("/", ".."))


def _walk(folder: Path) -> Iterator[Path]:
    return (path.relative_to(folder) for path in folder.rglob("*"))


def _unignored(folder: Path) -> Iterator[Path]:
    listing = git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
    return map(Path, filter(None, listing.split("\0")))


def git(folder: Path, *arguments: str, env: dict[str, str] | None = None) -> str:
    # Inside a git hook, GIT_DIR and its kin would point these commands at the person's repository.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    done = subprocess.run(
        ["git", "-C", folder, *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        env=inherited | (env or {}),
    )
    if done.returncode:
        raise HookdError(
            f"git {arguments[0]} failed in {folder}: {os.fsdecode(done.stderr).strip()}"
        )
    return os.fsdecode(done.stdout)
