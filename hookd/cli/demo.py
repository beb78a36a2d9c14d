"""`hookd demo`: sample transcripts through the real commands, in a scratch folder."""

import contextlib
import json
import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path

import click

from hookd.cli.output import Styled, say
from hookd.core.errors import HookdError
from hookd.core.files import names_in
from hookd.core.home import Home
from hookd.core.times import DAY, iso
from hookd.harnesses.locations import HARNESSES
from hookd.install.invocation import program

_PATIENCE = 60
_TERMINAL_VARIABLES = ("PATH", "TERM", "NO_COLOR", "COLUMNS")


@click.command()
@click.option("--keep", is_flag=True, help="Keep the scratch folder, to look around in it.")
def demo(keep: bool) -> None:
    """Watch hookd learn from three sample sessions. Nothing of yours is read or changed.

    Example: hookd demo
    """
    stage = _Stage(Path(tempfile.mkdtemp(prefix="hookd-demo-")).resolve())
    try:
        stage.play()
    finally:
        if not keep:
            shutil.rmtree(stage.folder)
    if keep:
        project, state = shlex.quote(str(stage.project)), shlex.quote(stage.home.state)
        say(f"\nLook around: cd {project} && HOOKD_HOME={state} hookd norms")
    say(Styled("\nNext: ", "bold"), "`hookd install`, then `hookd scan` for your own history.")


class _Stage:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.project = folder / "bookshop"
        self.home = Home(f"{folder}/hookd", f"{folder}/hookd")
        self._environment = {
            **{name: os.environ[name] for name in _TERMINAL_VARIABLES if name in os.environ},
            "HOME": str(folder),
            "HOOKD_HOME": self.home.state,
        }

    def play(self) -> None:
        self.project.mkdir()
        with subprocess.Popen(
            [program(), "daemon"], env=self._environment, stderr=subprocess.DEVNULL, process_group=0
        ) as daemon:
            try:
                self._learn()
                _heading("4. Every background pass records a heartbeat.")
                self._wait_until(self._every_pass_has_run)
                self._show("health")
            finally:
                with contextlib.suppress(ProcessLookupError, PermissionError):
                    os.killpg(daemon.pid, signal.SIGKILL)  # With any pass that it is running.
        _heading("5. Now the daemon has been killed with -9, and that is seen at once.")
        self._show("health", status=1)

    def _learn(self) -> None:
        _heading("1. Three sample sessions end. Each one's hook tells the daemon.")
        for days_ago, harness in enumerate(reversed(HARNESSES), 1):
            transcript = self._write_sample(harness, iso(time.time() - days_ago * DAY)[:10])
            self._emit(harness, "SessionEnd", transcript_path=transcript)
        self._wait_until(lambda: not names_in(self.home.waiting_events))
        self._show("sessions")
        _heading("2. What the person said became norms. Repetition raises confidence.")
        self._show("norms")
        _heading("3. A new session starts. Its agent gets the norms, and may record a lesson:")
        answer = json.loads(self._emit("claude", "SessionStart", session_id="demo-next") or "{}")
        say(answer.get("hookSpecificOutput", {}).get("additionalContext", "(nothing)"))

    def _write_sample(self, harness: str, day: str) -> str:
        sample = files("hookd.harnesses").joinpath(harness, "sample.jsonl").read_text("utf-8")
        sample = sample.replace("$DAY", day).replace('"$CWD"', json.dumps(str(self.project)))
        # Gemini CLI names a session's project in a file above the folder of its transcripts.
        path = self.folder / "transcripts" / "chats" / f"{harness}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        (path.parent.parent / ".project_root").write_text(str(self.project), "utf-8")
        path.write_text(sample, "utf-8")
        return str(path)

    def _emit(self, harness: str, event: str, **fields: str) -> str:
        payload = {"hook_event_name": event, "cwd": str(self.project)}
        payload |= {"session_id": f"demo-{harness}"} | fields
        return self._run("emit", "--harness", harness, stdin=json.dumps(payload)).stdout

    def _every_pass_has_run(self) -> bool:
        passes = json.loads(self._run("health", "--json").stdout)["passes"]
        return bool(passes) and all(each["state"] not in ("pending", "running") for each in passes)

    def _show(self, *arguments: str, status: int = 0) -> None:
        say(Styled(f"$ hookd {' '.join(arguments)}", "dim"))
        sys.stdout.flush()
        if self._run(*arguments, shown=True).returncode != status:
            raise HookdError(f"The demo's `hookd {arguments[0]}` did not end as it should.")

    def _run(
        self, *arguments: str, stdin: str = "", shown: bool = False
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [program(), *arguments],
            input=stdin,
            stdout=None if shown else subprocess.PIPE,
            encoding="utf-8",
            env=self._environment,
            cwd=self.project,
        )

    def _wait_until(self, condition: Callable[[], bool]) -> None:
        deadline = time.monotonic() + _PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                self._run("health", shown=True)
                raise HookdError("The demo's daemon did not do its work.", "The report is above.")
            time.sleep(0.1)


def _heading(text: str) -> None:
    say(Styled(f"\n{text}", "bold"))
