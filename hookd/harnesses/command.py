"""Any shell command as an agent: the prompt on stdin, the answer on stdout."""

import os
import re
import shlex
import shutil
from collections.abc import Iterator

from hookd.harnesses.job import Answer, Job, Launch, events
from hookd.harnesses.session import CallKind, Outcome, ToolCall

_WORD = re.compile(r"""\s*((?:[^\s'"\\;|&<>()]|'[^']*'|"(?:\\.|[^"\\])*"|\\.)++)""")
_SCRIPT_SUFFIXES = (".py", ".sh", ".js", ".mjs", ".cjs", ".ts", ".rb", ".pl")
# What may stand before a program: a variable, or a launcher with its options.
_VARIABLE = re.compile(r"\w+=")
_LAUNCHER = re.compile(
    r"(?:ba|da|k|z)?sh|python[\d.]*|node|deno|bun|ruby|perl|php|tsx|npx|uvx?|pipx"
    r"|poetry|env|exec|nice|time|timeout"
)
_OPTION = re.compile(r"-.*|[\d.]+[smh]?|run")
_REPORT = "report.jsonl"


def _text(word: re.Match[str]) -> str:
    return os.path.expanduser("".join(shlex.split(word[1])))


def _opening(command: str) -> Iterator[re.Match[str]]:
    """The words that launch the first program, and then that program, without its arguments."""
    position, is_launched = 0, False
    while word := _WORD.match(command, position):
        position, text = word.end(), _text(word)
        if _VARIABLE.match(text) or (is_launched and _OPTION.fullmatch(text)):
            continue
        yield word
        if not (is_launched := bool(_LAUNCHER.fullmatch(os.path.basename(text)))):
            return


def anchored(command: str) -> str:
    """The command with its program named in full, since it will run in another folder.

    An argument stays as it is: named in full, it would lead the agent to the person's own file.
    """
    for word in reversed(list(_opening(command))):
        name = _text(word)
        if os.path.isfile(name) and ("/" in name or not shutil.which(name)):
            full = shlex.quote(os.path.abspath(name))
            command = command[: word.start(1)] + full + command[word.end(1) :]
    return command


def scripts_in(command: str) -> list[str]:
    """The programs that a command runs from outside its folder, as far as its words show."""
    opening = [_text(word) for word in _opening(command)]
    others = [
        _text(word)
        for word in _WORD.finditer(command)
        if not command[: word.start(1)].rstrip().endswith(">")
    ]
    paths = opening + [p for p in others if p.endswith(_SCRIPT_SUFFIXES) or os.access(p, os.X_OK)]
    paths += [shutil.which(name) or "" for name in opening if "/" not in name]
    return [
        path
        for path in dict.fromkeys(paths)
        if os.path.isabs(path)
        and os.path.isfile(path)
        and os.access(path, os.R_OK)
        and not _LAUNCHER.fullmatch(os.path.basename(path))
    ]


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
