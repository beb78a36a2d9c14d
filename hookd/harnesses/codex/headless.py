"""Codex's flags for an isolated run, and the events that it prints."""

import json
import shlex
import shutil
import tomllib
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
from hookd.harnesses.session import Outcome, ToolCall

_LOGIN_VARIABLES = ("OPENAI_", "CODEX_API_KEY", "CODEX_CA_CERTIFICATE", *NETWORK_VARIABLES)
_LOGIN_SETTINGS = (
    *("model", "model_provider", "model_providers", "model_reasoning_effort", "analytics"),
    *("openai_base_url", "chatgpt_base_url", "forced_login_method"),
)
_FEATURES_OFF = (
    *("hooks", "apps", "plugins", "multi_agent", "goals", "image_generation", "view_image"),
    *("browser_use", "computer_use", "tool_suggest", "sleep_tool", "shell_snapshot"),
    "unbounded_connection_retries",
)


def launch(job: Job) -> Launch:
    home = job.scratch / "codex"
    share_login(harness_home("codex"), home, "auth.json")
    own_settings = _own_settings()
    settings = {key: own_settings[key] for key in _LOGIN_SETTINGS if key in own_settings}
    provider = settings.get("model_providers", {}).get(settings.get("model_provider"), {})
    keys = [provider.get("env_key"), *provider.get("env_http_headers", {}).values()]
    login = variables(*_LOGIN_VARIABLES, *filter(None, keys))
    settings |= {
        "approval_policy": "never",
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
        *("codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--ignore-rules"),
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
    calls = tuple(
        _call(item) for item in items if item["type"] in ("command_execution", "file_change")
    )
    loaded = job.skill is not None and any(
        f"{job.skill.name}/SKILL.md" in call.command for call in calls
    )
    return Answer(texts[-1] if texts else "", None, calls, loaded)


def _call(item: dict[str, Any]) -> ToolCall:
    outcome: Outcome = "denied" if item["status"] == "declined" else "ok"
    if item["type"] == "file_change":
        paths = tuple(change["path"] for change in item["changes"])
        return ToolCall(0, 0, "apply_patch", "edit", "", paths, outcome)
    words = shlex.split(item["command"])
    command = words[2] if words[1:2] in (["-lc"], ["-c"]) else item["command"]
    return ToolCall(0, 0, "shell", "shell", command, (), outcome)
