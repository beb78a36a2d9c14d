"""Gemini CLI's flags for an isolated run, and the events that it prints."""

import json
import shutil
from typing import Any

from hookd.core.errors import HookdError
from hookd.harnesses.job import (
    NETWORK_VARIABLES,
    Answer,
    Job,
    Launch,
    events,
    own_settings,
    share_login,
    variables,
)
from hookd.harnesses.locations import harness_home
from hookd.harnesses.session import CallKind, ToolCall

_LOGIN_VARIABLES = ("GEMINI_API_KEY", "GEMINI_MODEL", "GOOGLE_", *NETWORK_VARIABLES)
_LOGIN_FILES = ("oauth_creds.json", "google_accounts.json", "gemini-credentials.json", ".env")
_TOOLS: dict[CallKind, tuple[str, ...]] = {
    "read": ("read_file", "list_directory", "glob", "grep_search"),
    "edit": ("replace", "write_file"),
    "shell": ("run_shell_command",),
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names}


def launch(job: Job) -> Launch:
    # No flag stops its hooks or its saving of the chat, so it gets a home that is thrown away.
    home = job.home / ".gemini"
    share_login(harness_home("gemini"), home, *_LOGIN_FILES)
    own = own_settings("gemini")
    login = variables(*_LOGIN_VARIABLES)
    hidden = [name for name in login if name not in job.pass_env]
    settings = {key: own.get((key,), {}) for key in ("model", "privacy")} | {
        "security": {
            "auth": own.get(("security", "auth"), {}),
            "environmentVariableRedaction": {"enabled": True, "blocked": hidden},
        },
        "general": {"enableAutoUpdate": False},
        "hooksConfig": {"enabled": False},
    }
    (home / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    (home / "policies").mkdir()
    (home / "policies/run.toml").write_text(_policy(job), encoding="utf-8")
    if job.skill:
        shutil.copytree(job.skill, home / "skills" / job.skill.name)
    command = ["gemini", "--skip-trust", "--output-format", "stream-json"]
    command += [f"--model={job.model}"] if job.model else []
    return Launch(command, login | {"HOME": str(job.home)})


def _policy(job: Job) -> str:
    names = [name for name, kind in _KINDS.items() if kind in job.allowed]
    rules: list[dict[str, object]] = [{"toolName": "*", "decision": "deny", "priority": 1}]
    allow = {"decision": "allow", "priority": 3}
    rules += [{"toolName": name, **allow} for name in names + ["activate_skill"] * bool(job.skill)]
    # A tool that is denied outright is hidden from the model, which then could not try it.
    for start in job.allowed_commands or ["true"] * ("shell" in job.offered):
        rules.append({"toolName": "run_shell_command", "commandPrefix": start, **allow})
    return "".join(
        "[[rule]]\n"
        + "".join(f"{k} = {json.dumps(v, ensure_ascii=False)}\n" for k, v in rule.items())
        for rule in rules
    )


def read(stdout: str, job: Job) -> Answer:
    stream = list(events(stdout))
    result = [event for event in stream if event["type"] == "result"][-1]
    if result["status"] != "success":
        raise HookdError(str(result["error"]["message"]))
    denied = {event["tool_id"] for event in stream if _is_denial(event)}
    text, uses = "", []
    for event in stream:
        if event["type"] == "tool_use":
            text = ""
            uses.append(event)
        elif event["type"] == "message" and event["role"] == "assistant":
            text += event["content"]
    loaded = job.skill is not None and any(
        use["tool_name"] == "activate_skill" and use["parameters"].get("name") == job.skill.name
        for use in uses
    )
    return Answer(text, None, tuple(_call(use, use["tool_id"] in denied) for use in uses), loaded)


def _call(use: dict[str, Any], denied: bool) -> ToolCall:
    name, given = use["tool_name"], use["parameters"]
    paths = (str(given["file_path"]),) if "file_path" in given else ()
    command = str(given.get("command", ""))
    return ToolCall(
        0, 0, name, _KINDS.get(name, "other"), command, paths, "denied" if denied else "ok"
    )


def _is_denial(event: dict[str, Any]) -> bool:
    error = event.get("error", {}) if event["type"] == "tool_result" else {}
    if error.get("type") == "tool_not_registered":
        return any(f'Tool "{name}" not found' in error["message"] for name in _KINDS)
    return error.get("type") == "policy_violation" or "not in workspace" in error.get("message", "")
