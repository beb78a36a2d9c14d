import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.core.checks import describe, parse_check
from hookd.norms.derived_checks import derive_check

PNPM = "prefer pnpm over npm"


@pytest.mark.parametrize(
    ("action", "check"),
    [
        ("Use pnpm, not npm", PNPM),
        ("Always use `pnpm` instead of `npm` in this repo.", PNPM),
        ("We use pnpm here, never npm", PNPM),
        ("Use pnpm for installing packages, not npm", PNPM),
        ("Don't use npm, use pnpm instead", PNPM),
        ("Используй pnpm вместо npm", PNPM),
        ("Benutze immer pnpm statt npm", PNPM),
        ("Usa pnpm en lugar de npm", PNPM),
        ("Utilise pnpm au lieu de npm", PNPM),
        ("Use pnpm em vez de npm", PNPM),
        ("用pnpm，不要用npm", PNPM),
        ("npmではなくpnpmを使ってください", PNPM),
        ("Prefer ripgrep over grep", "prefer rg over grep"),
        ("Use `uv run pytest` rather than `pytest`", "prefer uv run pytest over pytest"),
        ("Use git rm, not plain rm", "prefer git rm over rm"),
        ("Never amend commits, as it confuses review", "never run git commit --amend"),
        ("Never force-push", "never run git push --force"),
        ("Never run git push --force", "never run git push --force"),
        ("Don't use `git add -A`", "never run git add -A"),
        ("Never use --no-verify", "never run git commit --no-verify"),
        ("Never use npm", "never run npm"),
        ("Никогда не используй sudo", "never run sudo"),
        ("Never touch dist/**", "never touch dist/**"),
        ("Don't edit files in `src/gen/` by hand", "never touch src/gen/"),
        ("Do not modify the vendor folder", "never touch vendor"),
        ("Never edit package-lock.json, it is generated", "never touch package-lock.json"),
        ("Never edit .snap files", "never touch *.snap"),
        ("Run pytest before committing", "run pytest before git commit"),
        ("Always run `make lint` before you push", "run make lint before git push"),
        ("Before opening a PR, run cargo fmt", "run cargo fmt before gh pr create"),
    ],
)
def test_plain_wording_gives_its_check(action, check):
    assert describe(derive_check(action)) == check


@pytest.mark.parametrize(
    "action",
    [
        "Use tabs, not spaces",
        "Use `const` instead of `let`",
        "Use pnpm",
        "Use pnpm instead of npm in the frontend",
        "Never force-push to main",
        "Never run git push without asking",
        "Don't run `npm publish` unless I say so",
        "Never force-push because it loses work, unless the branch is yours",
        "Never use `any`",
        "Don't use black",
        "Never use `console.log`",
        "Never use `find()`",
        "Don't change the API",
        "Don't edit this folder",
        "Don't edit the same folder",
        "Don't modify `user.name`",
        "Run the tests before committing",
        "Run `ruff` and `mypy` before committing",
        "Never run pytest before committing",
        "Don't run `git push <remote>`",
        "Never forget to run pytest",
    ],
)
def test_vague_or_conditional_wording_gives_none(action):
    assert derive_check(action) is None


WORDS = ["Use ", "Never ", "run ", "touch ", "npm", " not ", " before ", "`", " ", "a/", "|", "git"]


@given(st.lists(st.sampled_from(WORDS), max_size=8).map("".join))
def test_whatever_is_derived_is_a_valid_check(action):
    check = derive_check(action)
    assert check is None or parse_check(describe(check)) == check
