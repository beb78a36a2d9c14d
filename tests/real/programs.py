"""The three real programs, each set up in a scratch home to talk to the mock model.

Permissions and sandboxes are left at each program's defaults.
"""

import contextlib
import json
import os
import subprocess
import uuid
from pathlib import Path

from tests.real.terminal import PATIENCE, Terminal


def _merge_json(path, additions):
    path.parent.mkdir(parents=True, exist_ok=True)
    present = json.loads(path.read_text()) if path.exists() else {}
    path.write_text(json.dumps(present | additions, indent=2))


class Conversation(Terminal):
    """An interactive session."""

    def __init__(self, program, arguments, cwd):
        super().__init__([program.path, *arguments], cwd, os.environ)
        self._model = program.model

    def say(self, prompt, *replies):
        """Type a prompt, wait until the turn is over, and return the requests that it made."""
        first, last_words = len(self._model.requests), f"Finished {uuid.uuid4().hex[:8]}."
        self._model.script(*replies, last_words)
        self.enter(prompt)
        self.wait_for(last_words)
        return self._model.requests[first:]


class Program:
    name = ""
    ready = ""
    """What the screen shows once a prompt can be typed."""
    headless = ()
    interactive = ()
    quit = "/quit"
    compact = "/compact"
    unattended = ()
    """The arguments with which a headless run executes any command."""

    def __init__(self, model, home):
        self.model = model
        self.home = home
        self.path = str(Path(os.environ["HOOKD_TEST_HARNESSES"], self.name))

    def run(self, prompt, *arguments, cwd=None, status=0):
        """One headless run, in the working directory unless told otherwise."""
        self.trust(cwd := Path(cwd or Path.cwd()))
        result = subprocess.run(
            [self.path, *self.headless, prompt, *map(str, arguments)],
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=PATIENCE,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def ask(self, prompt, *replies, cwd=None, unattended=False):
        """A headless run with these replies. Returns the requests that it made."""
        first = len(self.model.requests)
        self.model.script(*replies)
        self.run(prompt, *self.unattended * unattended, cwd=cwd)
        return self.model.requests[first:]

    @contextlib.contextmanager
    def session(self, *arguments, cwd=None):
        """An interactive session, which is quit as a person would."""
        self.trust(cwd := Path(cwd or Path.cwd()))
        conversation = Conversation(self, [*self.interactive, *arguments], cwd)
        try:
            conversation.wait_for(self.ready)
            yield conversation
            conversation.enter(self.quit)
            conversation.wait_for_exit()
        finally:
            conversation.close()


class Claude(Program):
    name = "claude"
    ready = "❯"
    headless = ("-p",)
    quit = "/exit"
    unattended = ("--allowedTools", "Bash,Write,Agent")
    _KEY = "dummy-key-for-the-mock-model"

    def set_up(self):
        # The default mode, auto, asks a server about each call, which a mock cannot play.
        settings = {"permissions": {"defaultMode": "default"}, "promptSuggestionEnabled": False}
        _merge_json(self.home / ".claude/settings.json", settings)
        keys = {"approved": [self._KEY[-20:]], "rejected": []}
        state = {"hasCompletedOnboarding": True, "customApiKeyResponses": keys}
        _merge_json(self.home / ".claude.json", state)
        return {
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": self._KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_TMPDIR": os.environ["TMPDIR"],
        }

    def trust(self, folder):
        projects = {str(folder): {"hasTrustDialogAccepted": True}}
        _merge_json(self.home / ".claude.json", {"projects": projects})


class Codex(Program):
    name = "codex"
    ready = "mock-model"
    headless = ("exec",)
    interactive = ("--no-alt-screen", "--no-daemon")

    def set_up(self):
        self._config = self.home / ".codex/config.toml"
        self._config.parent.mkdir(exist_ok=True)
        self._config.write_text(
            'model = "mock-model"\n'
            'model_provider = "mock"\n'
            "check_for_update_on_startup = false\n"
            "analytics.enabled = false\n"
            "[model_providers.mock]\n"
            'name = "mock"\n'
            f'base_url = "{self.model.url}/v1"\n'
            'wire_api = "responses"\n'
            'env_key = "MOCK_API_KEY"\n'
        )
        return {"MOCK_API_KEY": "dummy"}

    def trust(self, folder):
        table = f"[projects.{json.dumps(str(folder))}]"
        if table not in (config := self._config.read_text()):
            self._config.write_text(f'{config}\n{table}\ntrust_level = "trusted"\n')

    def use_its_defaults(self):
        """The default model, which calls tools from JavaScript, and the shared server."""
        self._config.write_text(self._config.read_text().replace('model = "mock-model"\n', ""))
        self.interactive, self.ready = ("--no-alt-screen",), " · /"

    def approve_hooks(self):
        """As the installer tells the person to."""
        terminal = Terminal([self.path, *self.interactive], Path.cwd(), os.environ)
        try:
            before = self._config.read_text().count("trusted_hash")
            terminal.wait_for("Hooks need review")
            terminal.press("2", "Enter")
            terminal.wait_until(lambda: self._config.read_text().count("trusted_hash") > before)
        finally:
            terminal.close()


class Gemini(Program):
    name = "gemini"
    ready = "Type your message"
    headless = ("-p",)
    compact = "/compress"
    unattended = ("--yolo",)

    def set_up(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "model": {"name": "gemini-2.5-flash"},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
            "privacy": {"usageStatisticsEnabled": False},
        }
        _merge_json(self.home / ".gemini/settings.json", settings)
        return {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": self.model.url}

    def trust(self, folder):
        _merge_json(self.home / ".gemini/trustedFolders.json", {str(folder): "TRUST_FOLDER"})


PROGRAMS = {program.name: program for program in (Claude, Codex, Gemini)}
