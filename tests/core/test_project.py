import shutil

import pytest

from hookd.core.project import project_of
from tests.world import NO_FORCE, PNPM, git, make_repo


@pytest.mark.parametrize("remote", [None, "git@example.com:acme/app.git"])
def test_a_worktree_a_subfolder_and_a_clone_are_one_project(tmp_path, remote):
    main = make_repo(tmp_path / "アプリ one", remote)
    git(main, "worktree", "add", "-q", tmp_path / "tree")
    git(tmp_path, "clone", "-q", main, tmp_path / "clone")
    (main / "src").mkdir()
    folders = (main, main / "src", tmp_path / "tree", tmp_path / "clone", main / "deleted")
    assert len({project_of(str(folder)) for folder in folders}) == 1


def test_unrelated_folders_with_one_name_are_separate(tmp_path):
    names = ("a/app", "b/app", "项目", "工程")
    assert len({project_of(str(make_repo(tmp_path / name))) for name in names}) == 4


@pytest.mark.parametrize(
    "remote",
    [
        "https://user:s3cret@Example.com/acme/app.git",
        "ssh://git@example.com:22/acme/app/",
        "example.com:acme/app",
        "https://example.com/acme/app?token=s3cret",
    ],
)
def test_a_remote_names_the_project_without_its_credentials(tmp_path, remote):
    assert project_of(str(make_repo(tmp_path / "x", remote))) == "example.com/acme/app"


def test_a_deleted_worktree_still_belongs_to_its_project(world, tmp_path):
    tree = tmp_path / "tree"
    git(world.repo, "worktree", "add", "-q", tree)
    path = world.write("Hello", PNPM, session="s", cwd=tree)
    world.emit("SessionEnd", "s", cwd=tree, transcript_path=path)
    shutil.rmtree(tree)
    world.ingest()
    world.teach(NO_FORCE, cwd=tree / "src")
    assert [norm.project for norm in world.norms()] == [world.project] * 2


def test_norms_follow_a_repository_that_gains_a_remote(world):
    world.teach(PNPM)
    world.hookd("norms", "pin", world.norm().id)
    git(world.repo, "remote", "add", "origin", "https://example.com/acme/app")
    assert "pnpm" in world.told()
    (norm,) = world.json("norms")
    assert (norm["project"], norm["pinned"]) == ("example.com/acme/app", True)


def test_norms_can_be_moved_after_a_rename(world, tmp_path):
    world.teach(PNPM)
    other = make_repo(tmp_path / "renamed")
    world.hookd("projects", "move", world.project, other)
    assert "pnpm" in world.told(cwd=other)
    assert world.told() == ""
