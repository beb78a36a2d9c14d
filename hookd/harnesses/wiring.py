"""hookd's entries in a harness's settings. All three harnesses lay out their hooks alike."""

import json
import re
import shlex
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from hookd.core.shipped import shipped
from hookd.harnesses.settings_file import Keys, SettingsFile

START_DAEMON = "--start-daemon"
OWN_FILE_HEADER = "# Written by `hookd install` and removed by `hookd uninstall`. Edits are lost.\n"

# Only what the installer writes: a `hookd emit` that a person wired by hand is theirs.
_OUR_COMMAND = re.compile(
    rf"""'?/.*/hookd'? emit --harness \w+( {START_DAEMON})?( \|\| exit 1)?""", re.DOTALL
)


class Hook(NamedTuple):
    event: str
    matcher: str
    handler: dict[str, Any]
    group: int = -1
    position: int = -1

    @property
    def command(self) -> str:
        return str(self.handler["command"])

    @property
    def program(self) -> str:
        words = shlex.split(self.command)
        return words[words.index("emit") - 1]


def _is_ours(handler: object) -> bool:
    command = handler.get("command") if isinstance(handler, dict) else None
    if not isinstance(command, str) or not _OUR_COMMAND.fullmatch(command):
        return False
    try:
        words = shlex.split(command)
    except ValueError:
        return False
    *before, _program = words[: words.index("emit")] if "emit" in words else ["", ""]
    return not before or (before[0] == "/usr/bin/env" and all("=" in word for word in before[1:]))


class HarnessSettings:
    """Edits stay in memory. `files` says what should be on disk."""

    name: ClassVar[str]
    title: ClassVar[str]
    file_name: ClassVar[str] = "settings.json"
    allows_comments: ClassVar[bool] = False
    allows_bom: ClassVar[bool] = False
    tool_event: ClassVar[str] = "PreToolUse"
    tool_matchers: ClassVar[dict[str, str]]
    """The tools of each kind that a check can concern, `shell` and `edit`."""

    def __init__(self, folder: Path, as_found: dict[str, str]) -> None:
        self.folder = folder
        self.file = SettingsFile(folder / self.file_name, as_found, comments=self.allows_comments)
        self._own_files: dict[Path, bytes | None] = {}

    def files(self) -> dict[Path, bytes | None]:
        return {self.file.path: self.file.content()} | self._own_files

    def hooks(self) -> list[Hook]:
        """Ours, in the file's order."""
        return [
            Hook(event, str(group.get("matcher") or ""), handler, index, position)
            for event, groups in self.file.get(("hooks",), {}).items()
            if isinstance(groups, list)
            for index, group in enumerate(groups)
            if isinstance(group, dict) and isinstance(group.get("hooks"), list)
            for position, handler in enumerate(group["hooks"])
            if _is_ours(handler)
        ]

    def shipped_hooks(self) -> list[Hook]:
        definitions = json.loads((shipped("hooks") / f"{self.name}.json").read_bytes())
        return [
            Hook(event, "", group["hooks"][0]) for event, [group] in definitions["hooks"].items()
        ]

    def wire(self, command: list[str], launcher: list[str]) -> None:
        """`command` runs hookd. `launcher`, if given, does so for a start hook that starts it."""
        if not self.allows_bom:
            self.file.drop_bom()
        wanted = []
        for hook in self.shipped_hooks():
            words, arguments = command, hook.command.removeprefix("hookd")
            if launcher and hook.event == "SessionStart":
                words = launcher
                arguments = arguments.replace(self.name, f"{self.name} {START_DAEMON}")
            # Gemini CLI expands $NAME in its settings, even inside the shell's quotes.
            spelt = shlex.join(words).replace("$", "$''")
            handler = hook.handler | {"command": spelt + arguments}
            wanted.append(hook._replace(handler=handler))
        self._reconcile(wanted, lambda event: event != self.tool_event)
        self._set_permissions(command)

    def enforce(self, tools: Iterable[str]) -> None:
        """Wire the before-tool hook for these kinds of tool and no others."""
        plain = [h for h in self.hooks() if h.event not in ("SessionStart", self.tool_event)]
        # A group for each kind, so that adding one leaves Codex's trust in the other standing.
        wanted = [
            Hook(self.tool_event, self.tool_matchers[tool], model.handler)
            for model in plain[:1]
            for tool in sorted(tools)
        ]
        self._reconcile(wanted, lambda event: event == self.tool_event)

    def unwire(self) -> None:
        self._reconcile([], lambda _: True)
        self._set_permissions(None)
        self.file.restore_bom()

    def obstacle(self, hooks: list[Hook]) -> str:
        """Why the harness would not run these hooks, and the remedy. Empty if it would."""
        if self.file.has_bom and not self.allows_bom:
            return f"it cannot read {self.file.path}, which starts with a BOM. Run: hookd install"
        return self._switched_off(hooks)

    def _switched_off(self, hooks: list[Hook]) -> str:
        raise NotImplementedError

    def _set_permissions(self, command: list[str] | None) -> None:
        """Allow `hookd lesson`, and ask before what only a person may do. None undoes it."""
        raise NotImplementedError

    def _reconcile(self, wanted: list[Hook], concerns: Callable[[str], bool]) -> None:
        missing = {(hook.event, hook.matcher): hook.handler for hook in wanted}
        surplus = []
        for hook in self.hooks():
            if not concerns(hook.event):
                continue
            handler = missing.pop((hook.event, hook.matcher), None)
            if handler is None:
                surplus.append(hook)
            elif hook.handler | handler != hook.handler:
                keys = ("hooks", hook.event, hook.group, "hooks", hook.position)
                self.file.replace(keys, hook.handler | handler)
        for hook in reversed(surplus):
            group: Keys = ("hooks", hook.event, hook.group)
            if len(self.file.get((*group, "hooks"), [])) > 1:
                self.file.remove((*group, "hooks", hook.position))
            else:
                self._remove_group(hook.event, hook.group)
        for (event, matcher), handler in missing.items():
            self._add_group(event, ({"matcher": matcher} if matcher else {}) | {"hooks": [handler]})

    def _add_group(self, event: str, group: dict[str, Any]) -> None:
        self.file.append(("hooks", event), group)

    def _remove_group(self, event: str, index: int) -> None:
        self.file.remove(("hooks", event, index))
