"""Gemini CLI keeps hooks in settings.json, which may have comments, and rules in policy files.

It takes any exit status above 1 for a refusal of the prompt. So hooks/gemini.json ends each
command with `|| exit 1`, or a hookd that was deleted while wired would lock the person out.
"""

import json
import shlex
from typing import ClassVar

from hookd.core.actor import PERSON_ONLY
from hookd.harnesses.wiring import OWN_FILE_HEADER, HarnessSettings, Hook

_ANY_HOOKD = r"\S*hookd|'.*/hookd'|/usr/bin/env .*/hookd'?"
# Any rule of the person's outranks the allowance. The question outranks their `tools.allowed`
# (300), but not their `tools.exclude` (400).
_POLICY = """
[[rule]]
toolName = "run_shell_command"
commandPrefix = {lesson}
decision = "allow"
priority = 0
modes = ["default", "autoEdit"]

[[rule]]
toolName = "run_shell_command"
commandRegex = {person_only}
decision = "ask_user"
priority = 350
"""


class GeminiSettings(HarnessSettings):
    name = "gemini"
    title = "Gemini CLI"
    allows_comments = True
    tool_event = "BeforeTool"
    tool_matchers: ClassVar = {"shell": "^run_shell_command$", "edit": "^(write_file|replace)$"}

    def _switched_off(self, hooks: list[Hook]) -> str:
        if not self.file.get(("hooksConfig", "enabled"), True):
            return f"hooks are switched off. Remove hooksConfig.enabled from {self.file.path}."
        disabled = self.file.get(("hooksConfig", "disabled"), [])
        if any(hook.handler.get("name", hook.command) in disabled for hook in hooks):
            return "hookd's hooks are switched off. Start `gemini`, and type /hooks enable hookd."
        return ""

    def _set_permissions(self, command: list[str] | None) -> None:
        path = self.folder / "policies" / "hookd.toml"
        if command is None:
            self._own_files[path] = None
            return
        policy = _POLICY.format(
            lesson=json.dumps(shlex.join([*command, "lesson"]), ensure_ascii=False),
            person_only=json.dumps(f"(?:{_ANY_HOOKD}) (?:{'|'.join(PERSON_ONLY)})"),
        )
        self._own_files[path] = (OWN_FILE_HEADER + policy).encode()
