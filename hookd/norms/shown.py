"""Finds a command that the person stopped, and the one that took its place."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

import orjson

from hookd.core.shell import commands
from hookd.core.terms import word_set
from hookd.harnesses.session import ToolCall
from hookd.norms.model import Finding
from hookd.norms.occasions import trigger_of
from hookd.norms.signatures import signature
from hookd.norms.vocabulary import FAMILY_OF
from hookd.safety.redaction import excerpt, redact

_PATIENCE = 3  # commands after the stopped one, among which its replacement may come
_MAX_GAP = 600  # seconds
_MAX_COMMAND = 2000
_MAX_WORDS = 12
_QUOTED = 130
_NAME = re.compile(r"-{0,2}[A-Za-z][\w:.+-]{0,30}")
# Looking around and tidying up are what an agent does between two attempts.
_INCIDENTAL = word_set("""
    cd ls pwd cat head tail echo wc which sleep true sort export source mkdir printf tee
""")
_LOOKING = frozenset(("status", "diff", "log", "show"))
_RUNNERS = frozenset(("run", "exec", "-m", "x", "dlx"))
_KINDS = FAMILY_OF | {"rg": "searching", "ag": "searching", "pip3": "py-packages"}
_KINDS |= {"npx": "js-packages", "bunx": "js-packages", "find": "finding", "fd": "finding"}
_RIVAL_SUBCOMMANDS = (
    {"checkout", "switch"},
    {"checkout", "restore"},
    {"merge", "rebase"},
    {"reset", "revert"},
    {"install", "ci"},
)
_JOBS = {
    **dict.fromkeys(("i", "add", "ci", "sync", "install"), "install"),
    **dict.fromkeys(("pytest", "unittest", "jest", "vitest", "test"), "test"),
}


class _Stopped(NamedTuple):
    commands: list[list[str]]
    quote: str
    at: float
    patience: int


def find_shown(
    calls: Sequence[ToolCall], session_id: str, carried: str = ""
) -> tuple[list[Finding], str]:
    """`carried` is what the previous stretch of this transcript returned, and is safe to store."""
    stopped = _Stopped(*orjson.loads(carried)) if carried else None
    found = []
    for call in calls:
        if call.kind != "shell":
            continue
        if call.outcome in ("rejected", "interrupted"):
            text = redact(call.command)[:_MAX_COMMAND]
            stopped = _Stopped(_significant(text), excerpt(text, _QUOTED), call.at, _PATIENCE)
        elif stopped and call.outcome in ("ok", "error"):
            ran = _significant(redact(call.command)[:_MAX_COMMAND])
            if call.at - stopped.at > _MAX_GAP or ran == stopped.commands:
                stopped = None
            elif action := _lesson(stopped.commands, ran):
                found.append(_finding(action, stopped, call, session_id))
                stopped = None
            elif ran:
                left = stopped.patience - 1
                stopped = stopped._replace(patience=left) if left else None
    return found, orjson.dumps(list(stopped)).decode() if stopped else ""


def _significant(text: str) -> list[list[str]]:
    return [
        argv[:_MAX_WORDS]
        for argv in commands(text)
        if argv[0] not in _INCIDENTAL and not (argv[0] == "git" and _LOOKING & set(argv[1:2]))
    ][:_MAX_WORDS]


def _lesson(stopped: list[list[str]], ran: list[list[str]]) -> str:
    for old in (argv for argv in stopped if argv not in ran):
        for new in (argv for argv in ran if argv not in stopped):
            if action := _other_flags(old, new) or _other_program(old, new):
                return action
    return ""


def _other_program(old: list[str], new: list[str]) -> str:
    """The same job by other means. A command that merely came next teaches nothing."""
    if old[0] == new[0]:
        is_swap = {*old[1:2], *new[1:2]} in _RIVAL_SUBCOMMANDS
        before, after = (old[:2], new[:2]) if is_swap else ([], [])
    elif old[0] in new[1:4]:  # `uv run pytest` for `pytest`
        before, after = old[:1], new[: new.index(old[0]) + 1]
    else:
        before, after = (_head(old), _head(new)) if _do_one_job(old, new) else ([], [])
        are_operands = _apart(old)[1][1:] == _apart(new)[1][1:] and len(before) != len(after)
        if _are_rivals(old[0], new[0]) or are_operands:
            before, after = old[:1], new[:1]
    if not before or not all(_NAME.fullmatch(word) for word in before + after):
        return ""
    return f"Use `{' '.join(after)}` instead of `{' '.join(before)}`"


def _other_flags(old: list[str], new: list[str]) -> str:
    """The same command without an option that the person would not have, or with one they want."""
    (old_flags, old_rest), (new_flags, new_rest) = _apart(old), _apart(new)
    dropped, added = sorted(old_flags - new_flags), sorted(new_flags - old_flags)
    head = _head(old)
    if old_rest != new_rest or len(dropped) > 1 or len(added) > 1 or not (dropped or added):
        return ""
    if not all(_NAME.fullmatch(word) for word in head + dropped + added):
        return ""
    command = " ".join(head)
    if dropped and added:
        return f"Use `{command} {added[0]}` instead of `{command} {dropped[0]}`"
    return f"Don't use `{command} {dropped[0]}`" if dropped else f"Use `{command} {added[0]}`"


def _apart(argv: list[str]) -> tuple[set[str], list[str]]:
    flags = {word.partition("=")[0] for word in argv if word.startswith("-")}
    return flags, [word for word in argv if not word.startswith("-")]


def _head(argv: list[str]) -> list[str]:
    """The program with its subcommand, as in `git push` or `npm run test`."""
    size = 1
    while size < min(3, len(argv)) and (size == 1 or argv[size - 1] in _RUNNERS):
        if argv[size] not in _RUNNERS and not re.fullmatch(r"[a-z][a-z:-]*", argv[size]):
            break
        size += 1
    return argv[:size]


def _are_rivals(old: str, new: str) -> bool:
    return old in _KINDS and _KINDS[old] == _KINDS.get(new)


def _do_one_job(old: list[str], new: list[str]) -> bool:
    def job(argv: list[str]) -> set[str]:
        words = [word for word in argv if not word.startswith("-") and word not in _RUNNERS]
        return {_JOBS[word] for word in words[:3] if word in _JOBS} or set(words[1:])

    return _are_rivals(old[0], new[0]) or job(old) == job(new) != set()


def _finding(action: str, stopped: _Stopped, call: ToolCall, session_id: str) -> Finding:
    # A fork copies a call with its time, but under another session and on another line.
    when = repr(stopped.at) if stopped.at else f"{session_id}:{call.line}"
    act_id = "shown:" + hashlib.sha256(f"{when}\0{stopped.quote}".encode()).hexdigest()[:20]
    quote = f"Stopped `{stopped.quote}`, then ran `{excerpt(call.command, _QUOTED)}`"
    marked = signature(action)
    place = (act_id, call.line, call.at)
    return Finding("shown", *place, trigger_of(marked), action, quote, marked, promise=0.6)
