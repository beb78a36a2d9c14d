"""How to run this hookd from a process that shares neither PATH nor variables with this one."""

import os
import shlex
import sys
import sysconfig

from hookd.core.errors import HookdError

_XDG_DEFAULTS = {"XDG_CONFIG_HOME": "~/.config", "XDG_STATE_HOME": "~/.local/state"}
_HARNESS_VARIABLES = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")


def program() -> str:
    """The `hookd` of this installation, behind any link that pipx or uv made to it."""
    folders = [sysconfig.get_path("scripts")]
    if os.path.basename(sys.argv[0]).startswith("hookd"):
        folders.insert(0, os.path.dirname(os.path.realpath(sys.argv[0])))
    for folder in folders:
        if os.access(path := os.path.join(folder, "hookd"), os.X_OK):
            return path
    raise HookdError(
        "This Python has no `hookd` command for a harness to run.",
        "Install hookd with pipx, uv tool or pip, and run that `hookd`.",
    )


def _folders(*names: str) -> dict[str, str]:
    values = {name: os.environ.get(name) for name in names}
    return {k: os.path.abspath(os.path.expanduser(v)) for k, v in values.items() if v}


def state_variables() -> dict[str, str]:
    """Those that move hookd's own files from where they would otherwise be."""
    return _folders("HOOKD_HOME") or {
        name: value
        for name, value in _folders(*_XDG_DEFAULTS).items()
        if os.path.isabs(os.environ[name]) and value != os.path.expanduser(_XDG_DEFAULTS[name])
    }


def daemon_variables() -> dict[str, str]:
    """The daemon must also know where each harness keeps its transcripts."""
    return state_variables() | _folders(*_HARNESS_VARIABLES)


def command(variables: dict[str, str]) -> list[str]:
    """The words that run hookd with these variables, in any shell."""
    path = program()
    # Codex matches no rule to a command whose first word is quoted.
    if not variables and (shlex.quote(path) == path or "=" in path):
        return [path]
    if "=" in path:
        raise HookdError(
            f"{', '.join(variables)} cannot be passed to {path}, since that path has a `=`.",
            "Install hookd in another folder.",
        )
    return ["/usr/bin/env", *(f"{name}={value}" for name, value in variables.items()), path]
