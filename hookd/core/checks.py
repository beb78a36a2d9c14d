"""Checks: the part of a norm that can be read off an agent's tool calls.

The before-tool hook loads this, so it imports only `os` and its neighbours.
"""

import os

from hookd.core.errors import HookdError
from hookd.core.invocations import distance, milder_form
from hookd.core.shell import UNKNOWN, Command, parse
from hookd.core.touching import changed_by, covers, is_inside

FOLLOWED = "followed"
BROKEN = "broken"

MAX_CHECK = 200
_FORMS = {
    "prefer": ("prefer", "use", "over", "over"),
    "never_run": ("never run", "command", "", ""),
    "never_touch": ("never touch", "path", "", ""),
    "before": ("run", "first", "before", "then"),
}
_HELP = (
    'Write it like "prefer pnpm over npm", "never run git push --force", "never touch dist/**"'
    ' or "run pytest before git commit".'
)
# What was run ahead of these vouches for the files as they were then.
_HANDOVERS = ("git commit", "git push", "gh pr")
_PROSE_FILES = (".md", ".mdx", ".rst", ".txt")


def parse_check(text: str) -> dict[str, str]:
    text = " ".join(text.split())
    if len(text) > MAX_CHECK:
        raise HookdError(f"The check has {len(text):,} characters, and the limit is {MAX_CHECK}.")
    if not text.isprintable():
        raise HookdError("The check holds a control or invisible character.", _HELP)
    for kind, (opening, first, joint, second) in _FORMS.items():
        if text[: len(opening) + 1].lower() != f"{opening} ":
            continue
        rest = text[len(opening) + 1 :]
        values = rest.split(f" {joint} ") if joint else [rest]
        names = [first, second] if joint else [first]
        if len(values) != len(names):
            break
        read = _path if kind == "never_touch" else _command
        values = [read(_unquoted(value)) for value in values]
        if len(set(values)) < len(values):
            raise HookdError(f"The check names `{values[0]}` on both sides.", _HELP)
        return {"kind": kind, **dict(zip(names, values, strict=True))}
    raise HookdError(f"'{text}' is not a check.", _HELP)


def _unquoted(value: str) -> str:
    while len(value) > 1 and value[0] in "`'\"" and value.find(value[0], 1) == len(value) - 1:
        value = value[1:-1].strip()
    return value


def _command(value: str) -> str:
    found = parse(value)
    if len(found) != 1 or not found[0].argv or found[0].writes or UNKNOWN in found[0].argv:
        raise HookdError(
            f"'{value}' is not one simple command.", "Leave out pipes and redirections."
        )
    if not found[0].argv[0][:1].isalnum():
        raise HookdError(f"'{value}' does not start with a program's name.", _HELP)
    return value


def _path(value: str) -> str:
    if not value.strip("./") or ".." in value.split("/") or "{" in value or ", " in value:
        raise HookdError(
            f"'{value}' is not one path pattern.",
            "Give a name, or a path from the top of the project. `*`, `**` and `?` may be used.",
        )
    return value


def describe(check: dict[str, str]) -> str:
    """The text that `parse_check` reads back as this check."""
    opening, first, joint, second = _FORMS[check["kind"]]
    return f"{opening} {check[first]}" + (f" {joint} {check[second]}" if joint else "")


def tools_concerned(check: dict[str, str]) -> set[str]:
    if check["kind"] == "never_touch" or _goes_stale(check):
        return {"shell", "edit"}
    return {"shell"}


def _goes_stale(check: dict[str, str]) -> bool:
    return check["kind"] == "before" and check["then"].startswith(_HANDOVERS)


def judge(
    check: dict[str, str], command: str, edited: list[str], cwd: str, root: str, primed: bool
) -> tuple[str, bool]:
    """Whether one tool call FOLLOWED the check, has BROKEN it, or has nothing to do with it ("").

    `primed` says that a `before` check's first command has run. Pass on the value returned.
    """
    kind = check["kind"]
    if kind == "never_touch":
        return _judge_changes(check["path"], command, edited, cwd, root), primed
    if primed and _goes_stale(check):
        primed = not any(_is_source(os.path.join(cwd, path), root) for path in edited)
    named = [each for name in _FORMS[kind][1::2] if name for each in parse(check[name])[:1]]
    # Most calls name neither program, and parsing a long script is the hook's dearest step.
    bare = command.replace("\\", "").replace("'", "").replace('"', "")
    if not any(each.argv[0] in bare for each in named):
        return "", primed
    commands = parse(command)
    if kind == "before":
        return _judge_order(named[0], named[1], commands, primed)
    if kind == "prefer":
        verdicts = {_judge_choice(named[0], named[1], each) for each in commands}
    else:
        verdicts = {_judge_ban(named[0], each) for each in commands}
    return (BROKEN if BROKEN in verdicts else max(verdicts, default="")), primed


def _is_source(path: str, root: str) -> bool:
    return not path.endswith(_PROSE_FILES) and is_inside(root, path)


def _judge_choice(use: Command, over: Command, command: Command) -> str:
    to_use, to_over = distance(use, command), distance(over, command)
    if to_use is None or to_over is None:
        return "" if to_use == to_over else BROKEN if to_use is None else FOLLOWED
    # `uv run pytest` is both of its names: the closer one counts, and then the fuller one.
    return FOLLOWED if (to_use, -_length(use)) <= (to_over, -_length(over)) else BROKEN


def _length(named: Command) -> int:
    return len("".join(named.argv)) + len(named.wrappers) + len(named.assignments)


def _judge_ban(banned: Command, command: Command) -> str:
    if distance(banned, command) is not None:
        return BROKEN
    return "" if distance(milder_form(banned), command) is None else FOLLOWED


def _judge_order(
    first: Command, then: Command, commands: list[Command], primed: bool
) -> tuple[str, bool]:
    verdict = ""
    for command in commands:
        choice = _judge_choice(first, then, command)
        if choice == FOLLOWED:
            primed = True
        elif choice and not primed:
            # An enforced check refuses the whole call, so nothing later in it counts as run.
            return BROKEN, False
        elif choice:
            verdict = FOLLOWED
    return verdict, primed


def _judge_changes(pattern: str, command: str, edited: list[str], cwd: str, root: str) -> str:
    changes = {(os.path.join(cwd, path), False) for path in edited}
    patch = command
    for each in parse(command):
        changes.update(changed_by(each, patch, cwd))
        patch = "" if each.argv[:1] == ["apply_patch"] else patch
    if any(covers(pattern, root, path, whole) for path, whole in changes):
        return BROKEN
    return FOLLOWED if any(is_inside(root, path) for path, _ in changes) else ""
