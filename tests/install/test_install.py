import inspect
import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import click
import pytest

from hookd.cli.main import cli
from hookd.core.actor import PERSON_ONLY
from hookd.core.files import names_in
from hookd.core.home import Home
from hookd.install.status import wired_harnesses

THEIRS = {"hooks": [{"type": "command", "command": "/opt/other/notify --harness claude"}]}
BY_HAND = {"hooks": [{"type": "command", "command": "hookd emit --harness claude"}]}
WRAPPED = {"hooks": [{"type": "command", "command": "/bin/nice /opt/hookd emit --harness claude"}]}
FULL = {
    "model": "большой",
    "permissions": {"allow": ["Bash(git *)"], "ask": [], "deny": ["Bash(rm *)"]},
    "hooks": {"Stop": [THEIRS, BY_HAND, WRAPPED], "SessionEnd": [], "PreToolUse": [THEIRS]},
}
ORIGINALS = {
    "no file": None,
    "empty file": b"",
    "empty object": b"{}",
    "one line": json.dumps(FULL).encode(),
    "tabs": json.dumps(FULL, indent="\t", ensure_ascii=False).encode(),
    "BOM and CRLF": json.dumps(FULL, indent=4).replace("\n", "\r\n").encode("utf-8-sig"),
    "only a BOM": "".encode("utf-8-sig"),
}


def fire(command, event="SessionEnd"):
    """As a harness that was started with none of this shell's variables."""
    payload = json.dumps({"hook_event_name": event, "session_id": "s", "cwd": "/"})
    environment = {name: os.environ[name] for name in ("HOME", "PATH")}
    return subprocess.run(command, shell=True, input=payload.encode(), env=environment).returncode


def test_every_harness_that_is_found_gets_its_events_and_no_tool_hook(run, files, commands):
    assert wired_harnesses() == []
    assert "until you trust them" in run("install", "--no-service")
    events = {"SessionStart", "UserPromptSubmit", "SubagentStart", "Stop", "SessionEnd"}
    assert commands(files["claude"]).keys() == commands(files["codex"]).keys() == events
    gemini_events = {"SessionStart", "BeforeAgent", "AfterAgent", "SessionEnd"}
    assert commands(files["gemini"]).keys() == gemini_events
    assert wired_harnesses() == ["claude", "codex", "gemini"]


def test_a_harness_on_path_counts_as_found_and_none_is_an_error(hookd, managers, user_home):
    assert "--harness claude" in hookd("install", status=1).stderr
    managers.provide("gemini")
    hookd("install")
    assert wired_harnesses() == ["gemini"]
    hookd("uninstall")
    assert [path.name for path in user_home.iterdir()] == [".gitconfig"]


@pytest.mark.parametrize("original", ORIGINALS.values(), ids=ORIGINALS)
def test_a_second_install_changes_nothing_and_uninstall_restores_every_byte(
    run, files, snapshot, original
):
    for path in files.values():
        if original is not None:
            path.write_bytes(original)
            path.chmod(0o640)
    before = snapshot()
    run("install")
    installed = snapshot()
    assert wired_harnesses() == ["claude", "codex", "gemini"]
    # Codex and Gemini CLI cannot read a file with a BOM.
    assert files["codex"].read_bytes()[:1] == files["gemini"].read_bytes()[:1] == b"{"
    assert run("install").count("already wired") == 3
    assert snapshot() == installed
    run("uninstall")
    assert snapshot() == before


def test_ours_go_after_other_tools_hooks_which_keep_their_position(run, files):
    files["codex"].write_text(json.dumps(FULL))
    run("install")
    assert json.loads(files["codex"].read_text())["hooks"]["Stop"][:-1] == FULL["hooks"]["Stop"]


