"""Gemini CLI's tool calls, and what their results mean."""

import re

from hookd.harnesses.reader import Call, call_from
from hookd.harnesses.rows import Row, table, tables, text
from hookd.harnesses.session import CallKind, Outcome

FINAL_STATUSES = ("success", "error", "cancelled")

_KINDS: dict[str, CallKind] = {
    "run_shell_command": "shell",
    "replace": "edit",
    "write_file": "edit",
    "read_file": "read",
    "read_many_files": "read",
    "list_directory": "read",
    "glob": "read",
    "grep_search": "read",
    "search_file_content": "read",
    "enter_plan_mode": "plan",
    "exit_plan_mode": "plan",
    "ask_user": "question",
}
_REFUSALS = ("User denied execution", "User did not allow tool call")
_DENIED = ("Tool execution denied", "Tool execution blocked", "Tool execution for ")


def call_of(entry: Row) -> Call:
    return call_from(text(entry.get("name")), table(entry.get("args")), _KINDS)


def result_of(entry: Row) -> tuple[Outcome, str]:
    responses = [
        table(table(part.get("functionResponse")).get("response"))
        for part in tables(entry.get("result"))
    ]
    output = "\n".join(text(each.get("error")) or text(each.get("output")) for each in responses)
    status, name = entry.get("status"), entry.get("name")
    if status == "cancelled":
        is_refused = any(refusal in output[:200] for refusal in _REFUSALS)
        return "rejected" if is_refused else "interrupted", output
    if status == "error":
        return "denied" if output.startswith(_DENIED) else "error", output
    if name == "exit_plan_mode" and output.startswith("Plan rejected"):
        return "rejected", output
    if name != "run_shell_command":
        return "ok", output
    # A failed command is a successful call. Its own output comes before the exit code.
    _, label, code = output.rpartition("\nExit Code: ")
    failed = label and re.match(r"[1-9]", code)
    body = output.partition("Output: ")[2] or output
    return "error" if failed else "ok", body.partition("\nProcess Group PGID")[0]


def plan_feedback(output: str) -> str:
    if not output.startswith("Plan rejected"):
        return ""
    return output.partition("User feedback: ")[2].partition("\n\nThe plan is stored at")[0]


def skill_folder(entry: Row) -> str:
    return text(entry.get("resultDisplay")).partition("loaded from `")[2].partition("`")[0]
