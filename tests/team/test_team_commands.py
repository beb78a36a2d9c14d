import json
import subprocess

import pytest

from tests.transcripts import write_session


def test_a_learned_norm_reaches_a_teammates_agent_and_nothing_else_leaves(
    hookd, repo, remote, tmp_path
):
    said = "Zebra crossing ahead. Never force-push."
    hookd("scan", write_session(tmp_path / "sessions", "private-id", repo, said))
    hookd("norms", "add", "Answer in Welsh")
    [norm] = [n for n in json.loads(hookd("norms", "--json").stdout) if "force" in n["action"]]
    hookd("team", "init", remote)
    hookd("team", "share", norm["id"][:4])
    [shared] = json.loads(hookd("team", "list", "--json").stdout)
    hookd("team", "vote", norm["id"])
    history = subprocess.check_output(["git", "-C", remote, "log", "--all", "-p"], text=True)
    assert norm["action"] in history
    assert not any(word in history for word in ("Zebra", "Welsh", "private-id", str(tmp_path)))

    (tmp_path / "clone").mkdir()
    bo = {"env": {"HOOKD_HOME": str(tmp_path / "bo")}, "cwd": tmp_path / "clone"}
    start = json.dumps(
        {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(bo["cwd"])}
    )
    hookd("team", "init", remote, "--as", "bo", **bo)
    assert "4 more upvotes" in hookd("team", "accept", shared["id"], status=1, **bo).stderr
    hookd("team", "accept", shared["id"], "--early", **bo)
    assert norm["action"] in hookd("emit", "--harness", "claude", stdin=start, **bo).stdout
    hookd("team", "leave", **bo)
    assert norm["action"] not in hookd("emit", "--harness", "claude", stdin=start, **bo).stdout

    hookd("team", "leave", "--withdraw")
    assert "0 shared norms" in hookd("team", "init", remote, **bo).stdout


@pytest.mark.parametrize("command", ["init a", "share a", "vote a", "accept a", "trust", "leave"])
def test_an_agent_may_not_act_for_the_member(hookd, command):
    refusal = hookd("team", *command.split(), env={"CLAUDECODE": "1"}, status=1)
    assert "Only a person" in refusal.stderr


@pytest.mark.parametrize(
    ("url", "cause"),
    [("https://me:hunter22@host.invalid/a.git", "password"), ("nowhere", "not appear to be a git")],
)
def test_a_bad_address_is_explained_and_not_kept(hookd, repo, url, cause):
    refusal = hookd("team", "init", url, status=1).stderr
    assert cause in refusal
    assert "hunter22" not in refusal
    assert json.loads(hookd("team", "--json").stdout) == []
