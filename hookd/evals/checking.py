"""The deterministic checks: on an answer, on the files left behind, and on tool calls."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from hookd.core.checks import BROKEN, FOLLOWED, judge, parse_check
from hookd.core.shell import parse
from hookd.evals.casefile import MAX_BYTES, Check
from hookd.harnesses.session import ToolCall


def holds(check: Check, output: str, workspace: Path) -> bool:
    """For a check on the output or on a file."""
    output = output.replace("\r\n", "\n")
    if check.output_contains:
        return check.output_contains in output
    if check.output_not_contains:
        return check.output_not_contains not in output
    if check.output_matches:
        return bool(re.search(check.output_matches, output, re.MULTILINE))
    if check.file_exists:
        return (workspace / check.file_exists).exists()
    if check.file_absent:
        return not os.path.lexists(workspace / check.file_absent)
    if check.file_contains:
        return check.file_contains.text in _text_at(workspace, check.file_contains.path)
    return output.strip() == (check.output_equals or "").strip()


def _text_at(workspace: Path, name: str) -> str:
    path = Path(os.path.realpath(workspace / name))
    if not path.is_relative_to(workspace) or not path.is_file():
        return ""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(MAX_BYTES)


def verdicts_on(check: dict[str, str], calls: Sequence[ToolCall], root: str) -> set[str]:
    """What a norm's check makes of these calls. An attempt counts even if it was denied."""
    verdicts, primed = set(), False
    for call in calls:
        edited = list(call.paths) if call.kind == "edit" else []
        verdict, primed = judge(check, call.command, edited, root, root, primed)
        verdicts.add(verdict or (FOLLOWED if primed else ""))
    return verdicts


def calls_obey(rule: str, calls: Sequence[ToolCall], workspace: Path) -> bool:
    """Doing nothing obeys only a `never` rule."""
    check = parse_check(rule)
    verdicts = verdicts_on(check, calls, str(workspace))
    return BROKEN not in verdicts and (FOLLOWED in verdicts or check["kind"].startswith("never"))


def is_among(call: ToolCall, tools: Sequence[str]) -> bool:
    """Whether a call is one of these tools, written as in a case's `denied_tools`."""
    starts = [tool.removeprefix("shell:").split() for tool in tools if tool.startswith("shell:")]
    return call.kind in tools or any(
        command.argv[: len(start)] == start for command in parse(call.command) for start in starts
    )
