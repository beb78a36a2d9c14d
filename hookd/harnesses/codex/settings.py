"""Codex runs a hook only once the person has approved its exact text at its exact position."""

import hashlib
import json
import re
import tomllib
from typing import Any, ClassVar

from hookd.core.actor import PERSON_ONLY
from hookd.harnesses.wiring import OWN_FILE_HEADER, HarnessSettings, Hook

# Stands where a group of ours was, so that the groups after it keep their position and approval.
_VACANCY = {"matcher": "hookd-was-here", "hooks": []}


def _rule(pattern: list[str], decision: str) -> str:
    words = json.dumps(pattern, ensure_ascii=False)
    return f'prefix_rule(pattern={words}, decision="{decision}")\n'


class CodexSettings(HarnessSettings):
    name = "codex"
    title = "Codex"
    file_name = "hooks.json"
    tool_matchers: ClassVar = {"shell": "^Bash$", "edit": "^apply_patch$"}

    def _switched_off(self, hooks: list[Hook]) -> str:
        path = self.folder / "config.toml"
        try:
            config = tomllib.loads(path.read_text("utf-8-sig")) if path.exists() else {}
            switched_on = config.get("features", {}).get("hooks", True)
            known = config.get("hooks", {}).get("state", {})
            states = [self._state(hook, known) for hook in hooks]
            trusted = [state.get("trusted_hash") for state in states]
        except (OSError, ValueError, AttributeError) as error:
            return f"{path} cannot be read, so its trust in the hooks is unknown ({error})."
        if not switched_on:
            return f"hooks are switched off. Remove `hooks = false` from [features] in {path}."
        if trusted != [_fingerprint(hook) for hook in hooks]:
            return (
                "it skips hooks until you trust them."
                ' Start `codex`, and approve them at "Hooks need review" or with /hooks.'
            )
        if not all(state.get("enabled", True) for state in states):
            return "a hook of hookd's is switched off. Start `codex`, and enable it with /hooks."
        return ""

    def _state(self, hook: Hook, known: dict[str, Any]) -> Any:
        place = f"{_event_label(hook)}:{hook.group}:{hook.position}"
        # Codex resolves links in CODEX_HOME, but not in the default folder.
        files = (self.file.path, self.folder.resolve() / self.file_name)
        return next(filter(None, (known.get(f"{file}:{place}") for file in files)), {})

    def _set_permissions(self, command: list[str] | None) -> None:
        path = self.folder / "rules" / "hookd.rules"
        if command is None:
            self._own_files[path] = None
            return
        # An allowed command runs outside the sandbox, which is how it reaches hookd's state.
        rules = [_rule([*command, "lesson"], "allow")]
        rules += [
            _rule([*program, *deed.split()], "prompt")
            for program in (["hookd"], command)
            for deed in PERSON_ONLY
        ]
        self._own_files[path] = "".join([OWN_FILE_HEADER, *rules]).encode()

    def _add_group(self, event: str, group: dict[str, Any]) -> None:
        groups = self.file.get(("hooks", event), [])
        if _VACANCY in groups:
            self.file.replace(("hooks", event, groups.index(_VACANCY)), group)
        else:
            super()._add_group(event, group)

    def _remove_group(self, event: str, index: int) -> None:
        keys = ("hooks", event)
        self.file.replace((*keys, index), _VACANCY)
        while (groups := self.file.get(keys, []))[-1:] == [_VACANCY]:
            self.file.remove((*keys, len(groups) - 1))


def _event_label(hook: Hook) -> str:
    return re.sub(r"\B([A-Z])", r"_\1", hook.event).lower()


def _fingerprint(hook: Hook) -> str:
    """What Codex records on approval. hookd only reads it: trust is the person's to give."""
    identity = {"event_name": _event_label(hook), "hooks": [{"async": False} | hook.handler]}
    if hook.matcher:
        identity["matcher"] = hook.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return f"sha256:{hashlib.sha256(canonical.encode()).hexdigest()}"
