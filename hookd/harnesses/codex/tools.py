"""Codex's tool calls, and what their outputs mean."""

import os
import re
import shlex

from hookd.core.patches import patched_paths
from hookd.core.shell import commands
from hookd.core.wrappers import base_name, script_of
from hookd.harnesses.reader import Call
from hookd.harnesses.rows import Row, decode_line, table, text, text_parts, texts
from hookd.harnesses.session import CallKind, Outcome

SCRIPT = "exec"
"""The tool of code mode: JavaScript that calls other tools."""

_KINDS: dict[str, CallKind] = {
    "exec_command": "shell",
    "shell": "shell",
    "shell_command": "shell",
    "container.exec": "shell",
    "apply_patch": "edit",
    "read_file": "read",
    "list_dir": "read",
    "grep_files": "read",
    "view_image": "read",
    "request_user_input": "question",
}
_SCRIPT_COMMAND = re.compile(
    r"""cmd["']?\s*+:\s*+("(?:[^"\\]++|\\.)*+"|'[^']*+'|`[^`]*+`)""", re.DOTALL
)
_EXIT_CODE = re.compile(r"^(?:Process exited with code|Exit code:) (-?\d{1,10})$", re.MULTILINE)
_PROCESS = re.compile(r"^Process running with session ID (\d{1,20})$", re.MULTILINE)
_FAILED = ("Script failed", "unsupported call", "failed to parse", "execution error")
_DENIED = ("Rejected(", "SandboxDenied", "Sandbox(Denied", "blocked by PreToolUse hook")
_FILE_READERS = ("cat", "sed", "head", "tail", "nl", "bat", "less", "awk")


def arguments_of(payload: Row) -> Row:
    rows, _ = decode_line(text(payload.get("arguments")).encode())
    return rows[0] if rows else table(payload.get("action"))


def call_of(payload: Row, arguments: Row) -> Call:
    name = text(payload.get("name")) or "shell"
    source = text(payload.get("input")) or text(arguments.get("input"))
    kind = _KINDS.get(name, "other")
    if name == SCRIPT:
        command = "\n".join(map(_string_value, _SCRIPT_COMMAND.findall(source)))
        # Inside a script, a patch's line ends are still escaped.
        paths = tuple(patched_paths(source.replace("\\n", "\n")))
        return Call(name, "shell" if command else "edit" if paths else "other", command, paths)
    if kind != "shell":
        return Call(name, kind, paths=tuple(patched_paths(source)))
    return shell_call(arguments.get("cmd") or arguments.get("command"), name)


def shell_call(value: object, name: str = "exec_command") -> Call:
    command = text(value)
    if argv := texts(value):
        command = script_of([base_name(argv[0]), *argv[1:]]) or shlex.join(argv)
    if command.startswith("apply_patch"):
        return Call("apply_patch", "edit", paths=tuple(patched_paths(command)))
    return Call(name, "shell", command)


def output_of(payload: Row) -> str:
    output = payload.get("output")
    return "\n".join(text_parts(table(output).get("content") or output))


def running_process(output: str) -> str:
    match = _PROCESS.search(_header(output))
    return match[1] if match else ""


def result_of(output: str) -> tuple[Outcome, str]:
    """The outcome, and the output without the header that Codex puts before it."""
    if output.startswith('{"output":') and (rows := decode_line(output.encode())[0]):
        code = table(rows[0].get("metadata")).get("exit_code")
        return outcome_of_exit(code), text(rows[0].get("output"))
    header = _header(output)
    body = output[len(header) :].removeprefix("\nOutput:\n") or output
    if match := _EXIT_CODE.search(header):
        return outcome_of_exit(int(match[1])), body
    start = header[:200]
    if start.startswith(("exec command rejected by user", "patch rejected by user")):
        return "rejected", body
    if re.match(r"(?:Wall time.*\n)?aborted(?: by user|$)", start):
        return "interrupted", body
    if start.startswith(("Command blocked by PreToolUse hook", "patch rejected")):
        return "denied", body
    if start.startswith(_FAILED) or re.match(r"\w+ (?:verification |spawn )?failed\b", start):
        error = body.rpartition("Script error:\n")[2]
        return "denied" if any(sign in error for sign in _DENIED) else "error", error
    return "unknown" if start.startswith("Script running") else "ok", body


def outcome_of_exit(code: object) -> Outcome:
    """A negative code is a process that Codex itself ended."""
    if not isinstance(code, int) or code < 0:
        return "unknown"
    return "error" if code else "ok"


def skills_read(command: str) -> list[str]:
    """The folders whose SKILL.md a command prints, which is how the model loads a skill."""
    if "SKILL.md" not in command:
        return []
    return [
        os.path.dirname(word)
        for argv in commands(command)
        if argv[0] in _FILE_READERS and "-i" not in argv
        for word in argv[1:]
        if word.endswith("/SKILL.md") and "skills/" in word and "*" not in word
    ]


def _header(output: str) -> str:
    return output.partition("\nOutput:\n")[0]


def _string_value(literal: str) -> str:
    rows, _ = decode_line(f'{{"value":{literal}}}'.encode()) if literal[0] == '"' else ([], True)
    return text(rows[0].get("value")) if rows else literal[1:-1]
