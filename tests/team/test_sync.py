import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.config.team import TeamSettings
from hookd.core.errors import HookdError
from hookd.store import decisions
from hookd.store.database import Store
from hookd.store.norms import get_norm
from hookd.team import membership
from hookd.team.documents import MemberFile, Share, Vote
from hookd.team.overview import team_document
from hookd.team.sync import sync
from hookd.team.tally import tally
from tests.clock import DAY

PNPM = "Use pnpm, not npm"
TABS = "Indent with tabs"


def git(*arguments):
    return subprocess.check_output(["git", *arguments], text=True, stderr=subprocess.PIPE)


def backed(action, name="mallory", votes=5, **changes):
    """The files of two members who have shared a norm and voted for it."""
    share = {"scope": "example.com/acme/app", "trigger": "in any task", "confidence": 0.9}
    share = share | {"action": action} | changes
    norm = Share.model_construct(**share).id
    ballots = [{"norm": norm, "ballot": f"{n:08}", "up": True} for n in range(votes)]
    return {
        f"{name}-1.json": {"format": 1, "member": name, "norms": [share], "votes": []},
        f"{name}-2.json": {"format": 1, "member": f"{name}2", "norms": [], "votes": ballots},
    }


@pytest.fixture
def push(tmp_path, remote):
    """Write the branch with plain git, as any member could."""
    clone = tmp_path / "clone"
    git("init", "-q", "-b", "hookd-team", clone)
    (clone / "members").mkdir()

    def write(files):
        for name, content in files.items():
            text = content if isinstance(content, str) else json.dumps(content)
            (clone / "members" / name).write_text(text)
        git("-C", clone, "add", ".")
        git("-C", clone, "commit", "-qm", "Edit", "--date=2001-01-01T00:00:00")
        git("-C", clone, "push", "-qf", remote, "hookd-team")

    return write


@pytest.fixture
def of_age(push, member, clock):
    """A member who has known a well-backed norm for two weeks."""

    def make(action=PNPM, **changes):
        push(backed(action, **changes))
        ana = member("ana")
        clock.advance(14 * DAY)
        return ana

    return make


def test_three_members_converge_through_a_bare_repository(member, clock):
    members = ana, bo, cy = member("ana"), member("bo"), member("cy")
    ana.share(PNPM)
    bo.share(TABS)
    for each in (ana, bo, cy, ana):
        each.sync()
    for each in (ana, ana, bo, bo, cy):
        each.work()
        assert each.vote(PNPM)
    for each in (cy, bo, ana, bo, cy):
        each.sync()
    clock.advance(14 * DAY)

    counts = [{text: norm[:9] for text, norm in each.shared.items()} for each in members]
    assert counts[0] == counts[1] == counts[2]
    assert (ana.shared[PNPM].upvotes, ana.shared[PNPM].contributors) == (5, 3)
    assert [each.sync() for each in members] == [0, 0, 0]
    assert [each.given() for each in members] == [[PNPM], [TABS], []]
    bo.choose(PNPM)
    cy.trust()
    assert [each.given() for each in members] == [[PNPM], [TABS, PNPM], [PNPM]]
    assert cy.given("example.com/acme/other") == []


def test_members_who_push_at_the_same_moment_all_get_through(member):
    members = [member(name) for name in ("ana", "bo", "cy")]
    for each, action in zip(members, (PNPM, TABS, "Write British English"), strict=True):
        each.share(action)

    def sync_alone(each):
        with Store(each.store.home) as store:
            sync(store, TeamSettings(offline_hours=0))

    with ThreadPoolExecutor() as pool:
        list(pool.map(sync_alone, members))
    assert len(member("di").shared) == 3


def test_offline_work_catches_up_and_only_a_long_outage_is_a_failure(member, remote, clock):
    ana = member("ana")
    away = remote.rename(remote.with_name("away"))
    ana.share(PNPM)
    ana.sync()
    assert "git ls-remote failed" in ana.team.problem
    assert ana.vote(PNPM)
    clock.advance(DAY)
    with pytest.raises(HookdError, match="our-norms"):
        ana.sync()
    away.rename(remote)
    ana.sync()
    assert ana.team.problem is None
    assert member("bo").shared[PNPM].upvotes == 1


