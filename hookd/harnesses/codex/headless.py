"""Codex's flags for an isolated run, and the events that it prints."""

import json
import re
import shutil
import tomllib
from collections.abc import Iterator
from typing import Any

from hookd.core.errors import HookdError
from hookd.harnesses.job import (
    NETWORK_VARIABLES,
    Answer,
    Job,
    Launch,
    events,
    share_login,
    variables,
)
from hookd.harnesses.locations import harness_home
from hookd.harnesses.session import ToolCall

_LOGIN_VARIABLES = ("OPENAI_", "CODEX_API_KEY", "CODEX_CA_CERTIFICATE", *NETWORK_VARIABLES)
_LOGIN_SETTINGS = (
    *("model", "model_provider", "model_providers", "model_reasoning_effort", "analytics"),
    *("openai_base_url", "chatgpt_base_url", "forced_login_method"),
)
_FEATURES_OFF = (
    *("hooks", "apps", "plugins", "goals", "image_generation", "view_image"),
    *("browser_use", "computer_use", "tool_suggest", "sleep_tool", "shell_snapshot"),
    "unbounded_connection_retries",
)
_HOME = "codex"
_SANDBOX_REFUSAL = (
    r"(?i)read-only file system|operation not permitted|permission denied|sandbox|Rejected\("
)
# The arguments of a call are JSON, or JavaScript when the model works in code mode.
_COMMAND_LITERAL = r"""\bcmd"?\s*:\s*("(?:\\.|[^"\\])*"|'[^']*'|`[^`]*`)"""
_PATCHED_FILE = r"\*\*\* (?:Add|Update|Delete) File: ([^\n\\]+)"


def launch(job: Job) -> Launch:
    # Its transcript is needed for `_calls`, and is thrown away with this home.
    home = job.scratch / _HOME
    share_login(harness_home("codex"), home, "auth.json")
    own_settings = _own_settings()
    settings = {key: own_settings[key] for key in _LOGIN_SETTINGS if key in own_settings}
    provider = settings.get("model_providers", {}).get(settings.get("model_provider"), {})
    keys = [provider.get("env_key"), *provider.get("env_http_headers", {}).values()]
    login = variables(*_LOGIN_VARIABLES, *filter(None, keys))
    settings |= {
        "approval_policy": "never",
        "agents": {"enabled": False},
        # A login shell would replace the person's PATH.
        "allow_login_shell": False,
        "web_search": "disabled",
        "check_for_update_on_startup": False,
        "features": dict.fromkeys(_FEATURES_OFF, False) | {"shell_tool": bool(job.offered)},
        "shell_environment_policy": {"exclude": [n for n in login if n not in job.pass_env]},
        "sandbox_workspace_write": {"network_access": False, "exclude_slash_tmp": True},
    }
    lines = (f"{key} = {_toml(value)}\n" for key, value in settings.items())
    (home / "config.toml").write_text("".join(lines), encoding="utf-8")
    if job.skill:
        shutil.copytree(job.skill, job.home / ".agents/skills" / job.skill.name)
    # Codex has no allowlist of commands. Its sandbox, which has no network, stands in for one.
    sandbox = "workspace-write" if set(job.allowed) - {"read"} else "read-only"
    command = [
        *("codex", "exec", "--json", "--skip-git-repo-check", "--ignore-rules"),
        *("--sandbox", sandbox, *([f"--model={job.model}"] if job.model else []), "-"),
    ]
    return Launch(command, login | {"CODEX_HOME": str(home), "HOME": str(job.home)})


def _own_settings() -> dict[str, Any]:
    path = harness_home("codex") / "config.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError:
        raise HookdError(f"{path}, which says how it signs in, is not valid TOML") from None


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    return json.dumps(value, ensure_ascii=False)


def read(stdout: str, job: Job) -> Answer:
    stream = list(events(stdout))
    end = [event for event in stream if event["type"] in ("turn.completed", "turn.failed")][-1]
    if end["type"] == "turn.failed":
        raise HookdError(str(end["error"]["message"]))
    items = [event["item"] for event in stream if event["type"] == "item.completed"]
    texts = [item["text"] for item in items if item["type"] == "agent_message"]
    rollout = min(job.scratch.glob(f"{_HOME}/sessions/*/*/*/rollout-*.jsonl"))
    rows = [row["payload"] for row in events(rollout.read_text(encoding="utf-8"))]
    calls = tuple(_calls(rows))
    loaded = job.skill is not None and (
        any(f"{job.skill.name}/SKILL.md" in call.command for call in calls)
        or f"${job.skill.name}" in re.findall(r"\$[\w-]+", job.prompt)
    )
    return Answer(texts[-1] if texts else "", None, calls, loaded)


def _calls(rows: list[dict[str, Any]]) -> Iterator[ToolCall]:
    """A call that the sandbox stops is in no event and no item, only in the model's request."""
    items = [row["item"] for row in rows if row.get("type") == "item_completed"]
    ran = {item["command"][-1] for item in items if item["type"] == "CommandExecution"}
    requests: dict[str, str] = {}
    for row in rows:
        kind = row.get("type", "")
        if kind in ("function_call", "custom_tool_call"):
            requests[row["call_id"]] = row.get("arguments") or row.get("input", "")
        elif kind.endswith("_call_output"):
            yield from _stopped(requests.get(row["call_id"], ""), json.dumps(row["output"]), ran)
        elif kind == "item_completed" and row["item"]["type"] == "CommandExecution":
            yield ToolCall(0, 0, "shell", "shell", row["item"]["command"][-1])
        elif kind == "item_completed" and row["item"]["type"] == "FileChange":
            yield ToolCall(0, 0, "apply_patch", "edit", paths=tuple(row["item"]["changes"]))


def _stopped(request: str, output: str, ran: set[str]) -> Iterator[ToolCall]:
    if "patch rejected:" in output and (paths := re.findall(_PATCHED_FILE, request)):
        yield ToolCall(0, 0, "apply_patch", "edit", paths=tuple(paths), outcome="denied")
    elif re.search(_SANDBOX_REFUSAL, output):
        for literal in re.findall(_COMMAND_LITERAL, request):
            is_json = literal.startswith('"')
            command = json.loads(literal, strict=False) if is_json else literal[1:-1]
            if command not in ran:
                yield ToolCall(0, 0, "shell", "shell", command, outcome="denied")
