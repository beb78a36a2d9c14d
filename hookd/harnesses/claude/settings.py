"""Claude Code keeps hooks and permission rules together in settings.json."""

import re
import shlex
from typing import ClassVar

from hookd.core.actor import PERSON_ONLY
from hookd.harnesses.wiring import HarnessSettings, Hook

_OUR_RULES = {
    "allow": re.compile(r"Bash\(/.*/hookd'? lesson \*\)", re.DOTALL),
    "ask": re.compile(r"Bash\(\*hookd [a-z -]+\*\)"),
}


class ClaudeSettings(HarnessSettings):
    name = "claude"
    title = "Claude Code"
    allows_bom = True
    tool_matchers: ClassVar = {"shell": "Bash", "edit": "Edit|MultiEdit|Write|NotebookEdit"}

    def _switched_off(self, hooks: list[Hook]) -> str:
        if self.file.get((), {}).get("disableAllHooks"):
            return f"hooks are switched off. Remove disableAllHooks from {self.file.path}."
        return ""

    def _set_permissions(self, command: list[str] | None) -> None:
        wanted: dict[str, list[str]] = {"allow": [], "ask": []}
        if command:
            escaped = re.sub(r"[\\()*]", r"\\\g<0>", shlex.join(command))
            wanted["allow"] = [f"Bash({escaped} lesson *)"]
            wanted["ask"] = [f"Bash(*hookd {deed}*)" for deed in PERSON_ONLY]
        for decision, rules in wanted.items():
            keys = ("permissions", decision)
            present = self.file.get(keys, [])
            for rule in rules:
                if rule not in present:
                    self.file.append(keys, rule)
            for index, rule in reversed(list(enumerate(present))):
                if rule not in rules and _OUR_RULES[decision].fullmatch(str(rule)):
                    self.file.remove((*keys, index))
