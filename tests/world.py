"""One user's hookd, driven as a harness and the daemon would drive it."""

import json
import subprocess
import time
from pathlib import Path

from hookd.config.settings import Settings
from hookd.core.project import project_of
from hookd.pipeline.ingest import drain
from hookd.pipeline.scan import scan
from hookd.store.norms import all_norms
from tests.transcripts import agent, write_session

PNPM = "From now on use pnpm, not npm."
NPM = "From now on use npm, not pnpm."
NO_FORCE = "Never force-push."
ROUGH = (
    "Add a login page",
    agent(),
    "No, that's wrong. You missed the null case.",
    agent("Fixed."),
    {"type": "interrupt"},
    "That's still wrong, why did you delete the test? Revert it.",
    agent("Fixed."),
    {"type": "interrupt"},
    "It still doesn't work, same error.",
    agent(),
)


def git(folder, *arguments):
    return subprocess.run(
        ["git", "-C", folder, *arguments], check=True, capture_output=True, text=True
    ).stdout


def make_repo(folder, remote=None):
    folder.mkdir(parents=True)
    git(folder, "init", "-q")
    git(folder, "commit", "-qm", "Start", "--allow-empty")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


class World:
    def __init__(self, store, hookd, repo, transcripts):
        self.store, self.hookd, self.repo, self.transcripts = store, hookd, repo, transcripts
        self.project = project_of(str(repo))
        self.settings = Settings()
        self._sessions = 0

    def write(self, *rows, session=None, cwd=None, at=None, **header):
        """A transcript. Each is a little later than the one before, and all are recent."""
        self._sessions += 1
        at = time.time() - 50_000 + 60 * self._sessions if at is None else at
        session = session or f"session-{self._sessions}"
        return write_session(self.transcripts, session, cwd or self.repo, *rows, at=at, **header)

    def scan(self, *paths):
        return scan(self.store, self.settings, [str(p) for p in paths or [self.transcripts]])

    def teach(self, *rules, **options):
        path = self.write("Add a login page", agent(), *rules, agent(), **options)
        self.scan(path)
        return path

    def emit(self, event, session="next", *, harness="claude", cwd=None, env=None, **fields):
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(cwd or self.repo)}
        stdin = json.dumps(payload | fields, default=str)
        result = self.hookd("emit", "--harness", harness, stdin=stdin, env=env)
        assert result.stderr == ""
        return json.loads(result.stdout or "{}")

    def told(self, event="SessionStart", session="next", **options):
        """The text that the agent gets."""
        reply = self.emit(event, session, **options)
        return reply.get("hookSpecificOutput", {}).get("additionalContext", "")

    def ingest(self):
        drain(self.store, self.settings)

    def work(self, session, *rows, **options):
        """A whole session, from its start hook to the daemon's reading of it."""
        self.emit("SessionStart", session, **options)
        path = self.write(*rows, session=session, at=time.time(), cwd=options.get("cwd"))
        self.emit("SessionEnd", session, transcript_path=path, **options)
        self.ingest()
        return path

    def json(self, *arguments, **options):
        return json.loads(self.hookd(*arguments, "--json", **options).stdout)

    def add(self, action, *options, **more):
        return self.json("norms", "add", action, *options, **more)["id"]

    def norms(self):
        return all_norms(self.store)

    def norm(self, words=""):
        (norm,) = [norm for norm in self.norms() if words in norm.action]
        return norm

    def files_holding(self, text):
        files = [path for path in Path(self.store.home.state).rglob("*") if path.is_file()]
        # Another process reads them: closing the database here would drop this one's locks.
        found = subprocess.run(["grep", "-laiF", text, *files], capture_output=True, text=True)
        assert found.returncode in (0, 1)
        return found.stdout.split()
