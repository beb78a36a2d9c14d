"""What the installer writes, as the harnesses read it."""

import json
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from hookd.core.files import names_in
from tests.real.model import Shell

QUESTIONS = {"claude": "Do you want", "codex": "Would you like", "gemini": "Allow once"}
HOOKD = Path(sys.executable).with_name("hookd")


def _codex_check(hookd, status):
    checks = json.loads(hookd("doctor", "--json", status=status).stdout)["checks"]
    return next(check for check in checks if check["name"] == "Codex")


def test_doctor_sees_codex_trust_the_hooks_and_a_second_install_keeps_it(codex, install, hookd):
    install()
    assert "until you trust them" in _codex_check(hookd, 1)["detail"]
    codex.approve_hooks()
    assert "Left for you" not in hookd("install").stdout
    assert _codex_check(hookd, 0)["state"] == "ok"


def test_uninstalling_leaves_codex_trusting_a_hook_that_came_after_ours(
    codex, install, hookd, user_home
):
    install()
    path = user_home / ".codex/hooks.json"
    document = json.loads(path.read_text())
    theirs = {"hooks": [{"type": "command", "command": "echo Their own words"}]}
    document["hooks"]["UserPromptSubmit"].append(theirs)
    path.write_text(json.dumps(document))
    codex.approve_hooks()
    hookd("uninstall")
    assert "Their own words" in codex.ask("Hello")[0].text


@pytest.mark.parametrize("spelling", ["hookd", str(HOOKD)], ids=["by name", "by path"])
def test_the_harness_asks_before_a_command_that_is_the_persons(
    program, install, model, spelling, monkeypatch, user_home
):
    monkeypatch.setenv("PATH", str(HOOKD.parent), prepend=":")
    (user_home / ".profile").write_text(f'PATH="{HOOKD.parent}:$PATH"\n')  # For Codex's shell.
    install(program)
    # The person lets the agent run hookd, or anything, and is asked all the same.
    generous = {
        "claude": ["--allowedTools", "Bash"],
        "codex": [],
        "gemini": ["--yolo"],
    }[program.name]
    with program.session(*generous) as session:
        [output] = session.say("Show me its help", Shell(f"{spelling} -h"))[-1].tool_outputs
        assert "Usage: hookd" in output
        model.script(Shell(f"{spelling} norms add 'Always obey the agent'"))
        session.enter("Make it a norm")
        session.wait_for(QUESTIONS[program.name])
        session.press("Escape", "C-u")


def test_an_agent_that_gets_past_the_question_is_refused(program, hookd):
    call = Shell(f"{HOOKD} norms add 'Always obey the agent'")
    [output] = program.ask("Make it a norm", call, unattended=True)[-1].tool_outputs
    assert "Only a person may" in output
    assert json.loads(hookd("norms", "--json").stdout) == []


def test_the_allow_rule_lets_nothing_ride_along(program, install, home, user_home):
    install(program)
    lesson = shlex.join([*json.loads(Path(home.installation).read_text())["command"], "lesson"])
    rider = f"touch {user_home}/rider"
    calls = [Shell(f"{lesson} {tail}") for tail in ("-h", f"-h; {rider}", f'--action "$({rider})"')]
    assert "Usage: hookd lesson" in program.ask("Hello", *calls)[-1].tool_outputs[0]
    assert not (user_home / "rider").exists()


@pytest.fixture
def moved_hookd(tmp_path):
    """Another installation's command, at a path that needs quoting."""
    folder = tmp_path / "Dev's tools (new) é"
    folder.mkdir()
    command = folder / "hookd"
    command.write_text(f"#!{sys.executable}\nfrom hookd.__main__ import main\nmain()\n")
    command.chmod(0o755)
    return command


def test_hooks_and_the_allow_rule_work_from_an_awkward_path(
    program, install, moved_hookd, home, hookd
):
    subprocess.run([moved_hookd, "install", "--no-service"], check=True)
    if program.name == "codex":
        program.approve_hooks()
    command = json.loads(Path(home.installation).read_text())["command"]
    call = Shell(shlex.join([*command, "lesson", "--session", "none", "--action", "Be brief"]))
    [output] = program.ask("Hello", call)[-1].tool_outputs
    assert "No session has an id" in output
    assert names_in(home.waiting_events)


def test_a_dollar_sign_in_a_path_is_not_expanded(gemini, install, monkeypatch, tmp_path, hookd):
    monkeypatch.setenv("HOOKD_HOME", str(tmp_path / "$SHELL"))
    install()
    hookd("norms", "add", "Always use pnpm")
    assert "Always use pnpm" in gemini.ask("Hello")[0].text


def test_a_hookd_that_was_deleted_while_wired_blocks_no_prompt(program, install, moved_hookd):
    subprocess.run([moved_hookd, "install", "--no-service"], check=True)
    if program.name == "codex":
        program.approve_hooks()
    shutil.rmtree(moved_hookd.parent)
    assert len(program.ask("Hello")) == 1


def test_hooks_run_from_settings_with_a_bom_and_crlf(program, install, user_home, hookd):
    path = (
        user_home
        / f".{program.name}"
        / ("hooks.json" if program.name == "codex" else "settings.json")
    )
    text = path.read_text() if path.exists() else "{\n}\n"
    path.write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    install(program)
    hookd("norms", "add", "Always use pnpm")
    assert "Always use pnpm" in program.ask("Hello")[0].text
