"""What a harness sends to a hook, as one event whichever harness it was."""

import os

from hookd.core.errors import HookdError
from hookd.hook import wire

MAX_BYTES = 32_000_000
_MAX_FIELD = 4096
_MOMENTS = {
    "SessionStart": "start",
    "UserPromptSubmit": "prompt",
    "BeforeAgent": "prompt",
    "PreToolUse": "tool",
    "BeforeTool": "tool",
    "SubagentStart": "subagent",
    "SessionEnd": "end",
}
_SHELL_TOOLS = ("Bash", "run_shell_command")
_EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit", "write_file", "replace")


def _text(fields: object, name: str) -> str:
    value = fields.get(name) if isinstance(fields, dict) else None
    return value if isinstance(value, str) else ""


class Event:
    def __init__(self, fields: dict[str, object], harness: str) -> None:
        self.name = _text(fields, "hook_event_name")
        self.moment = _MOMENTS.get(self.name, "other")
        self.source = _text(fields, "source")
        self.session = _text(fields, "session_id")[:_MAX_FIELD]
        self.cwd = _text(fields, "cwd")[:_MAX_FIELD] or os.getcwd()
        transcript = os.path.expanduser(_text(fields, "transcript_path")[:_MAX_FIELD])
        self.transcript = transcript and os.path.abspath(transcript)
        self.prompt = _text(fields, "prompt")
        self.in_subagent = bool(fields.get("agent_id"))
        self.harness = harness or _guess_harness(self.transcript)
        self._tool = _text(fields, "tool_name")
        self._input = fields.get("tool_input")

    def command(self) -> str:
        return _text(self._input, "command") if self._tool in _SHELL_TOOLS else ""

    def edited(self) -> list[str]:
        if self._tool == "apply_patch":
            from hookd.core.patches import patched_paths

            return patched_paths(_text(self._input, "command"))
        path = _text(self._input, "file_path") or _text(self._input, "notebook_path")
        return [path] if path and self._tool in _EDIT_TOOLS else []


def _guess_harness(transcript: str) -> str:
    """No payload names its harness. Installed hooks pass --harness; this is for the others."""
    name = os.path.basename(transcript)
    if name.startswith("rollout-"):
        return "codex"
    return "gemini" if name.startswith("session-") and "/chats/" in transcript else "claude"


def read_event(harness: str) -> Event:
    """Read stdin up to the end of its object, so that a pipe left open costs nothing."""
    data = bytearray()
    while chunk := os.read(0, 1 << 20):
        data += chunk
        if len(data) > MAX_BYTES:
            raise HookdError("a payload was over the size limit")
        if chunk.rstrip().endswith(b"}") and (fields := wire.decode(bytes(data))) is not None:
            return Event(fields, harness)
    raise HookdError("a payload was not a JSON object")
