"""What hookd assumes about the harnesses, observed."""

import re

import pytest

from hookd.core.actor import actor
from hookd.harnesses.instructions import instruction_files
from tests.real.model import Shell

_CANDIDATES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_VARIANTS = ("AGENTS.override.md", "CLAUDE.local.md", ".claude/CLAUDE.md")


def test_a_headless_run_makes_the_scripted_call_and_prints_the_reply(program, model):
    model.script(Shell("echo marco"), "Polo.")
    assert "Polo." in program.run("Play a game", *program.unattended).stdout
    assert "Play a game" in model.requests[0].text
    assert "marco" in model.requests[1].tool_outputs[0]


def test_the_shell_that_a_harness_gives_its_agent_shows_whose_it_is(program, monkeypatch):
    [output] = program.ask("Look around", Shell("env"), unattended=True)[-1].tool_outputs
    assert actor() == "person"
    for name, value in re.findall(r"^(\w+)=(.*)$", output, re.MULTILINE):
        monkeypatch.setenv(name, value)
    assert actor() == f"agent:{program.name}"


@pytest.mark.parametrize(
    "names",
    [
        _CANDIDATES,
        _CANDIDATES + _VARIANTS,
        ("AGENTS.md",),
        *[("AGENTS.md", variant) for variant in _VARIANTS[1:]],
    ],
    ids="+".join,
)
def test_hookd_knows_which_instruction_files_a_harness_loads(program, repo, names):
    (repo / ".claude").mkdir()
    for name in names:
        (repo / name).write_text(f"Mark of {name}!")
    [request] = program.ask("Hello")
    expected = {file.text for file in instruction_files(program.name, str(repo))}
    assert set(re.findall(r"Mark of \S+!", request.text)) == expected


def test_claude_code_passes_over_agents_md_for_a_claude_md_further_up(claude, repo):
    (repo / "AGENTS.md").write_text("Mark of AGENTS.md!")
    (repo.parent / "CLAUDE.md").write_text("Be brief.")
    assert "Mark of AGENTS.md!" not in claude.ask("Hello")[0].text
    assert instruction_files("claude", str(repo)) == []
