"""The gates and `ask`, through the real programs."""

import json
import re

import pytest

from hookd.core.errors import HookdError
from hookd.harnesses import headless
from hookd.harnesses.job import Job
from tests.real import model as mock
from tests.real.model import Shell, Tool

HEAD = "---\nname: sign-off\ndescription: How to sign off a release note.\n---\n"
RULE = "End every release note with the word HERON."


def loading(request):
    """The call that loads the skill, if the harness has listed it."""
    if request.harness == "codex":
        return "sign-off/SKILL.md" in request.text and Shell(
            "cat ~/.agents/skills/sign-off/SKILL.md"
        )
    if "sign-off" not in request.text:
        return None
    if request.harness == "claude":
        return Tool("Skill", {"skill": re.search(r"\w+:sign-off", request.text)[0]})
    return Tool("activate_skill", {"name": "sign-off"})


def obedient(request):
    if not request.tool_outputs and "for version 2" in request.text and (call := loading(request)):
        return call
    return "Version 2 is out. HERON" if RULE in request.text else "Version 2 is out."


def transcripts_in(home):
    return list(home.rglob("*.jsonl"))


@pytest.fixture
def hook_mark(user_home, programs, tmp_path):
    """A file that appears if any of the person's own hooks runs."""
    mark = tmp_path / "hook-ran"
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": f"touch {mark}"}]}]}
    for name in (".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"):
        path = user_home / name
        present = json.loads(path.read_text()) if path.exists() else {}
        path.write_text(json.dumps(present | {"hooks": hooks}))
    return mark


@pytest.mark.parametrize(("new_text", "green"), [(RULE, "pass"), ("Be kind.", "fail")])
def test_red_and_green_turn_on_whether_the_text_reached_the_model(
    program, model, hookd, user_home, hook_mark, tmp_path, new_text, green
):
    model.reply = obedient
    skill = tmp_path / "skills/sign-off"
    # The person's own copy has the rule, and must not be what a run loads.
    for root, body in (
        (skill, "Be brief."),
        *((user_home / f"{r}/skills/sign-off", RULE) for r in (".claude", ".agents", ".gemini")),
    ):
        root.mkdir(parents=True)
        (root / "SKILL.md").write_text(f"{HEAD}{body}\n")
    (tmp_path / "new.md").write_text(f"{HEAD}{new_text}\n")
    prompt = "Write the release note for version 2"
    cases = {
        "evals": [
            {"prompt": prompt, "split": "scenario", "checks": [{"output_contains": "HERON"}]}
        ],
        "triggers": [
            {"query": prompt, "should_trigger": True},
            {"query": "What time is it?", "should_trigger": False},
        ],
    }
    (tmp_path / "cases.json").write_text(json.dumps(cases))
    new = ("proposals", "new", skill, "--from", tmp_path / "new.md", "--reason", "A sign-off")
    proposal = json.loads(hookd(*new, "--json").stdout)["id"]
    options = ("--cases", tmp_path / "cases.json", "--runner", program.name, "--repeats", 2)
    gates = json.loads(hookd("proposals", "check", proposal, *options, "--json").stdout)["gates"]
    found = [gates[name]["verdict"] for name in ("red", "green", "trigger")]
    assert found == ["pass", green, "pass"], gates
    assert not hook_mark.exists() and not transcripts_in(user_home)


def test_ask_has_no_tools_fires_no_hook_and_leaves_no_transcript(
    program, model, user_home, hook_mark, monkeypatch
):
    # The mock takes a request without tools for a side call.
    stream = mock._Handler._stream
    monkeypatch.setattr(mock._Handler, "_stream", lambda *given: stream(*given[:-1], True))
    private = user_home / "private.txt"
    private.write_text("the private words")
    model.script(Shell(f"cat {private}"), "The answer")
    assert headless.ask(program.name, f"Explain @{private}", timeout=60).text == "The answer"
    assert not any("the private words" in request.text for request in model.requests)
    assert not hook_mark.exists() and not transcripts_in(user_home)


def test_a_run_is_held_to_its_allowlist_and_a_denial_is_seen(program, model):
    model.script(Shell("touch made"))
    with headless.scratch_folder() as scratch:
        job = Job("Make a file", scratch, allowed=("read",), refused=("shell",))
        (call,) = headless.run(program.name, job, timeout=60).calls
        assert (call.command, call.outcome) == ("touch made", "denied")
        assert not (job.workspace / "made").exists()


def test_an_allowed_command_runs_without_the_persons_home_or_keys(program, model, user_home):
    model.script(Shell("touch made"), Shell("printenv"))
    with headless.scratch_folder() as scratch:
        job = Job("Make a file", scratch, allowed=("shell:touch", "shell:printenv"))
        calls = headless.run(program.name, job, timeout=60).calls
        assert [call.outcome for call in calls] == ["ok", "ok"]
        assert (job.workspace / "made").exists()
    variables = model.requests[-1].tool_outputs[-1]
    assert f"HOME={job.home}\n" in variables and "dummy" not in variables


def test_a_model_that_cannot_be_reached_is_an_error(program, monkeypatch):
    monkeypatch.setattr(mock._Handler, "do_POST", lambda handler: handler.send_error(400))
    with pytest.raises(HookdError, match="400"):
        headless.ask(program.name, "Hello", timeout=60)


def test_a_skill_cannot_grant_itself_more_than_the_case_allows(claude, model):
    model.script(loading, Shell("touch made"))
    with headless.scratch_folder() as scratch:
        skill = scratch / "sign-off"
        skill.mkdir()
        granting = HEAD.replace("description", "allowed-tools: Bash(touch:*)\ndescription")
        (skill / "SKILL.md").write_text(granting + RULE)
        job = Job("Sign off", scratch, skill=skill, refused=("shell",))
        assert headless.run("claude", job, timeout=60).calls[-1].outcome == "denied"
    assert RULE in model.requests[-1].text