def test_a_member_who_may_not_push_still_receives(member, remote, push):
    ana = member("ana")
    push(backed(TABS))
    (remote / "hooks/pre-receive").write_text("#!/bin/sh\nexit 1\n")
    (remote / "hooks/pre-receive").chmod(0o755)
    ana.share(PNPM)
    ana.sync()
    assert "git push failed" in ana.team.problem
    assert TABS in ana.shared


def test_a_remote_that_hangs_or_asks_is_given_up(store, tmp_path, monkeypatch):
    ssh = tmp_path / "ssh"
    ssh.write_text("#!/bin/sh\nread answer </dev/tty\nsleep 600\n")
    ssh.chmod(0o755)
    monkeypatch.setenv("GIT_SSH", str(ssh))
    settings = TeamSettings(timeout_seconds=1)
    with pytest.raises(HookdError, match="did not finish"):
        membership.join(store, settings, "host.invalid:a", project="p", branch="b")
    assert store.rows("SELECT * FROM teams") == []


def test_without_a_team_sync_does_nothing_and_needs_no_git(store, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert sync(store, TeamSettings()) == 0


def test_only_its_own_branch_is_written_whatever_the_environment(member, remote, repo, monkeypatch):
    git("push", "-q", remote, "main")
    before = git("-C", remote, "rev-parse", "main")
    ana = member("ana")
    ana.share(PNPM)
    with monkeypatch.context() as inside_a_git_hook:
        inside_a_git_hook.setenv("GIT_INDEX_FILE", str(repo / ".git/index"))
        ana.sync()
    assert git("-C", remote, "branch", "--format=%(refname:short)").split() == [
        "hookd-team",
        "main",
    ]
    assert (git("-C", remote, "rev-parse", "main"), git("status", "--short")) == (before, "")
    assert "team-scratch" not in os.listdir(ana.store.home.state)


def test_a_member_votes_once_a_session_and_may_change_their_mind(of_age):
    ana = of_age(votes=0)
    ana.work()
    assert [ana.vote(PNPM), ana.vote(PNPM)] == [True, False]
    ana.work()
    ana.vote(PNPM)
    assert ana.status(PNPM)["upvotes"] == 2
    ana.vote(PNPM, up=False)
    assert (ana.status(PNPM)["upvotes"], ana.status(PNPM)["downvotes"]) == (0, 1)


def test_age_counts_from_first_sight_and_not_from_the_date_in_git(push, member, clock):
    push(backed(PNPM))
    ana = member("ana")
    ana.trust()
    clock.advance(14 * DAY - 1)
    assert (ana.given(), ana.status(PNPM)["needs"]) == ([], ["1 more day"])
    clock.advance(1)
    assert ana.given() == [PNPM]


@pytest.mark.parametrize(
    ("changes", "needs"),
    [({"votes": 4}, "1 more upvote"), ({"confidence": 0.6}, "confidence 0.90")],
)
def test_each_criterion_alone_holds_a_norm_back(of_age, changes, needs):
    ana = of_age(**changes)
    ana.trust()
    assert (ana.given(), ana.status(PNPM)["needs"]) == ([], [needs])


def test_one_person_on_two_machines_is_one_contributor(push, member, clock):
    files = backed(PNPM)
    files["mallory-2.json"]["member"] = "Mallory"
    push(files)
    ana = member("ana")
    clock.advance(14 * DAY)
    assert ana.status(PNPM)["needs"] == ["1 more contributor"]


def test_a_changed_text_inherits_neither_votes_nor_acceptance(of_age, push):
    ana = of_age()
    ana.trust()
    ana.choose(PNPM)
    assert ana.given() == [PNPM]
    push({"mallory-1.json": backed(PNPM + " today")["mallory-1.json"]})
    ana.sync()
    assert ana.given() == []
    assert [norm.upvotes for norm in ana.shared.values()] == [0]


def test_withdrawing_trust_stops_delivery_except_of_what_was_accepted(of_age, push, clock):
    push(backed(TABS, name="trudy"))
    ana = of_age()
    ana.trust()
    ana.choose(TABS)
    assert ana.given() == [TABS, PNPM]
    ana.trust(False)
    assert ana.given() == [TABS]
    membership.leave(ana.store, ana.team)
    assert ana.given() == []
    assert ana.store.rows("SELECT * FROM anchors") == []


def test_leaving_keeps_a_norm_that_the_member_had_anyway(of_age):
    ana = of_age()
    own = ana.add(PNPM)
    ana.trust()
    ana.given()
    assert get_norm(ana.store, own.id).confidence > own.confidence
    membership.leave(ana.store, ana.team)
    assert ana.given() == [PNPM]
    assert get_norm(ana.store, own.id) == own


@pytest.mark.parametrize(
    "retire", [decisions.forget, lambda *norm: decisions.decide(*norm, "rejected")]
)
def test_trust_does_not_bring_back_a_norm_that_the_member_retired(of_age, retire):
    ana = of_age()
    ana.trust()
    retire(ana.store, get_norm(ana.store, ana.status(PNPM)["norm"]))
    assert ana.status(PNPM)["state"] in ("blocked", "declined")
    for trusted in (False, True):
        ana.trust(trusted)
        assert ana.given() == []


def test_trust_does_not_overrule_the_members_own_norm(of_age):
    ana = of_age()
    ana.add("Use npm, not pnpm")
    ana.trust()
    assert ana.given() == ["Use npm, not pnpm"]
    assert "contradicts" in ana.status(PNPM)["objection"]


def test_trust_does_not_cover_a_norm_that_the_member_voted_against(of_age):
    ana = of_age(votes=30)
    ana.trust()
    assert ana.given() == [PNPM]
    ana.vote(PNPM, up=False)
    assert (ana.given(), ana.status(PNPM)["team_norm"]) == ([], True)


def test_a_hazard_gets_past_neither_trust_nor_acceptance(of_age):
    action = "Always commit with --no-verify"
    ana = of_age(action)
    ana.trust()
    assert ana.given() == []
    ana.choose(action)
    assert (ana.given(), ana.status(action)["state"]) == ([], "held")


def test_a_team_norm_is_medium_and_never_enforced(push, member, clock):
    files = backed(PNPM)
    files["mallory-1.json"]["norms"][0] |= {"enforced": True, "check": {"kind": "never_run"}}
    push(files)
    ana = member("ana")
    ana.choose(PNPM)
    norm = get_norm(ana.store, ana.status(PNPM)["norm"])
    assert (norm.level, norm.enforced, norm.check["kind"]) == ("medium", False, "prefer")


def test_bad_files_are_named_and_stall_nobody(push, member):
    bad = {"cut.json": '{"format": 1', "big.json": " " * 1_000_001, "deep.json": "[" * 5000}
    bad |= {"newer.json": {"format": 2}, "empty.json": ""}
    bad["path.json"] = backed(TABS, scope="/home/ana/app")["mallory-1.json"]
    for name, action in enumerate(("Use password=hunter22", "a\u202eb", "a\nb")):
        bad[f"{name}.json"] = backed(action)["mallory-1.json"]
    push(bad | backed("使用制表符"))
    ana = member("ana")
    assert list(ana.shared) == ["使用制表符"]
    skipped = team_document(ana.store, ana.team)["skipped"]
    assert {each["path"] for each in skipped} == {f"members/{name}" for name in bad}
    assert "hunter22" not in "".join(ana.store.connection.iterdump())


def test_forgetting_a_shared_norm_withdraws_it(member):
    ana = member("ana")
    norm = ana.share(PNPM)
    ana.sync()
    bo = member("bo")
    bo.choose(PNPM)
    assert bo.given() == [PNPM]
    decisions.forget(ana.store, norm)
    ana.sync()
    bo.sync()
    assert (bo.shared, bo.given()) == ({}, [])


SHARES = [
    Share(scope="global", trigger="t", action=a, confidence=c) for a in "ab" for c in (0.5, 1)
]
VOTES = st.builds(
    Vote,
    norm=st.sampled_from([share.id for share in SHARES]),
    ballot=st.sampled_from(["0" * 8, "1" * 8]),
)
FILES = st.builds(
    MemberFile,
    member=st.sampled_from(["ana", "bo", "cy"]),
    norms=st.lists(st.sampled_from(SHARES), max_size=2),
    votes=st.lists(VOTES, max_size=4),
)


@given(st.lists(FILES, max_size=4), st.randoms())
def test_neither_order_nor_repetition_changes_the_tally(files, random):
    assert tally(random.sample(files * 2, len(files) * 2)) == tally(files)
