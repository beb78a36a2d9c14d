import json
import time

from hookd.core.files import names_in
from hookd.store.backup import back_up
from tests.transcripts import agent, shell, write_session
from tests.world import NO_FORCE, PNPM, ROUGH, git, make_repo

BODY = "Zx81Qm4Lp0Vb7Nc2Rt5Yw9Ks3Hd6Fg1Ja8Ue"
TOKEN = "ghp_" + BODY


def test_a_token_is_in_no_file_and_no_output(world):
    git(world.repo, "remote", "add", "origin", f"https://me:{TOKEN}@example.com/acme/app")
    curl = f"curl -H 'Authorization: Bearer {TOKEN}' localhost"
    world.work(
        "s",
        *ROUGH,
        *(shell(curl, "rejected"), shell(f"wget {TOKEN}"), shell(curl, "error")),
        *(f"No, that's wrong. From now on always deploy with {TOKEN}.", agent(TOKEN)),
    )
    world.add(f"Deploy using {TOKEN}", "--trigger", f"when {TOKEN}")
    world.hookd("lesson", "--line", 4, "--action", f"Never print {TOKEN}")
    printed = [world.json("norms"), world.json("sessions"), world.emit("SessionStart")]
    printed += [world.hookd("norms", "export").stdout, world.hookd("reflect", "--dry-run").stdout]
    assert BODY.lower() not in repr(printed).lower()
    assert world.files_holding("deploy")
    assert world.files_holding(BODY) == []


def test_what_is_said_during_a_pause_is_never_read(world):
    world.add("Be brief")
    world.hookd("pause")
    assert world.emit("SessionStart") == {}
    assert names_in(world.store.home.waiting_events) == []
    world.write(PNPM, at=time.time())
    world.hookd("resume")
    world.write(NO_FORCE, at=time.time())
    world.scan()
    assert sorted(norm.action for norm in world.norms()) == ["Be brief", "Never force-push"]


def test_an_excluded_project_is_not_read_until_it_is_included(world):
    world.add("Be brief", "--global")
    world.hookd("projects", "exclude")
    assert world.emit("SessionStart") == {}
    world.teach(PNPM)
    assert world.json("sessions", "--all") == []
    assert world.files_holding("pnpm") == []
    world.hookd("projects", "include")
    world.scan()
    assert world.norm("pnpm").live


def test_an_excluded_folder_covers_the_repositories_below_it(world, tmp_path):
    secret = make_repo(tmp_path / "clients/acme", "https://example.com/acme/app")
    world.hookd("projects", "exclude", tmp_path / "clients")
    world.teach(PNPM, cwd=secret)
    world.teach(NO_FORCE, cwd=make_repo(tmp_path / "clients-public"))
    assert [norm.action for norm in world.norms()] == ["Never force-push"]


def test_a_purge_erases_every_copy_and_history_does_not_bring_it_back(world, tmp_path):
    world.work("s", *ROUGH, PNPM)
    world.hookd("norms", "pin", world.norm().id)
    world.teach(NO_FORCE, cwd=make_repo(tmp_path / "other"))
    back_up(world.store, keep=3)
    assert "--yes" in world.hookd("projects", "purge", status=1).stderr
    world.hookd("projects", "purge", "--yes")
    assert world.files_holding("pnpm") == world.files_holding("null case") == []
    world.write(*ROUGH, PNPM, session="s")
    world.scan()
    assert [norm.action for norm in world.norms()] == ["Never force-push"]
    assert world.json("sessions") == []


def test_a_check_that_holds_a_secret_is_refused_wherever_it_is_given(world):
    norm = world.add("Never deploy")
    world.work("rough", *ROUGH)
    for command in (
        ["norms", "add", "Never log in"],
        ["norms", "edit", norm],
        ["norms", "enforce", norm],
        ["lesson", "--session", "rough", "--line", 4, "--action", "Never log in"],
    ):
        refused = world.hookd(*command, "--check", f"never run login {TOKEN}", status=1)
        assert "holds a secret" in refused.stderr
    assert world.files_holding(BODY) == []


def test_a_disabled_session_stays_unread_though_hookd_had_no_state_yet(hookd, repo, user_home):
    path = write_session(user_home / ".claude/projects/app", "private", repo, "Hi", agent(), PNPM)
    event = {"hook_event_name": "SessionEnd", "session_id": "private", "transcript_path": str(path)}
    hookd("emit", stdin=json.dumps(event), env={"HOOKD_DISABLE": "1"})
    hookd("daemon", "--once")
    assert json.loads(hookd("sessions", "--all", "--json").stdout) == []


def test_the_status_says_that_a_project_is_excluded(world):
    world.teach(PNPM)
    world.hookd("projects", "exclude")
    for shown in (world.hookd().stdout, world.hookd("norms").stdout):
        assert "`hookd projects include`" in shown
        assert "live here" not in shown


def test_purging_a_folder_names_the_projects_that_remain_inside_it(world):
    world.teach(PNPM)
    shown = world.hookd("projects", "purge", world.repo.parent, "--yes").stdout
    assert shown.split("were not purged:")[1].split() == [world.project]


def test_an_agent_cannot_switch_enforcement_off(world):
    world.hookd("norms", "enforce", world.add("Never force-push"))
    for command in (["pause"], ["projects", "exclude"]):
        world.hookd(*command, status=1, env={"CLAUDECODE": "1"})
    assert world.emit("PreToolUse", tool_name="Bash", tool_input={"command": "git push -f"})
