"""Drives the real hook and the real daemon, for the tests and the benchmarks."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from hookd.core.files import names_in
from hookd.core.home import Home
from hookd.health.assessment import examine
from hookd.store.database import Store
from tests.transcripts import agent, write_session

HOOKD = Path(sys.executable).with_name("hookd")
RULE = "Always use pnpm instead of npm in this repo."
# The daemon ticks as often as a watchdog asks it to.
QUICK_TICKS = {"WATCHDOG_USEC": "300000"}


def wait_for(condition, patience=40, pause=0.02):
    deadline = time.monotonic() + patience
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(pause)
    return result


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True)
    return state.stdout.strip()[:1] in ("", "Z")


class Rig:
    def __init__(self, folder, environment=None):
        self.folder = Path(folder)
        self.environment = dict(environment or os.environ)
        state = self.environment["HOOKD_HOME"]
        self.home = Home(state, state)
        self.project = self.folder / "app"
        (self.project / ".git").mkdir(parents=True, exist_ok=True)
        self.daemons = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.daemons:
            process.kill()
            process.wait()

    def configure(self, text):
        Path(self.home.state).mkdir(parents=True, exist_ok=True)
        Path(self.home.config + ".new").write_text(text)
        os.replace(self.home.config + ".new", self.home.config)

    def inject(self, code):
        """The environment in which every Python process first runs `code`."""
        (self.folder / "injected").mkdir(exist_ok=True)
        (self.folder / "injected/sitecustomize.py").write_text(code)
        return {"PYTHONPATH": str(self.folder / "injected")}

    def launch(self, **environment):
        # The installed command ignores PYTHONPATH.
        command = [sys.executable, "-P", "-m", "hookd"] if "PYTHONPATH" in environment else [HOOKD]
        process = subprocess.Popen([*command, "daemon"], env=self.environment | environment)
        self.daemons.append(process)
        return process

    def start(self, **environment):
        starts = len(self.logged("started"))
        process = self.launch(**QUICK_TICKS | environment)
        wait_for(lambda: len(self.logged("started")) > starts or process.poll() is not None)
        assert process.poll() is None
        return process

    def start_and_settle(self, **environment):
        process = self.start(**environment)
        wait_for(lambda: all(each.state == "ok" for each in self.health().passes))
        return process

    def transcript(self, session, *said):
        rows = [row for text in said or ("Add a login page.", RULE) for row in (text, agent())]
        return write_session(self.folder / "transcripts", session, self.project, *rows)

    def announce(self, path, *options):
        payload = {
            "hook_event_name": "SessionEnd",
            "session_id": Path(path).stem,
            "transcript_path": str(path),
            "cwd": str(self.project),
        }
        command = [HOOKD, "emit", *options]
        data = json.dumps(payload).encode()
        subprocess.run(command, input=data, env=self.environment, check=True, capture_output=True)

    def finish(self, session, *said):
        """A session that states a rule, and its end event."""
        self.announce(path := self.transcript(session, *said))
        return path

    def waiting(self):
        return names_in(self.home.waiting_events)

    def column(self, sql, *values):
        with Store(self.home) as store:
            return store.column(sql, *values)

    def has_read(self, session):
        return not self.waiting() and self.column("SELECT 1 FROM sessions WHERE id = ?", session)

    def health(self):
        return examine(self.home)[0]

    def standing(self, name):
        return next(each for each in self.health().passes if each.name == name)

    def logged(self, event):
        log = Path(self.home.log)
        lines = log.read_text().split("\n")[:-1] if log.exists() else []
        return [json.loads(line) for line in lines if f'"event": "{event}"' in line]
