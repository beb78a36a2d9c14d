"""The team's git branch. Nothing is checked out, so nothing in it can run or point elsewhere."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from hookd.core.errors import HookdError
from hookd.core.files import FileLock
from hookd.core.home import Home
from hookd.harnesses.process import run_process
from hookd.safety.redaction import excerpt
from hookd.store.team import Team

FOLDER = "members"
MAX_FILE_BYTES = 1_000_000
_MAX_FILES = 1000
_MAX_TOTAL_BYTES = 15_000_000

_QUIET = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
    "GIT_ALLOW_PROTOCOL": "file:git:http:https:ssh",
    "LC_ALL": "C",
}
# The other GIT_ variables would aim git at whichever repository hookd was started in.
_INHERITED = ("GIT_SSH", "GIT_SSL", "GIT_CONFIG", "GIT_PROXY", "GIT_EXEC_PATH")
_OPTIONS = ("core.hooksPath=/dev/null", "gc.auto=0", "maintenance.auto=false", "push.gpgSign=false")


class GitError(HookdError):
    pass


class Repository:
    def __init__(self, team: Team, folder: Path, timeout: float) -> None:
        self._team = team
        self._folder = folder
        self._timeout = timeout
        self._ref = f"refs/heads/{team.branch}"

    def head(self) -> str:
        """The branch's commit, or an empty string while nobody has pushed."""
        lines = self._git("ls-remote", "--", self._team.url, self._ref).splitlines()
        return next((line.split()[0] for line in lines if line.split()[-1] == self._ref), "")

    def fetch(self) -> str:
        self._git("fetch", "--quiet", "--depth=1", "--no-tags", "--", self._team.url, self._ref)
        return self._git("rev-parse", "FETCH_HEAD").strip()

    def files(self, commit: str) -> dict[str, str | None]:
        """The text of each member's file, or None for one that is past a limit."""
        found: dict[str, str | None] = {}
        blobs: dict[str, str] = {}
        room = _MAX_TOTAL_BYTES
        listing = self._git("ls-tree", "-lz", commit, f"{FOLDER}/").split("\0")[:-1]
        if len(listing) > _MAX_FILES:
            raise GitError(f"The team {self._team.name} has over {_MAX_FILES:,} member files.")
        for entry in listing:
            details, _, path = entry.partition("\t")
            mode, _, blob, size = details.split()
            if mode.startswith("100") and path.endswith(".json"):
                found[path] = None
                if int(size) <= min(MAX_FILE_BYTES, room):
                    blobs[path] = blob
                    room -= int(size)
        divider = os.urandom(16).hex()
        texts = self._git("cat-file", f"--batch={divider}", stdin="\n".join(blobs.values()))
        return found | dict(zip(blobs, texts.split(f"{divider}\n")[1:], strict=True))

    def push(self, parent: str, path: str, text: str) -> str:
        """Replace one file. Never forced, so it fails if someone else pushed meanwhile."""
        self._git("read-tree", parent or "--empty")
        blob = self._git("hash-object", "-w", "--stdin", stdin=text).strip()
        self._git("update-index", "--add", "--replace", "--cacheinfo", "100644", blob, path)
        tree = self._git("write-tree").strip()
        parents = ["-p", parent] if parent else []
        commit = self._git("commit-tree", tree, *parents, "-m", "Update shared norms").strip()
        self._git("push", "--quiet", "--", self._team.url, f"{commit}:{self._ref}")
        return commit

    def create(self) -> None:
        self._git("init", "--quiet", "--bare", "--template=")

    def _git(self, *arguments: str, stdin: str = "") -> str:
        inherited = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith("GIT_") or name.startswith(_INHERITED)
        }
        identity = {
            f"GIT_{role}_{part}": self._team.member
            for role in ("AUTHOR", "COMMITTER")
            for part in ("NAME", "EMAIL")
        }
        try:
            # It has no terminal there, so ssh cannot ask for anything either.
            done = run_process(
                ["git", *(word for option in _OPTIONS for word in ("-c", option)), *arguments],
                stdin=stdin,
                cwd=self._folder,
                env=inherited | identity | _QUIET | {"GIT_DIR": str(self._folder)},
                timeout=self._timeout,
            )
        except HookdError as error:
            raise self._failure(arguments[0], str(error)) from None
        if done.status:
            raise self._failure(arguments[0], done.stderr.strip().partition("\n\n")[0])
        return done.stdout

    def _failure(self, step: str, cause: str) -> GitError:
        return GitError(
            f"git {step} failed for the team {self._team.name}: {excerpt(cause, 300)}",
            f"hookd never asks for a password: git must reach {self._team.url} without one.",
        )


@contextmanager
def opened(home: Home, team: Team, timeout: float) -> Iterator[Repository]:
    """A scratch repository. Starting afresh leaves a killed sync no lock or half state to mend."""
    folder = Path(home.state, "team-scratch")
    with FileLock(f"{home.state}/team.lock", patience=2 * timeout):
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(0o700)
        try:
            repository = Repository(team, folder, timeout)
            repository.create()
            yield repository
        finally:
            shutil.rmtree(folder)
