"""From a rule typed in one session to the request that the model receives in the next."""

import json
import re
import subprocess

import pytest

from hookd.core.files import names_in
from hookd.core.home import Home
from tests.real.model import Shell, Tool
from tests.real.terminal import wait_until

RULE = "Always use pnpm instead of npm"
LESSON = "Read a file before editing it"
CORRECTIONS = (
    "No, that's wrong. That is not what I asked for.",
    "No, you broke it again. Revert that change.",
    "That's still wrong, you did not read the file.",
)


@pytest.fixture
def norms(hookd):
    return lambda: json.loads(hookd("norms", "--all", "--json").stdout)


@pytest.fixture
def sessions(hookd):
    return lambda: json.loads(hookd("sessions", "--all", "--json").stdout)


@pytest.fixture
def add_norm(hookd):
    return lambda *words: json.loads(hookd("norms", "add", *words, "--json").stdout)["id"]


def test_a_typed_rule_reaches_every_harness_in_this_project_alone(
    program, programs, install, norms, tmp_path
):
    install(*programs.values())
    with program.session() as session:
        session.say(f"{RULE}.")
        session.say("Add a date picker")
    wait_until(lambda: [norm["level"] for norm in norms()] == ["medium"])
    elsewhere = tmp_path / "other"
    subprocess.run(["git", "init", "-q", elsewhere], check=True)
    for other in programs.values():
        assert other.ask("Add a time picker")[0].text.count(RULE) == 1
        assert "pnpm instead" not in other.ask("Add a time picker", cwd=elsewhere)[0].text


def test_a_rule_in_a_headless_prompt_does_not_go_live(programs, install, norms, sessions):
    install(*programs.values())
    for program in programs.values():
        program.ask(f"{RULE}.")
    wait_until(lambda: len(sessions()) == 3)
    assert [norm["action"] for norm in norms() if norm["level"] != "low"] == []


def test_what_hookd_itself_tells_the_agent_is_no_evidence(
    program, install, add_norm, norms, sessions, hookd
):
    install(program)
    add_norm(RULE)
    add_norm("Never edit files in src/generated")
    before = norms()
    with program.session() as session:
        assert RULE in session.say("Add a date picker")[0].text
        session.say("And a time picker")
    hookd("daemon", "--once")
    [read] = sessions()
    assert (read["counts"]["human_prompts"], read["signals"]) == (2, [])
    assert [norm["evidence"] for norm in norms()] == [norm["evidence"] for norm in before]


def _lesson_command(request):
    line = re.search(r"- line (\d+), correction", request.text)[1]
    command = re.search(r"^.* lesson --session \S+", request.text, re.MULTILINE)[0]
    return f"{command} --line {line} --trigger 'when editing' --action '{LESSON}'"


@pytest.mark.parametrize("state", [None, "my (own) state"])
def test_the_lesson_offer_arrives_once_and_its_command_needs_no_approval(
    program, install, norms, sessions, user_home, monkeypatch, state
):
    monkeypatch.delenv("HOOKD_HOME")
    if state:
        monkeypatch.setenv("HOOKD_HOME", str(user_home / state))
    install(program)
    home = Home.from_environment()
    # The harness is started from somewhere that never had the variable.
    with monkeypatch.context() as patch:
        patch.delenv("HOOKD_HOME", raising=False)
        with program.session() as session:
            patch.undo()
            session.say("Fix the order form")
            for correction in CORRECTIONS:
                session.say(correction)
            wait_until(lambda: sessions()[0]["counts"]["corrections"] == len(CORRECTIONS))
            wait_until(lambda: not names_in(home.waiting_events))
            request = session.say("Carry on", lambda request: Shell(_lesson_command(request)))[-1]
    assert "Recorded" in request.tool_outputs[-1]
    assert request.text.count("[hookd] The user had to correct") == 1
    assert [norm["level"] for norm in norms() if norm["action"] == LESSON] == ["low"]


