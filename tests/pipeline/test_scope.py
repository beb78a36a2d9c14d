import time

import pytest

from tests.world import NPM, PNPM, make_repo


@pytest.fixture
def second(tmp_path):
    return make_repo(tmp_path / "second")


@pytest.fixture
def third(tmp_path):
    return make_repo(tmp_path / "third")


def scopes(world):
    return sorted((norm.scope, norm.status) for norm in world.norms())


def test_two_projects_with_a_high_mean_make_a_norm_global(world, second, third):
    world.teach(PNPM)
    world.teach(PNPM)
    norm = world.norm().id
    world.teach(PNPM, cwd=second)
    assert world.told(cwd=third) == ""
    assert "(it has 2)" in world.hookd("norms", "show", norm).stdout
    assert "(it has 0.72)" in world.hookd("norms", "show", norm).stdout
    world.teach(PNPM, cwd=second)
    assert scopes(world) == [("global", "active"), ("project", "merged")]
    assert [world.told(cwd=cwd).count("pnpm") for cwd in (world.repo, second, third)] == [1, 1, 1]
    assert (
        "seen in 2 projects, with mean confidence 0.84" in world.hookd("norms", "show", norm).stdout
    )


def test_a_promotion_that_is_undone_stays_undone(world, second, third):
    norm = world.add("Use pnpm, not npm")
    world.add("Use pnpm, not npm", cwd=second)
    world.hookd("norms", "demote", norm)
    world.teach(PNPM, cwd=second)
    assert scopes(world) == [("project", "active")] * 2
    assert world.told(cwd=third) == ""
    assert "pnpm" in world.told(cwd=second)


@pytest.mark.parametrize("way", ["said", "added", "promoted"])
def test_a_projects_contrary_norm_wins_there_alone(world, second, way):
    if way == "said":
        world.teach("In all my projects, always use pnpm, not npm.")
    elif way == "added":
        world.add("Use pnpm, not npm", "--global")
    else:
        world.hookd("norms", "promote", world.add("Use pnpm, not npm"))
    world.teach(NPM, at=time.time() + 60)
    assert "pnpm, not npm" in world.told(cwd=second)
    assert "pnpm, not npm" not in world.told()
    assert "npm, not pnpm" in world.told()


def test_of_two_opposite_global_norms_the_later_is_given(world):
    world.add("Use pnpm, not npm", "--global")
    world.add("Use npm, not pnpm", "--global")
    assert world.told().count("\n- ") == 1
    assert "npm, not pnpm" in world.told()


@pytest.mark.parametrize("command", ["reject", "forget"])
def test_retiring_a_global_norm_retires_it_everywhere(world, second, third, command):
    norm = world.add("Use pnpm, not npm")
    world.add("Use pnpm, not npm", cwd=second)
    world.hookd("norms", command, norm)
    assert [world.told(cwd=cwd) for cwd in (world.repo, second, third)] == [""] * 3


def test_a_norm_added_as_global_can_be_kept_to_one_project(world, second):
    world.hookd("norms", "demote", world.add("Use pnpm, not npm", "--global"))
    assert (world.norm().project, world.norm().scope) == (world.project, "project")
    assert world.told(cwd=second) == ""
