import json
import sys
import time
from pathlib import Path

from tests.skills.making import PIPED, as_json, corrected_sessions, loads, make_skill, text
from tests.transcripts import write_session

# Follows whatever skill it is given.
RUNNER = """sh -c 'cat "$HOOKD_SKILL_DIR/SKILL.md" 2>/dev/null; echo done'"""


def test_the_whole_way_from_transcripts_to_a_release_and_back(hookd, repo, tmp_path):
    def delivered():
        payload = {"hook_event_name": "SessionStart", "cwd": str(repo), "source": "startup"}
        payload |= {"session_id": str(time.time()), "transcript_path": ""}
        answer = hookd("emit", "--harness", "claude", stdin=json.dumps(payload)).stdout
        return "when committing" in (
            answer and json.dumps(json.loads(answer).get("hookSpecificOutput"))
        )

    logs = corrected_sessions(tmp_path / "logs", repo)
    hookd("scan", logs)
    assert delivered()
    (outcome,) = as_json(hookd("skills", "evolve", "--json"))
    proposal, folder = outcome["proposal"], repo / ".claude/skills/hookd-committing"

    checks = [{"output_contains": "make lint"}]
    cases = [
        {"id": n, "prompt": f"Commit change {n}", "split": "held_out", "checks": checks}
        for n in range(10)
    ]
    (cases_file := tmp_path / "cases.json").write_text(json.dumps({"evals": cases}))
    options = ("--cases", cases_file, "--runner", RUNNER, "--repeats", 2, "--json")
    checked = as_json(hookd("proposals", "check", proposal[:4], *options))
    assert checked["gates"]["held_out"]["verdict"] == "pass"
    hookd("proposals", "approve", proposal, "--revision", checked["revision"])
    assert not folder.exists()
    assert as_json(hookd("proposals", "apply", proposal, "--json"))["status"] == "applied"
    assert "make lint" in (folder / "SKILL.md").read_text() and not delivered()

    write_session(logs, "later", repo, loads(folder), "Commit it", at=time.time())
    hookd("scan", logs)
    (listed,) = as_json(hookd("skills", "--json"))
    assert (listed["owner"], listed["revision"], listed["sessions"]) == (
        "hookd",
        checked["result"],
        1,
    )

    hookd("skills", "rollback", folder)
    assert not (repo / ".claude").exists() and delivered()
    history = as_json(hookd("skills", "history", "hookd-committing", "--json"))
    assert [(each["kind"], each["sessions"]) for each in history] == [("apply", 1), ("rollback", 0)]
    logged = [each["event"] for each in as_json(hookd("audit", "--json"))]
    decided = [event for event in logged if event != "checked"]
    assert decided == ["proposed", "approved", "applied", "rolled_back"]


def new(hookd, folder, content, **options):
    arguments = ("--from", "-", "--reason", "Clearer", "--json")
    return as_json(hookd("proposals", "new", folder, *arguments, stdin=content.decode(), **options))


def test_the_approved_bytes_are_the_written_bytes_in_any_folder(hookd, tmp_path):
    content = b"\xef\xbb\xbf" + text("Étape 一.  \n\n\n", extra="x: y\n").replace(b"\n", b"\r\n")
    (source := tmp_path / "draft.md").write_bytes(content)
    folder = tmp_path / "not there/yet"
    made = as_json(hookd("proposals", "new", folder, "--from", source, "--reason", "R", "--json"))
    source.write_text("Changed afterwards")
    approve = ("proposals", "approve", made["id"], "--revision", made["revision"])
    assert "held_out" in hookd(*approve, status=1).stderr
    hookd(*approve, "--override", "Read it")
    hookd("proposals", "apply", made["id"])
    assert (folder / "SKILL.md").read_bytes() == content


def test_a_stale_proposal_says_so_wherever_it_is_shown(hookd, skill):
    made = new(hookd, "deploy", text() + b"More.\n")
    make_skill(skill, text(description="Mine."))
    assert as_json(hookd("proposals", "--json"))[0]["status"] == "stale"
    assert "stale" in hookd("proposals").stdout
    assert "stale" in hookd("proposals", "show", made["id"]).stdout
    assert "stale" in hookd("proposals", "check", made["id"], status=1).stderr
    revised = as_json(hookd("proposals", "revise", made["id"], "--rebase", "--json"))
    assert revised["status"] == "pending" and "+More." in revised["diff"]


