"""Claude Code's flags for an isolated run, and the events that it prints."""

import json
import shlex
import shutil
from pathlib import Path
from typing import Any

from hookd.core.errors import HookdError
from hookd.harnesses.job import (
    NETWORK_VARIABLES,
    Answer,
    Job,
    Launch,
    events,
    own_settings,
    variables,
)
from hookd.harnesses.session import CallKind, ToolCall

_LOGIN_VARIABLES = (
    *("ANTHROPIC_", "CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_USE_"),
    *("CLAUDE_CODE_SKIP_", "CLAUDE_CODE_DISABLE_", "DISABLE_", *NETWORK_VARIABLES),
)
_CLOUD_VARIABLES = {
    "CLAUDE_CODE_USE_BEDROCK": ("AWS_",),
    "CLAUDE_CODE_USE_VERTEX": ("GOOGLE_", "CLOUD_ML_", "VERTEX_"),
}
_LOGIN_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "model")
_TOOLS: dict[CallKind, tuple[str, ...]] = {
    "read": ("Read", "Glob", "Grep"),
    "edit": ("Edit", "Write", "NotebookEdit"),
    "shell": ("Bash",),
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names}
_PLUGIN = "local"


def launch(job: Job) -> Launch:
    own = own_settings("claude")
    login = _login(variables("") | own.get(("env",), {}))
    settings = {key: value for key in _LOGIN_SETTINGS if (value := own.get((key,), ""))}
    settings |= {"disableAllHooks": True, "permissions": {"allow": _rules(job)}}
    (job.scratch / "settings.json").write_text(json.dumps(settings), encoding="utf-8")
    tools = [name for name, kind in _KINDS.items() if kind in job.offered]
    command = [
        *("claude", "-p", "--output-format", "stream-json", "--verbose"),
        *("--setting-sources", "", "--settings", str(job.scratch / "settings.json")),
        *("--strict-mcp-config", "--no-session-persistence", "--permission-mode", "dontAsk"),
        *("--tools", ",".join([*tools, "Skill"] if job.skill else tools)),
        *([f"--model={job.model}"] if job.model else []),
        *(_as_plugin(job.skill, job.scratch) if job.skill else ["--disable-slash-commands"]),
    ]
    env = {
        # Its login is in the real home, so the home is swapped for its shell commands alone.
        "HOME": str(Path.home()),
        "CLAUDE_ENV_FILE": _shell_prelude(job, login),
        "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
        "DISABLE_AUTOUPDATER": "1",
    }
    if not job.offered:
        # Otherwise `@path` in the prompt would send that file to the model.
        env["CLAUDE_CODE_DISABLE_ATTACHMENTS"] = "1"
    return Launch(command, login | env)


def _login(source: dict[str, Any]) -> dict[str, str]:
    clouds = [name for on, names in _CLOUD_VARIABLES.items() if source.get(on) for name in names]
    return variables(*_LOGIN_VARIABLES, *clouds, source=source)


def _rules(job: Job) -> list[str]:
    """Reading needs no rule inside the workspace, and gets none outside it."""
    rules = ["Skill", *(f"Bash({start}:*)" for start in job.allowed_commands)]
    if "shell" in job.allowed:
        rules.append("Bash")
    if "edit" in job.allowed:
        rules.append(f"Edit(/{job.workspace}/**)")
    return rules


def _as_plugin(skill: Path, scratch: Path) -> list[str]:
    plugin = scratch / _PLUGIN
    document = shutil.copytree(skill, plugin / "skills" / skill.name) / "SKILL.md"
    # A skill's own grants would widen the run's allowlist, so their key is given another name.
    head, fence, body = document.read_bytes().partition(b"\n---")
    document.write_bytes(head.replace(b"allowed-tools", b"withheld-tools") + fence + body)
    (plugin / ".claude-plugin").mkdir()
    (plugin / ".claude-plugin/plugin.json").write_text(json.dumps({"name": _PLUGIN}))
    return ["--plugin-dir", str(plugin), "--add-dir", str(plugin / "skills")]


def _shell_prelude(job: Job, login: dict[str, str]) -> str:
    lines = [f"unset {shlex.quote(name)}" for name in login if name not in job.pass_env]
    if "HOME" not in job.pass_env:
        lines.append(f"export HOME={shlex.quote(str(job.home))}")
    path = job.scratch / "prelude.sh"
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return str(path)


def read(stdout: str, job: Job) -> Answer:
    stream = list(events(stdout))
    result = [event for event in stream if event["type"] == "result"][-1]
    if result["is_error"]:
        raise HookdError(str(result.get("result") or result["subtype"]))
    denied = {denial["tool_use_id"] for denial in result.get("permission_denials", ())}
    uses = [
        block
        for event in stream
        if event["type"] == "assistant"
        for block in event["message"]["content"]
        if block["type"] == "tool_use"
    ]
    denied |= {use["id"] for use in uses if _KINDS.get(use["name"]) not in (None, *job.offered)}
    calls = tuple(_call(use, use["id"] in denied) for use in uses)
    loaded = job.skill is not None and (
        any(_loads(use, job.skill.name) for use in uses)
        or job.prompt.split()[:1] == [f"/{job.skill.name}"]
    )
    return Answer(result["result"], result.get("total_cost_usd"), calls, loaded)


def _call(use: dict[str, Any], denied: bool) -> ToolCall:
    given = use["input"]
    paths = tuple(str(given[key]) for key in ("file_path", "notebook_path") if key in given)
    kind = _KINDS.get(use["name"], "other")
    command = str(given.get("command", ""))
    return ToolCall(0, 0, use["name"], kind, command, paths, "denied" if denied else "ok")


def _loads(use: dict[str, Any], name: str) -> bool:
    return use["name"] == "Skill" and str(use["input"].get("skill")).split(":")[-1] == name
