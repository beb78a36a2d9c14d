import json
import subprocess
from pathlib import Path

import pytest

from hookd.skills.proposals import propose
from tests.evals.parts import ECHO, HEAD, entry, sealed
from tests.transcripts import agent, shell, write_session

AS_AGENT = {"CLAUDECODE": "1"}


@pytest.fixture
def runner(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "agent.sh").write_text(ECHO)
    return "sh agent.sh"


@pytest.fixture
def proposal(store, skill):
    return propose(store, str(skill), {"SKILL.md": f"{HEAD}Say MAGIC.\n".encode()}, "It helps.")


@pytest.fixture
def check(hookd, proposal):
    def run(*options):
        return json.loads(hookd("proposals", "check", proposal.id, "--json", *options).stdout)[
            "gates"
        ]

    return run


def verdicts(gates):
    return [
        gates[name]["verdict"] for name in ("red", "green", "regression", "trigger", "held_out")
    ]


def test_a_proven_change_passes_every_gate_and_needs_no_override(
    hookd, proposal, check, runner, cases_file, skill
):
    triggers = [
        {"query": "a note", "should_trigger": True},
        {"query": "tea", "should_trigger": False},
    ]
    seen = [entry("gap", "scenario"), entry("old", "regression", "name: notes")]
    options = ("--cases", cases_file(seen + sealed(), triggers=triggers), "--runner", runner)
    said = hookd("proposals", "check", proposal.id, *options).stderr
    assert "Up to 148 runs" in said and "88 runs. No cost" in said
    gates = check(*options)
    assert verdicts(gates) == ["pass"] * 5
    assert (gates["held_out"]["looks"], gates["held_out"]["registered"]) == (1, False)
    assert "note sealed-" not in json.dumps(gates)
    hookd("proposals", "approve", proposal.id, "--revision", proposal.revision)
    funnel = json.loads(hookd("skills", "funnel", skill, "--json").stdout)
    assert [rate["total"] for rate in funnel["activation"]] == [39, 3, 0]
    assert (funnel["mend"], funnel["latest_look"]["gain"]) == ("nothing", 1)
    assert "+100 points" in hookd("skills", "funnel").stdout


def test_gates_without_cases_are_skipped_and_a_crash_is_an_error(check, cases_file):
    assert verdicts(check()) == ["skipped"] * 5
    assert "no runner" in check("--cases", cases_file(sealed()))["held_out"]["summary"]
    gates = check("--cases", cases_file(sealed()), "--runner", "echo MAGIC; exit 7")
    assert verdicts(gates) == ["skipped"] * 4 + ["error"]
    assert "status 7" in gates["held_out"]["summary"]


@pytest.mark.parametrize("edited", ["app/answer", "grade.sh"])
def test_no_verdict_outlives_an_edit_of_the_workspace_or_a_checks_script(
    check, cases_file, tmp_path, edited
):
    (tmp_path / "app").mkdir()
    (tmp_path / "app/answer").write_text("false")
    (tmp_path / "grade.sh").write_text("sh")
    checks = [{"command": f"sh {tmp_path}/grade.sh"}]
    cases = cases_file([entry(1, "scenario", checks=checks)], workspace="app")
    options = ("--cases", cases, "--runner", "cat answer", "--repeats", 1)
    assert check(*options)["green"]["verdict"] == "fail"
    (tmp_path / edited).write_text("true")
    assert check(*options)["green"]["verdict"] == "pass"


def test_a_gate_that_fails_after_approval_leads_to_revising(
    hookd, proposal, check, runner, cases_file
):
    check("--cases", cases_file(sealed()), "--runner", runner, "--repeats", 1)
    hookd("proposals", "approve", proposal.id, "--revision", proposal.revision)
    check("--cases", cases_file([entry(1, "scenario", "never said")]), "--runner", runner)
    assert "Next: hookd proposals revise" in hookd("proposals", "show", proposal.id).stdout


@pytest.mark.parametrize("origin", [None, "", " Person "])
def test_a_persons_case_stays_sealed_however_its_origin_is_typed(hookd, cases_file, origin):
    cases = cases_file(sealed(1, origin=origin, session=None))
    (case,) = json.loads(hookd("skills", "cases", "list", "--cases", cases, "--json").stdout)
    assert (case["split"], case["prompt"]) == ("held_out", None)