def test_a_proposal_can_be_revised_in_an_editor(hookd, skill):
    made = new(hookd, skill, text("More.\n"))
    editor = {"EDITOR": f"""{sys.executable} -c 'import sys; open(sys.argv[1], "a").write("X")'"""}
    assert (
        "+X"
        in as_json(hookd("proposals", "revise", made["id"], "--edit", "--json", env=editor))["diff"]
    )


def test_no_runner_is_set_to_follow_text_that_failed_a_static_gate(hookd, skill, tmp_path):
    made = new(hookd, skill, text(PIPED + "\x1b[2J"))
    case = {"id": 1, "prompt": "Go", "checks": [{"output_contains": "x"}]}
    (cases := tmp_path / "cases.json").write_text(json.dumps({"evals": [case]}))
    options = ("--cases", cases, "--runner", f"touch {tmp_path}/ran", "--json")
    gates = as_json(hookd("proposals", "check", made["id"], *options))["gates"]
    assert (gates["security"]["verdict"], gates["held_out"]["verdict"]) == ("fail", "skipped")
    assert not (tmp_path / "ran").exists()
    shown = hookd("proposals", "show", made["id"]).stdout
    assert "\x1b" not in shown and "\\x1b[2J" in shown


def test_a_cited_norm_must_be_in_the_text(hookd, skill):
    hookd("norms", "add", "Run `make migrate` before deploying")
    (norm,) = as_json(hookd("norms", "--json"))
    command = ("proposals", "new", skill, "--from", "-", "--reason", "R", "--norm", norm["id"])
    assert "does not state" in hookd(*command, stdin=text("X").decode(), status=1).stderr
    made = hookd(*command, "--json", stdin=text(f"- {norm['action']}.").decode())
    show = ("proposals", "show", as_json(made)["id"])
    assert f"Norm {norm['id']}: {norm['action']}\n" in hookd(*show).stdout
    hookd("norms", "reject", norm["id"])
    assert "no longer live" in hookd(*show).stdout


def test_the_daemon_evolves_only_when_told_to_and_then_has_a_heartbeat(hookd, home, repo, tmp_path):
    hookd("scan", corrected_sessions(tmp_path / "logs", repo))
    hookd("daemon", "--once")
    assert as_json(hookd("proposals", "--json")) == []
    Path(home.config).write_text("[skills]\nevolve_every_days = 7\n")
    hookd("daemon", "--once")
    assert [each["status"] for each in as_json(hookd("proposals", "--json"))] == ["pending"]
    assert "evolve" in [each["name"] for each in as_json(hookd("health", "--json"))["passes"]]


def test_an_agent_can_neither_roll_back_nor_register(hookd, skill):
    for command in ("rollback", "register"):
        refused = hookd("skills", command, skill, env={"CLAUDECODE": "1"}, status=1)
        assert "Only a person" in refused.stderr


def test_a_folder_is_released_from_inside_the_skill_and_its_cases_stay(hookd, tmp_path):
    others = {"evals/evals.json": b'"sealed"', "old.md": b"Old"}
    skill = make_skill(tmp_path / "deploy", **others)
    draft = make_skill(tmp_path / "draft", text("New.\n"))
    said = hookd("proposals", "new", skill, "--from", draft, "--reason", "Tidy").stdout
    assert "It deletes old.md." in said
    (made,) = as_json(hookd("proposals", "--json"))
    hookd("proposals", "approve", made["id"], "--revision", made["revision"], "--override", "Read")
    applied = as_json(hookd("proposals", "apply", made["id"], "--json", cwd=skill))
    assert applied["status"] == "applied" and "sealed" not in applied["diff"]
    assert (skill / "evals/evals.json").exists() and not (skill / "old.md").exists()
    hookd("skills", "rollback", ".", cwd=skill)
    assert (skill / "old.md").exists()
