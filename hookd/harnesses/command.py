"""Any shell command as an agent: the prompt on stdin, the answer on stdout."""

import os
import re
import shlex
from collections.abc import Iterator

from hookd.harnesses.job import Answer, Job, Launch, events
from hookd.harnesses.session import CallKind, Outcome, ToolCall

_WORD = re.compile(r"""\s*((?:[^\s'"\\;|&<>()]|'[^']*'|"(?:\\.|[^"\\])*"|\\.)++)""")
_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
_REPORT = "report.jsonl"


def scripts_in(command: str) -> Iterator[tuple[re.Match[str], str]]:
    """The words of the first simple command that name a program's file, with their full paths."""
    position = 0
    while word := _WORD.match(command, position):
        path = os.path.expanduser("".join(shlex.split(word[1])))
        is_program = path.endswith(_SCRIPT_SUFFIXES) or ("/" in path and os.access(path, os.X_OK))
        if is_program and os.path.isfile(path):
            yield word, os.path.abspath(path)
        position = word.end()


def anchored(command: str) -> str:
    """The command with its scripts named in full, since it will run in another folder."""
    for word, path in reversed(list(scripts_in(command))):
        command = command[: word.start(1)] + shlex.quote(path) + command[word.end(1) :]
    return command


def launch(command: str, job: Job) -> Launch:
    env = {"HOOKD_REPORT": str(job.scratch / _REPORT)}
    if job.skill:
        env["HOOKD_SKILL_DIR"] = str(job.skill)
    if job.model:
        env["HOOKD_MODEL"] = job.model
    return Launch(["/bin/sh", "-c", anchored(command)], env)


def read(stdout: str, job: Job) -> Answer:
    """What a command did is known only if it wrote a report."""
    report = job.scratch / _REPORT
    if not report.exists():
        return Answer(stdout)
    lines = list(events(report.read_text(encoding="utf-8-sig")))
    calls = []
    for line in lines:
        kind: CallKind = "shell" if "command" in line else "edit"
        outcome: Outcome = "denied" if line.get("denied") else "ok"
        paths = (str(line["edited"]),) if "edited" in line else ()
        if "command" in line or paths:
            calls.append(ToolCall(0, 0, kind, kind, str(line.get("command", "")), paths, outcome))
    costs = [float(line["cost"]) for line in lines if "cost" in line]
    loaded = any(line.get("loaded_skill") for line in lines)
    return Answer(stdout, sum(costs) if costs else None, tuple(calls), loaded)