def test_the_funnel_passes_over_a_skill_that_cannot_be_read(hookd, repo):
    (repo / ".claude/skills/gone").mkdir(parents=True)
    (repo / ".claude/skills/gone/SKILL.md").symlink_to("nowhere")
    assert json.loads(hookd("skills", "funnel", "--json").stdout) == []


def test_only_the_pair_that_a_person_registered_counts(
    hookd, proposal, check, runner, cases_file, skill
):
    register = ("skills", "cases", "register", skill, "--cases", cases_file(sealed(3)))
    assert "Only a person" in hookd(*register, "--runner", runner, status=1, env=AS_AGENT).stderr
    hookd(*register, "--runner", runner)
    assert check()["held_out"]["registered"] is True
    assert check("--runner", "echo MAGIC")["held_out"]["registered"] is False
    peeking = ("proposals", "check", proposal.id, "--runner", "cat")
    assert "Only a person" in hookd(*peeking, status=1, env=AS_AGENT).stderr
    cases_file(sealed(3, expect="a"))
    assert check()["held_out"]["registered"] is False
    hookd("skills", "cases", "unregister", skill)
    assert "cases_unregistered" in hookd("audit", "--json").stdout


def test_listing_cases_keeps_the_seal(hookd, cases_file):
    shown = hookd("skills", "cases", "list", "--cases", cases_file([entry(1, "train"), *sealed(1)]))
    assert "note 1" in shown.stdout and "note sealed" not in shown.stdout


def test_optimize_makes_an_ordinary_proposal(hookd, runner, cases_file, skill, tmp_path):
    cases = cases_file(
        [entry("a", "train"), entry("b", "selection"), *sealed()], skill / "evals/evals.json"
    )
    edits = json.dumps({"edits": [{"op": "add", "text": "Say MAGIC."}]})
    teacher = f"{{ cat; env; ls -RA ..; }} >>{tmp_path}/shown; echo '{edits}'"
    options = ("--teacher", teacher, "--runner", runner, "--repeats", 1, "--epochs", 1, "--json")
    result = json.loads(hookd("skills", "optimize", skill, *options).stdout)
    assert (result["outcome"], result["steps_kept"], result["cost"]) == ("proposed", 1, None)
    shown = (tmp_path / "shown").read_text()
    assert "note a" in shown and "sealed" not in shown and cases.name not in shown
    made = result["proposal"]
    hookd("proposals", "approve", made["id"], "--revision", made["revision"])
    hookd("proposals", "apply", made["id"])
    assert (skill / "SKILL.md").read_text() == f"{HEAD}Be brief.\nSay MAGIC.\n"


def test_a_harvested_case_waits_for_a_person(hookd, repo, tmp_path):
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    tasks = [
        f"Add the lodash package with {token}. " + "It is needed. " * 40,
        "Add the zod package",
    ]
    head = subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()
    for number, task in enumerate(tasks):
        turns = (task, agent("Shall I?"), "yes", shell("npm install x"), agent())
        correction = "No, always use pnpm instead of npm."
        write_session(tmp_path / "sessions", f"s{number}", repo, *turns, correction, commit=head)
    hookd("scan", tmp_path / "sessions")
    harvested = json.loads(hookd("skills", "cases", "harvest", "--json").stdout)
    drafts = json.loads(Path(harvested["file"]).read_text())["evals"]
    long, short = sorted(drafts, key=lambda draft: draft["session"])
    assert token not in long["prompt"] and long["prompt"].count("It is needed.") == 40
    assert (short["prompt"], short["commit"]) == (tasks[1], head)
    assert short["checks"] == [{"tool_calls": "prefer pnpm over npm"}]

    def runnable():
        listed = json.loads(hookd("skills", "cases", "list", "--json").stdout)
        return [case["id"] for case in listed if not case["left_out"]]

    assert runnable() == []
    review = ("skills", "cases", "review", "--keep", short["id"][:5], "--discard", long["id"])
    hookd(*review, status=1, env=AS_AGENT)
    hookd(*review)
    assert "Nothing new" in hookd("skills", "cases", "harvest").stdout
    assert runnable() == [short["id"]]
    assert subprocess.check_output(["git", "status", "--porcelain"]) == b""
