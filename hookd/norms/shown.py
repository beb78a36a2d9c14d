"""Finds a command that the person stopped, and the one that took its place."""

from collections.abc import Sequence

from hookd.harnesses.session import ToolCall
from hookd.norms.extraction import trigger_for
from hookd.norms.matching import signature
from hookd.norms.model import Finding


def find_shown(
    calls: Sequence[ToolCall], session_id: str, carried: str = ""
) -> tuple[list[Finding], str]:
    found = []
    for call in calls:
        program = call.command.partition(" ")[0]
        if call.kind != "shell" or not program.isalpha():
            continue
        if carried and call.outcome == "ok" and program != carried:
            action = f"Use `{program}` instead of `{carried}`"
            place = (f"{session_id}:{call.line}", call.line, call.at)
            wording = (trigger_for(action), action, action, signature(action))
            found.append(Finding("shown", *place, *wording))
        carried = program if call.outcome in ("rejected", "interrupted") else ""
    return found, carried
