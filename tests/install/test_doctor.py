import json
import os
from pathlib import Path

import pytest

from hookd.core.files import names_in
from hookd.harnesses.codex.settings import CodexSettings
from hookd.harnesses.wiring import Hook


@pytest.fixture
def installed(run, files):
    run("install", "--harness", "claude", "--harness", "gemini")


@pytest.fixture
def failures(run):
    def examine():
        document = json.loads(run("doctor", "--json", status=1))
        assert document["ok"] is False
        return {c["name"]: c["detail"] for c in document["checks"] if c["state"] == "failed"}

    return examine


def change(path, **settings):
    path.write_text(json.dumps(json.loads(path.read_text()) | settings))


def test_a_sound_installation_passes_and_the_test_event_leaves_no_trace(installed, run, home):
    said = run("doctor")
    assert said.count("reached the spool") == 2
    assert "hookd install --harness codex" in said
    assert names_in(home.waiting_events) == []


def test_no_installation_fails(files, failures):
    assert failures()["Hooks"] == "No harness runs hookd. Run: hookd install"


@pytest.mark.parametrize(
    ("harness", "settings", "finding"),
    [
        ("claude", {"disableAllHooks": True}, "Remove disableAllHooks"),
        ("claude", {"hooks": {}}, "No hooks in"),
        ("gemini", {"hooksConfig": {"enabled": False}}, "Remove hooksConfig.enabled"),
        ("gemini", {"hooksConfig": {"disabled": ["hookd"]}}, "/hooks enable hookd"),
    ],
)
def test_hooks_that_were_switched_off_are_found(
    installed, files, failures, harness, settings, finding
):
    change(files[harness], **settings)
    [detail] = failures().values()
    assert finding in detail


def test_a_missing_event_and_a_bom_are_found_and_install_mends_them(
    installed, files, failures, run
):
    hooks = json.loads(files["claude"].read_text())["hooks"]
    del hooks["Stop"]
    change(files["claude"], hooks=hooks)
    files["gemini"].write_text(files["gemini"].read_text(), "utf-8-sig")
    found = failures()
    assert "No hook for Stop" in found["Claude Code"]
    assert "BOM" in found["Gemini CLI"]
    run("install", "--harness", "claude", "--harness", "gemini")
    assert "out of date" not in run("doctor")


def test_a_lost_allow_rule_is_a_warning(installed, files, run):
    change(files["claude"], permissions={})
    assert "out of date" in run("doctor")


def test_a_hookd_that_is_broken_or_gone_is_found(awkward_hookd, installed, failures):
    awkward_hookd.write_text("#!/bin/sh\necho No module named hookd >&2; exit 1\n")
    assert "No module named hookd" in failures()["Claude Code test event"]
    awkward_hookd.unlink()
    assert "is gone" in failures()["Claude Code"]


def test_hooks_that_write_to_another_home_are_found(installed, failures, monkeypatch, tmp_path):
    monkeypatch.setenv("HOOKD_HOME", str(tmp_path))
    assert "another HOOKD_HOME" in failures()["Claude Code test event"]


def test_a_mistake_in_the_configuration_names_its_key(installed, failures, home):
    Path(home.config).write_text("[friction]\nthreshhold = 1\n")
    assert "threshhold" in failures()["Configuration"]


def test_a_stopped_service_is_found(files, run, managers, failures):
    managers.provide("systemctl", "*is-active*timer) exit 3;;")
    run("install", "--harness", "claude")
    assert "Not active: hookd-health.timer" in failures()["Service"]


def test_a_lost_tool_hook_is_found(installed, files, run, failures, repo):
    before = files["claude"].read_text()
    run("norms", "enforce", json.loads(run("norms", "add", "Never run npm", "--json"))["id"])
    files["claude"].write_text(before)
    assert "before-tool hook is missing" in failures()["Claude Code enforcement"]


def test_a_damaged_database_is_restored(installed, run, home, repo):
    run("norms", "add", "Always use pnpm")
    Path(home.database).write_bytes(os.urandom(8192))
    assert "was damaged" in run("doctor")
    assert "Always use pnpm" in run("norms")


@pytest.mark.parametrize(
    ("timeout", "position", "more", "obstacle"),
    [
        (5, 0, "", ""),
        (6, 0, "", "until you trust them"),
        (5, 1, "", "until you trust them"),
        (5, 0, "enabled = false", "enable it with /hooks"),
        (5, 0, "[features]\nhooks = false", "Remove `hooks = false`"),
        (5, 0, "not toml", "cannot be read"),
    ],
)
def test_codex_trust_is_read_as_codex_recorded_it(tmp_path, timeout, position, more, obstacle):
    # Codex 0.177.4 wrote this hash on approving the hook with a timeout of 5.
    recorded = "sha256:086612f6b3c28a82cbd9319bd6102253dceebf4a60868f6a03b1fdde34a4c4c1"
    table = f'[hooks.state."{tmp_path}/hooks.json:pre_tool_use:0:0"]'
    (tmp_path / "config.toml").write_text(f'{table}\ntrusted_hash = "{recorded}"\n{more}')
    handler = {"type": "command", "command": "true é", "timeout": timeout}
    found = CodexSettings(tmp_path, {}).obstacle([Hook("PreToolUse", "Bash", handler, position, 0)])
    assert obstacle in found
    assert bool(found) == bool(obstacle)
