"""What hookd releases, the real harnesses list and load."""

import time

import pytest

from hookd.harnesses.locations import transcript_roots
from hookd.pipeline.refresh import refresh
from hookd.pipeline.scan import scan
from hookd.skills import wrapping
from hookd.skills.evolve import evolve
from hookd.skills.inventory import find_skill
from hookd.skills.proposals import get_proposal
from hookd.skills.usage import uses_of
from hookd.store.database import Store
from tests.real.model import Shell, Tool
from tests.skills.making import DEFAULTS, corrected_sessions, make_skill, released


@pytest.fixture
def store(home):
    with Store(home) as opened:
        yield opened


def test_an_evolved_skill_is_listed_and_loaded_and_its_revision_recorded(
    program, store, repo, tmp_path
):
    logs = corrected_sessions(tmp_path / "logs", repo, harness=program.name)
    scan(store, DEFAULTS, [str(logs)])
    refresh(store, DEFAULTS)
    (outcome,) = evolve(store, DEFAULTS)
    proposal = released(store, get_proposal(store, outcome.proposal))
    time.sleep(0.02)
    load = {
        "claude": Tool("Skill", {"skill": proposal.name}),
        "codex": Shell(f"cat {proposal.folder}/SKILL.md"),
        "gemini": Tool("activate_skill", {"name": proposal.name}),
    }[program.name]
    # Gemini CLI asks before it activates a skill, and a headless run cannot be asked.
    allowed = ["--allowed-tools", "activate_skill"] if program.name == "gemini" else []

    program.model.script(load, "Done.")
    program.run("Commit my work", *allowed)

    said = [request.text for request in program.model.requests]
    assert any("hookd-committing" in text and "make lint" not in text for text in said)
    assert any("Always run `make lint` before committing" in text for text in said)
    scan(store, DEFAULTS, transcript_roots())
    assert uses_of(store, proposal.folder) == {proposal.result: 1}


def test_claude_code_calls_a_wrapper_and_then_its_upstream(claude, store, repo):
    make_skill(repo / ".claude/skills/deploy")
    wrapper = released(store, wrapping.wrap(store, find_skill("deploy"), "Ping it", "It answers"))
    calls = [Tool("Skill", {"skill": name}) for name in (wrapper.name, "deploy")]
    requests = claude.ask("Deploy", *calls, "Done.")
    assert "Runs the deploy skill and then checks its result" in requests[0].text
    assert "Expected result: It answers." in requests[-1].text
    assert "Build, then ship." in requests[-1].text
