from dataclasses import replace

import pytest

from hookd.harnesses.session import ToolCall
from hookd.norms.grouping import group
from hookd.norms.matching import same, signature
from hookd.norms.shown import find_shown


def calls(first, *rest, outcome="rejected", at=100.0):
    return [
        ToolCall(line, at + line, "Bash", "shell", command, outcome="ok" if line > 1 else outcome)
        for line, command in enumerate((first, *rest), 1)
    ]


def actions(*commands, **options):
    return [each.action for each in find_shown(calls(*commands, **options), "s")[0]]


@pytest.mark.parametrize("outcome", ["rejected", "interrupted"])
@pytest.mark.parametrize(
    ("stopped", "ran", "action"),
    [
        ("npm install lodash", "pnpm add lodash", "Use `pnpm` instead of `npm`"),
        ("cd web && CI=1 npm test | tail", "cd web && pnpm test", "Use `pnpm` instead of `npm`"),
        ("pytest -q", "uv run pytest -q", "Use `uv run pytest` instead of `pytest`"),
        ("go test ./...", "make test", "Use `make test` instead of `go test`"),
        ("grep -r foo .", "rg foo", "Use `rg` instead of `grep`"),
        ("git checkout dev", "git switch dev", "Use `git switch` instead of `git checkout`"),
        ("git push --force origin x", "git push origin x", "Don't use `git push --force`"),
        ("rm -rf build", "trash build", "Use `trash` instead of `rm`"),
    ],
)
def test_the_command_that_took_a_stopped_ones_place_is_shown(stopped, ran, action, outcome):
    assert actions(stopped, "git status", "ls", ran, outcome=outcome) == [action]


@pytest.mark.parametrize("outcome", ["error", "denied", "ok", "unknown"])
def test_only_the_persons_act_teaches(outcome):
    assert actions("npm install", "pnpm install", outcome=outcome) == []


@pytest.mark.parametrize(
    "commands",
    [
        ("npm test", "git commit -m done"),
        ("npm test", "npm test", "pnpm test"),
        ("cp shot.png docs/", "du shot.png"),
        ("npm test", "echo pnpm test"),
        ("npm run build", "npm run lint"),
        ("git push origin main", "git pull origin main"),
        ("git commit -m one", "git commit -m two"),
        ("npm test", "make a", "make b", "make c", "pnpm test"),
    ],
)
def test_a_command_that_merely_came_next_teaches_nothing(commands):
    assert actions(*commands) == []


def test_a_command_long_afterwards_is_no_replacement():
    stopped, ran = calls("npm test", "pnpm test")
    assert find_shown([stopped, replace(ran, at=9000.0)], "s") == ([], "")


def test_reading_in_two_stretches_finds_the_same_and_carries_no_secret():
    token = "ghp_" + "a1B2c3D4e5" * 4
    both = calls(f"npm install --token {token}", f"pnpm install --token {token}")
    nothing, carried = find_shown(both[:1], "s")
    assert nothing == []
    assert find_shown(both[1:], "s", carried) == find_shown(both, "s")
    assert token not in carried + repr(find_shown(both, "s"))


def test_a_forked_copy_is_the_same_act_and_a_second_session_makes_a_norm():
    def shown(session, at, shift=0):
        made = [replace(c, line=c.line + shift) for c in calls("npm i", "pnpm i", at=at)]
        return replace(find_shown(made, session)[0][0], session=session)

    first, fork, second = shown("a", 100.0), shown("b", 100.0, shift=5), shown("c", 900.0)
    assert first.act_id == fork.act_id != second.act_id
    assert group("project", [first, fork], []) == []
    [norm] = group("project", [first, second], [])
    assert same(norm.wording.signature, signature("We use pnpm here"))
