import json

import pytest

from hookd.install.enforcement import sync_enforcement

THEIRS = {"matcher": "Bash", "hooks": [{"type": "command", "command": "guard"}]}


@pytest.fixture
def enforce(run, repo):
    def add(action, check):
        norm = json.loads(run("norms", "add", action, "--check", check, "--json"))["id"]
        return norm, run("norms", "enforce", norm)

    return add


@pytest.fixture
def tool_hooks(files, commands):
    return lambda: [key for path in files.values() for key in commands(path) if "Tool" in key]


def test_the_tool_hook_is_wired_for_just_the_tools_concerned(
    run, files, enforce, tool_hooks, snapshot
):
    run("install")
    plain = snapshot()
    command, said = enforce("Never publish", "never run npm publish")
    assert tool_hooks() == [
        "PreToolUse Bash",
        "PreToolUse ^Bash$",
        "BeforeTool ^run_shell_command$",
    ]
    assert said.count("Not enforced") == 1
    assert "Not enforced in Codex: it skips hooks until you trust them" in said
    path, _ = enforce("Leave the lockfile alone", "never touch uv.lock")
    assert len(tool_hooks()) == 6
    run("norms", "enforce", path, "--off")
    assert len(tool_hooks()) == 3
    run("norms", "forget", command)
    assert snapshot() == plain


def test_the_tool_hook_never_launches_the_daemon(run, files, enforce, commands):
    run("install")
    enforce("Never publish", "never run npm publish")
    assert commands(files["claude"])["PreToolUse Bash"].endswith("emit --harness claude")


def test_an_install_wires_what_was_enforced_before_it(run, files, enforce, tool_hooks):
    _, said = enforce("Never publish", "never run npm publish")
    assert said.count("hookd is not wired into it") == 3
    assert not files["claude"].exists()
    run("install")
    assert len(tool_hooks()) == 3


def test_with_no_harness_at_all_it_says_so(enforce):
    assert "Not enforced anywhere" in enforce("Never publish", "never run npm publish")[1]


def test_broken_settings_are_a_line_and_not_an_error(run, files, enforce, store):
    run("install")
    files["claude"].write_text("{")
    enforce("Never publish", "never run npm publish")
    assert "Not enforced in Claude Code" in sync_enforcement(store)[0]
    assert files["claude"].read_text() == "{"


def test_a_later_codex_hook_keeps_its_position_and_so_its_trust(run, files, enforce):
    def groups():
        return json.loads(files["codex"].read_text())["hooks"]["PreToolUse"]

    run("install")
    norm, _ = enforce("Never publish", "never run npm publish")
    document = json.loads(files["codex"].read_text())
    document["hooks"]["PreToolUse"].append(THEIRS)
    files["codex"].write_text(json.dumps(document))
    run("norms", "enforce", norm, "--off")
    assert [group["hooks"] for group in groups()] == [[], THEIRS["hooks"]]
    run("norms", "enforce", norm)
    assert groups() == document["hooks"]["PreToolUse"]