def test_what_the_person_changed_in_between_survives_uninstall(run, files):
    run("install")
    document = json.loads(files["claude"].read_text())
    document["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    document["permissions"]["allow"].append("Bash(hookd norms *)")
    files["claude"].write_text(json.dumps(document | {"theme": "dark"}))
    run("uninstall")
    assert json.loads(files["claude"].read_text()) == {
        "hooks": {"Stop": [THEIRS]},
        "permissions": {"allow": ["Bash(hookd norms *)"]},
        "theme": "dark",
    }


def test_uninstall_needs_no_record(run, files, snapshot, home):
    files["claude"].write_text('{"theme": "dark"}\n')
    before = snapshot()
    run("install", "--harness", "claude")
    shutil.rmtree(home.state)
    run("uninstall")
    assert snapshot() == before
    assert "not installed" in run("uninstall")


def test_comments_in_geminis_settings_stay(run, files):
    original = '// Mine\n{\n  /* why */ "proxy": "http://a/*b*/" // keep\n}\n'
    files["gemini"].write_text(original)
    run("install")
    assert files["gemini"].read_text().startswith(original[:-11] + ", // keep\n")
    run("uninstall")
    assert files["gemini"].read_text() == original


@pytest.mark.parametrize(
    ("content", "place"),
    [
        (b'{\n  "theme": "dark",\n}', "not valid JSON at line"),
        (b'{"theme": "dark"} // Claude Code takes no comments', "line 1, column 19"),
        (b"[]", "not a JSON object"),
        (b'{"hooks": []}', "hooks should be an object"),
        (b'{"hooks": {"Stop": "notify"}}', "hooks.Stop should be an array"),
        (b'{"permissions": {"ask": null}}', "permissions.ask should be an array"),
        ("{}".encode("utf-16"), "not UTF-8"),
    ],
)
def test_settings_that_cannot_be_understood_are_untouched_and_stop_no_other(
    run, files, content, place
):
    files["claude"].write_bytes(content)
    said = run("install", status=1)
    assert place in said
    assert str(files["claude"]) in said
    assert files["claude"].read_bytes() == content
    assert wired_harnesses() == ["codex", "gemini"]


def test_a_linked_file_stays_a_link(run, files, tmp_path):
    target = tmp_path / "dotfiles.json"
    target.write_text("{}\n")
    files["claude"].symlink_to(target)
    run("install")
    assert "emit --harness claude" in target.read_text()
    run("uninstall")
    assert (files["claude"].is_symlink(), target.read_text()) == (True, "{}\n")


def test_a_read_only_file_is_not_replaced(run, files):
    files["claude"].write_text("{}")
    files["claude"].chmod(0o444)
    assert "read-only" in run("install", status=1)
    assert files["claude"].read_text() == "{}"


def test_a_dry_run_shows_the_entries_and_no_secret_and_writes_nothing(
    run, files, snapshot, home, managers
):
    managers.provide("systemctl")
    key = "sk-ant-api03-" + "Zx9Qw7Lm" * 10
    files["claude"].write_text(json.dumps({"env": {"ANTHROPIC_API_KEY": key}}))
    before = snapshot()
    said = run("install", "--dry-run")
    assert "emit --harness claude" in said
    assert "hookd.service" in said
    assert key not in said
    assert (snapshot(), os.path.exists(home.state)) == (before, False)
    assert managers.calls == ["systemctl --user show-environment"]
    run("install")
    installed = snapshot()
    assert "Delete" in run("uninstall", "--dry-run")
    assert snapshot() == installed


@pytest.mark.parametrize("variable", ["HOOKD_HOME", "XDG_STATE_HOME", "UNRELATED"])
def test_a_wired_command_finds_the_state_from_any_path_without_the_variables(
    run, files, commands, awkward_hookd, monkeypatch, tmp_path, variable
):
    monkeypatch.delenv("HOOKD_HOME")
    monkeypatch.setenv(variable, str(tmp_path / "it's my $state"))
    run("install", "--no-service")
    assert [fire(commands(path)["SessionEnd"]) for path in files.values()] == [0, 0, 0]
    assert len(names_in(Home.from_environment().waiting_events)) == 3
    run("uninstall")
    assert [path.exists() for path in files.values()] == [False] * 3


def test_installing_from_another_path_replaces_the_entries(run, files, hookd, awkward_hookd):
    hookd("install")
    expected = {name: path.read_text() for name, path in files.items()}
    run("install")
    assert all(path.read_text().count("hookd' emit") >= 4 for path in files.values())
    hookd("install")
    assert {name: json.loads(path.read_text()) for name, path in files.items()} == {
        name: json.loads(text) for name, text in expected.items()
    }


def test_a_link_to_the_command_as_pipx_makes_is_wired_by_its_target(files, commands, tmp_path):
    real = Path(sys.executable).with_name("hookd")
    (tmp_path / "hookd").symlink_to(real)
    subprocess.run([tmp_path / "hookd", "install"], check=True, capture_output=True)
    assert f" {real.resolve()} emit" in commands(files["claude"])["Stop"]


def test_a_missing_hookd_exits_with_the_one_status_that_gemini_takes_for_a_warning(
    run, files, commands, awkward_hookd
):
    run("install")
    awkward_hookd.unlink()
    assert fire(commands(files["gemini"])["BeforeAgent"], "BeforeAgent") == 1


def test_each_harnesss_own_variable_moves_its_settings_and_uninstall_remembers(
    run, tmp_path, monkeypatch, commands
):
    variables = ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME")
    with monkeypatch.context() as patch:
        for variable in variables:
            patch.setenv(variable, str(tmp_path / variable))
        run("install", "--harness", "claude", "--harness", "codex", "--harness", "gemini")
    start = commands(tmp_path / "GEMINI_CLI_HOME/.gemini/settings.json")["SessionStart"]
    assert all(f"{variable}={tmp_path / variable} " in start for variable in variables)
    assert wired_harnesses() == ["claude", "codex", "gemini"]
    run("uninstall")
    assert list(tmp_path.iterdir()) == []


def test_one_harness_can_be_uninstalled_alone(run, files):
    run("install")
    run("uninstall", "--harness", "codex")
    assert wired_harnesses() == ["claude", "gemini"]


def test_each_harness_allows_only_the_lesson_command(run, files):
    run("install")
    permissions = json.loads(files["claude"].read_text())["permissions"]
    [allowed] = permissions["allow"]
    assert allowed.endswith("/hookd lesson *)")
    assert "Bash(*hookd proposals approve*)" in permissions["ask"]
    rules = (files["codex"].parent / "rules/hookd.rules").read_text().splitlines()
    [allowed] = [rule for rule in rules if "allow" in rule]
    assert allowed.endswith('/hookd", "lesson"], decision="allow")')
    policy = tomllib.loads((files["gemini"].parent / "policies/hookd.toml").read_text())
    [allowed] = [rule for rule in policy["rule"] if rule["decision"] == "allow"]
    assert allowed["commandPrefix"].endswith("/hookd lesson")


@pytest.mark.parametrize("deed", PERSON_ONLY)
def test_every_command_that_a_harness_asks_about_exists(run, deed):
    assert f" {deed} [OPTIONS]" in run(*deed.split(), "--help")


def _guarded(command, words=()):
    if "\n    require_person(" in inspect.getsource(command.callback):
        yield " ".join(words)
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _guarded(command.get_command(context, name), (*words, name))


def test_a_harness_asks_about_every_command_that_always_refuses_an_agent():
    guarded = set(_guarded(cli))
    assert "norms confirm" in guarded
    assert guarded - set(PERSON_ONLY) == set()


def test_a_session_is_warned_when_the_daemon_never_came_up(run, files, home, hookd):
    os.makedirs(home.state)
    Path(home.config).write_text("[health]\ngrace_minutes = 0.001\n")
    run("install", "--no-service")
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    assert "never came up" in hookd("emit", stdin=start).stdout


def test_the_step_after_installing_is_to_scan(run, files):
    run("install")
    assert "Next: `hookd scan`" in run()
