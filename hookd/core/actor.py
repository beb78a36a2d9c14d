"""Whether a person or an agent is running this command. A guard, not a sandbox."""

import os

from hookd.core.errors import HookdError

_PERSON_ONLY = {
    "norms": "add edit confirm pin promote demote enforce review import",
    "team": "init share vote accept trust leave",
    "proposals": "approve waive apply",
    "skills": "rollback register",
    "skills cases": "review register unregister",
    "sessions": "dismiss",
    "projects": "include purge move",
    "": "resume uninstall",
}
# The commands that `hookd install` has a harness ask about, before its agent runs one.
PERSON_ONLY = [
    f"{group} {verb}".strip() for group, verbs in _PERSON_ONLY.items() for verb in verbs.split()
]

# Each is set in the shell that a harness gives its agent. Cursor's and OpenCode's are unobserved.
_AGENT_VARIABLES = {
    "CLAUDECODE": "claude",
    "CODEX_THREAD_ID": "codex",
    "CODEX_SANDBOX": "codex",
    "CODEX_SANDBOX_NETWORK_DISABLED": "codex",
    "CODEX_CI": "codex",
    "GEMINI_CLI": "gemini",
    "CURSOR_AGENT": "cursor",
    "OPENCODE": "opencode",
    "AI_AGENT": "other",
}


def _agent_variable() -> str | None:
    return next((name for name in _AGENT_VARIABLES if os.environ.get(name)), None)


def actor() -> str:
    """`person`, or `agent:` and the harness."""
    variable = _agent_variable()
    return f"agent:{_AGENT_VARIABLES[variable]}" if variable else "person"


def require_person(deed: str) -> None:
    if variable := _agent_variable():
        raise HookdError(
            f"Only a person may {deed}, and this is an agent's shell ({variable} is set).",
            "Ask the person to run the command in their own terminal.",
        )
