import errno
import itertools
import os
import shutil
import subprocess
import sys

import pytest

from hookd.core.errors import HookdError
from hookd.skills import release
from hookd.skills.proposals import get_proposal, propose
from hookd.skills.revision import read_files
from hookd.store.audit import events
from hookd.store.database import Store
from tests.skills.making import DEFAULTS, approved, extended, make_skill, released, text, tree

STEPS = {"mkdir", "link", "replace", "rename", "unlink", "rmdir", "fsync", "commit", "write"}
SHAPES = {
    "one file": ({"SKILL.md": text()}, {"SKILL.md": text("New.\n")}),
    "many files": (
        {"SKILL.md": text(), "old.sh": b"#!/bin/sh\n", "kept.md": b"Kept"},
        {"SKILL.md": text("New.\n"), "notes/new.md": b"New", "kept.md": b"Kept"},
    ),
    "a new skill": ({}, {"SKILL.md": text(), "notes/new.md": b"New"}),
}


def in_child(home, work):
    """Returns the child's id. It exits 0 if the work ends, and 1 if it raises."""
    if child := os.fork():
        return child
    status = 1
    try:
        with Store(home) as store:
            work(store)
        status = 0
    finally:
        os._exit(status)


def status_of(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def cut_short(step, how, work):
    def run(store):
        calls = itertools.count()

        def watch(_frame, event, function):
            if event == "c_call" and function.__name__ in STEPS and next(calls) == step:
                if how == "killed":
                    os.kill(os.getpid(), 9)
                raise OSError(errno.ENOSPC, "No space left on device")

        sys.setprofile(watch)
        work(store)
        if next(calls) <= step:
            os._exit(7)

    return run


@pytest.mark.parametrize(
    ("shape", "kind", "how"),
    [
        *itertools.product(SHAPES, ["apply", "rollback"], ["killed"]),
        ("many files", "apply", "full"),
    ],
)
def test_a_release_cut_short_at_any_step_leaves_one_revision_and_its_record(
    home, tmp_path, monkeypatch, shape, kind, how
):
    # A killed process loses nothing by this, and the test is several times quicker.
    monkeypatch.setattr("hookd.store.backup.mirror_decisions", lambda *_: None)
    old, new = SHAPES[shape]
    outcomes = set()
    for step in itertools.count():
        top = tmp_path / str(step)
        top.mkdir()
        folder = top / "skills/deploy"
        if old:
            make_skill(folder, **old)
        untouched = tree(top)
        with Store(home) as store:
            proposal = approved(store, propose(store, str(folder), new, "It helps"))
            if kind == "rollback":
                release.apply(store, DEFAULTS, proposal.id)

        def work(store, folder=folder, proposal=proposal):
            if kind == "apply":
                release.apply(store, DEFAULTS, proposal.id)
            else:
                release.rollback(store, str(folder))

        status = status_of(in_child(home, cut_short(step, how, work)))

        files = read_files(str(folder))
        assert files in (old, new)
        with Store(home) as store:
            release.recover(store)
            assert read_files(str(folder)) == files
            expected = ["apply"] * (files == new or kind == "rollback")
            expected += ["rollback"] * (files == old and kind == "rollback")
            assert [each.kind for each in release.history(store, str(folder))] == expected
            logged = [each.event for each in events(store, proposal=proposal.id)]
            assert logged.count("applied") + logged.count("rolled_back") == len(expected)
            state = ("approved", "applied", "rolled_back")[len(expected)]
            assert get_proposal(store, proposal.id).status == state
        if files == old:
            assert tree(top) == untouched
        assert not list(top.rglob(".hookd*"))
        if status == 7:
            break
        outcomes.add(files == new)
    assert outcomes == {True, False}


def test_of_rival_applies_exactly_one_wins(home, skill):
    with Store(home) as store:
        rivals = [approved(store, extended(store, skill, f"Rule {n}.\n")) for n in range(4)]
    children = [
        in_child(home, lambda store, each=each: release.apply(store, DEFAULTS, each.id))
        for each in rivals * 2
    ]
    assert sorted(map(status_of, children)) == [0] + [1] * 7
    assert (skill / "SKILL.md").read_text().count("Rule") == 1
    with Store(home) as store:
        statuses = sorted(get_proposal(store, each.id).status for each in rivals)
    assert statuses == ["applied", "stale", "stale", "stale"]


def test_rollbacks_restore_exact_bytes_and_modes_one_release_at_a_time(store, tmp_path):
    original = b"\xef\xbb\xbf" + text(extra="x-mine: [1]\n").replace(b"\n", b"\r\n")
    folder = make_skill(tmp_path / "my skills/技能", original, **{"run.sh": b"#!/bin/sh\n"})
    (folder / "SKILL.md").chmod(0o600)
    (folder / "link").symlink_to("/nowhere")
    (folder / ".git").mkdir()
    first = tree(tmp_path)
    released(store, extended(store, folder))
    second = tree(tmp_path)
    assert second[str(folder / "SKILL.md")] == (original + b"Migrate first.\n", 0o100600)
    released(store, propose(store, str(folder), {"SKILL.md": text(), "a/b.md": b"B"}, "Tidy"))
    assert (folder / "link").is_symlink() and (folder / ".git").is_dir()
    release.rollback(store, str(folder))
    assert tree(tmp_path) == second
    release.rollback(store, str(folder))
    assert tree(tmp_path) == first
    with pytest.raises(HookdError, match="no release"):
        release.rollback(store, str(folder))


def test_a_rollback_refuses_to_destroy_a_later_edit(store, skill):
    released(store, extended(store, skill))
    (skill / "SKILL.md").write_bytes(text("Mine.\n"))
    with pytest.raises(HookdError, match="would destroy"):
        release.rollback(store, str(skill))
    assert (skill / "SKILL.md").read_bytes() == text("Mine.\n")


def test_a_rollback_keeps_a_file_that_was_added_since(store, tmp_path):
    folder = tmp_path / "deploy"
    released(store, propose(store, str(folder), {"SKILL.md": text()}, "New"))
    (folder / "mine.md").write_text("Mine")
    release.rollback(store, str(folder))
    assert read_files(str(folder)) == {"mine.md": b"Mine"}


@pytest.mark.parametrize(
    "path",
    ["../out.md", "/tmp/out.md", "a/../../out.md", ".git/config", ".GIT/x", "", "a\0", "up/x"],
)
def test_a_path_that_escapes_the_skill_is_refused(store, skill, path):
    (skill / "up").symlink_to(skill.parent)
    with pytest.raises(HookdError, match=r"not inside|symbolic link"):
        propose(store, str(skill), {"SKILL.md": text(), path: b"x"}, "Escape")


def test_a_link_that_appears_after_approval_is_not_written_through(store, skill, tmp_path):
    files = {"SKILL.md": text(), "notes/a.md": b"A"}
    proposal = approved(store, propose(store, str(skill), files, "Notes"))
    (outside := tmp_path / "outside").mkdir()
    (skill / "notes").symlink_to(outside)
    with pytest.raises(HookdError, match="symbolic link"):
        release.apply(store, DEFAULTS, proposal.id)
    assert not list(outside.iterdir())


def test_a_linked_skill_is_changed_where_it_lives(store, tmp_path, user_home):
    real = make_skill(tmp_path / "dotfiles/deploy")
    (user_home / ".claude/skills").mkdir(parents=True)
    (link := user_home / ".claude/skills/deploy").symlink_to(real)
    released(store, extended(store, link))
    assert link.is_symlink() and b"Migrate" in (real / "SKILL.md").read_bytes()


@pytest.fixture
def worktree(repo, skill, tmp_path, monkeypatch):
    subprocess.run(["git", "add", "."], check=True)
    subprocess.run(["git", "commit", "-qm", "Skill"], check=True)
    subprocess.run(["git", "worktree", "add", "-q", tmp_path / "side"], check=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "side"


def test_a_proposal_outlasts_the_worktree_that_it_was_made_in(store, skill, worktree):
    proposal = extended(store, worktree / ".claude/skills/deploy")
    shutil.rmtree(worktree)
    assert released(store, proposal).folder == str(skill)
    assert b"Migrate" in (skill / "SKILL.md").read_bytes()
    assert not worktree.exists()


def test_a_release_merged_from_a_removed_worktree_can_be_rolled_back(store, skill, worktree):
    released(store, extended(store, worktree / ".claude/skills/deploy"))
    assert release.history(store, str(skill)) == []
    shutil.copy(worktree / ".claude/skills/deploy/SKILL.md", skill)
    shutil.rmtree(worktree)
    release.rollback(store, str(skill))
    assert (skill / "SKILL.md").read_bytes() == text()


def test_a_project_that_gets_a_remote_keeps_its_proposals_and_history(store, skill):
    released(store, extended(store, skill))
    proposal = extended(store, skill, "More.\n")
    subprocess.run(["git", "remote", "add", "origin", "git@example.com:a/b.git"], check=True)
    released(store, proposal)
    assert len(release.history(store, str(skill))) == 2


def test_a_proposal_for_a_deleted_project_is_stale(store, repo, tmp_path, monkeypatch):
    proposal = approved(store, propose(store, f"{repo}/deploy", {"SKILL.md": text()}, "New"))
    monkeypatch.chdir(tmp_path)
    shutil.rmtree(repo)
    with pytest.raises(HookdError, match="stale"):
        release.apply(store, DEFAULTS, proposal.id)
    assert not repo.exists()