def test_codex_with_its_default_model_and_server_closes_the_loop_too(
    codex, install, norms, add_norm, sessions, hookd, home, repo
):
    def script(command):
        return Tool("exec", f"text(await tools.exec_command({json.dumps({'cmd': command})}))")

    hookd("norms", "enforce", add_norm("Never run touch", "--check", "never run touch"))
    install(codex)
    codex.use_its_defaults()
    with codex.session() as session:
        for prompt in (f"{RULE}.", *CORRECTIONS):
            session.say(prompt)
        wait_until(lambda: sessions()[0]["counts"]["corrections"] == len(CORRECTIONS))
        wait_until(lambda: not names_in(home.waiting_events))
        session.say("Carry on", lambda request: script(_lesson_command(request)))
    assert LESSON in [norm["action"] for norm in norms()]
    request = codex.ask("Make a file", script("touch stopped"))[-1]
    assert RULE in request.text
    assert "Never run touch" in request.tool_outputs[0]
    assert not (repo / "stopped").exists()


def test_an_enforced_norm_stops_a_command_and_no_other(program, install, add_norm, hookd, repo):
    install(program)
    norm = add_norm("Never run touch", "--check", "never run touch")
    said = hookd("norms", "enforce", norm).stderr
    assert "Not enforced in Codex: it skips hooks until you trust them" in said
    if program.name == "codex":
        program.approve_hooks()
        assert "Not enforced" not in hookd("install").stdout + hookd("doctor").stdout
    calls = Shell("cd . && touch stopped"), Shell("mkdir allowed")
    refused, _ = program.ask("Make two things", *calls, unattended=True)[-1].tool_outputs
    assert "Never run touch" in refused
    assert [path.name for path in repo.glob("[a-z]*")] == ["allowed"]
    hookd("norms", "enforce", norm, "--off")
    program.ask("Once more", Shell("touch freed"), unattended=True)
    assert (repo / "freed").exists()


def _write(program, path):
    if program.name == "codex":
        return Shell(
            f"apply_patch <<'END'\n*** Begin Patch\n*** Add File: {path}\n+x\n*** End Patch\nEND"
        )
    name = {"claude": "Write", "gemini": "write_file"}[program.name]
    return Tool(name, {"file_path": str(path), "content": "x\n"})


def test_an_enforced_norm_stops_an_edit(program, install, add_norm, hookd, repo):
    hookd("norms", "enforce", add_norm("Leave it be", "--check", "never touch generated.txt"))
    install(program)
    calls = [_write(program, repo / name) for name in ("generated.txt", "notes.txt")]
    refused, _ = program.ask("Write two files", *calls, unattended=True)[-1].tool_outputs
    assert "Leave it be" in refused
    assert [path.name for path in repo.glob("*.txt")] == ["notes.txt"]


@pytest.mark.parametrize("name", ["claude", "codex"])
def test_a_subagent_is_given_the_norms(programs, model, install, add_norm, name):
    program, brief = programs[name], "Survey the repository"
    install(program)
    add_norm(RULE)
    delegate = {
        "claude": Tool("Agent", {"description": "Survey", "prompt": brief}),
        "codex": Tool("multi_agent_v1.spawn_agent", {"message": brief}),
    }[name]

    def by_the_subagent():
        return [request for request in model.requests if "Delegate it" not in request.text]

    def reply(request):
        if request is model.requests[0]:
            return delegate
        wait_until(by_the_subagent)
        return "Done."

    model.reply = reply
    program.run("Delegate it", *program.unattended)
    assert brief in by_the_subagent()[0].text
    assert by_the_subagent()[0].text.count(RULE) == 1


def test_the_norms_are_still_there_after_compaction(program, install, add_norm):
    install(program)
    add_norm(RULE)
    with program.session() as session:
        for prompt in ("Add a date picker", "Add a time picker", "Add a colour picker"):
            session.say(prompt)
        session.enter(program.compact)
        session.wait_for("Compacted|compacted|compressed from")
        request = session.say("Carry on")[-1]
    assert request.text.count(RULE) == 1
