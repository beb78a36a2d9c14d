from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.core.terms import terms, triggered
from hookd.norms.extraction import trigger_for
from hookd.norms.matching import Index, covered, opposed, same, signature, trigger_cues


def rows(text):
    return [tuple(line.strip().split(" | ")) for line in text.strip().splitlines()]


BLOCKS = """
    Always run make check before pushing | Never push without running make check

    Never use console.log | No console.log statements | Don't leave console.log calls

    use pnpm, not npm | we use pnpm here | never use npm, use pnpm | Prefer pnpm over npm
    Always install dependencies with pnpm | Use `pnpm` as the package manager
    Используй pnpm, а не npm | 用 pnpm，不要用 npm | npmではなくpnpmを使って
    Verwende pnpm statt npm | Usa pnpm en vez de npm | Utilise pnpm au lieu de npm
    Use pnpm, não npm

    Always run the tests before committing | Test before you commit
    Never commit without running tests | Before each commit, run the test suite
    Make sure the tests pass before committing | Don't commit before running the tests
    Only commit after the tests pass | Всегда запускай тесты перед коммитом | 提交前必须运行测试
    コミット前に必ずテストを実行して | Führe vor jedem Commit die Tests aus
    Ejecuta las pruebas antes de cada commit | Lance les tests avant de committer

    Never force-push | Don't force push | No force pushes | Do not use git push --force

    Don't add co-author lines to commits | No Co-Authored-By trailer
    Never add yourself as co-author

    Don't commit unless I ask | Ask before committing | Only commit when I tell you to
    Never commit without my permission | Не коммить без разрешения | 不要擅自提交
    勝手にコミットしないで

    Never push to main | Don't push directly to the master branch | Pushe niemals auf main
    Nunca faça push na main

    Never modify generated files by hand | Don't edit generated files manually

    Use tabs | Indent with tabs, not spaces | Use tabs for indentation

    Answer in Chinese | Always reply in Chinese | 用中文回答

    Never skip the tests | Always run the tests | Don't forget to run the tests

    Never use npm | npm is forbidden | Avoid npm, yarn or bun | N'utilise jamais npm
    npmは使わないで
"""
REWORDINGS = [[each for row in rows(block) for each in row] for block in BLOCKS.split("\n\n")]

OPPOSITES = rows("""
    Use pnpm | Use npm
    Use pnpm, not npm | Use npm, not pnpm
    Use pnpm, not npm | Use yarn, not npm
    Use pnpm | Never use pnpm
    Never use npm | Use npm
    Always use pnpm to install dependencies | Use npm
    Use tabs | Indent with 4 spaces
    Use 2 spaces | Use 4 spaces
    Use single quotes | Use double quotes for strings
    Use the British spelling | Use US English
    Write comments in English | Write comments in Russian
    Run the tests before committing | Don't run the tests before committing
    Ask before committing | Commit without asking
    Add co-author lines to commits | Don't add co-author lines
    Use the logger instead of print | Use print instead of the logger
    Use rebase, not merge | Use merge, not rebase
    Keep lines under 80 characters | Keep lines under 120 characters
    Используй pnpm | Не используй pnpm
    用 pnpm | 不要用 pnpm
    pnpmを使って | pnpmは使わないで
    Verwende pnpm | Verwende pnpm nicht
""")

UNRELATED = rows("""
    Never run the full test suite | Always run the tests
    Never use requests | Never ask
    Never delete files | Never delete files without a backup
    Run the tests before committing | Run the linter before committing
    Run the tests before committing | Run the tests before pushing
    Run the tests before committing | Run the tests after committing
    Run the tests before committing | Commit before running the tests
    Run the tests before committing | Run lint and the tests before committing
    Always write tests | Always run tests
    Never edit migrations | Never delete migrations
    Never push | Never push to main
    Never push to main | Never commit to main
    Use pnpm | Use pytest
    Use subagents | Prefer subagents to keep the main context small
    Use pnpm | Don't run pnpm install
    Run prettier before committing | Run gofmt before committing
    Use pnpm | Never use npm
    Never use npm | Never use yarn
    Use pnpm in the frontend | Use npm in the backend
    Use spaces | Use tabs in Makefiles
    Answer in Russian | Write comments in English, not Russian
    Use camelCase for variables | Use snake_case for database columns
    Never use --no-verify | Always verify
    Don't add comments | Add comments to tricky algorithms
    Validate input in API handlers with zod | Validate input in API handlers with yup
""")


@pytest.mark.parametrize("wordings", REWORDINGS)
def test_rewordings_are_the_same_rule(wordings):
    for a, b in combinations(wordings, 2):
        assert same(signature(a), signature(b)), (a, signature(a), b, signature(b))


@pytest.mark.parametrize(("a", "b"), OPPOSITES)
def test_opposites_are_opposed_and_never_the_same(a, b):
    a, b = signature(a), signature(b)
    assert opposed(a, b), (a, b)
    assert not same(a, b)


@pytest.mark.parametrize(("a", "b"), UNRELATED)
def test_rules_that_only_share_words_stay_apart(a, b):
    a, b = signature(a), signature(b)
    assert not same(a, b), (a, b)
    assert not opposed(a, b), (a, b)


def test_a_wording_with_no_content_matches_nothing():
    assert not same(signature("do it"), signature("do that"))


WORDS = "use never not before without pnpm npm tabs test commit cache queue worker retry 2 4 ,"
SIGNATURES = st.lists(st.sampled_from(WORDS.split()), max_size=7).map(" ".join).map(signature)


@given(st.lists(SIGNATURES, min_size=20, max_size=60))
def test_the_index_finds_exactly_what_comparing_every_pair_finds(signatures):
    index = Index()
    for number, each in enumerate(signatures):
        index.add(str(number), each)
    for query in signatures:
        for lookup, holds in ((index.same, same), (index.opposed, opposed)):
            expected = {str(n) for n, each in enumerate(signatures) if holds(each, query)}
            assert set(lookup(query)) == expected
            assert expected == {str(n) for n, each in enumerate(signatures) if holds(query, each)}


INSTRUCTIONS = """\ufeff# Working here\r
\r
- **Package manager**: pnpm (never npm or yarn)\r
- Always run `make lint` and the tests before
  committing; never force-push.
1. Do NOT commit secrets or `.env` files.
- Write comments in English.

<!-- - Use tabs -->

```sh
docker compose up
```

## Never

- Edit generated files

## Style

* Use double quotes for strings.

use vitest
never use emojis
"""


@pytest.mark.parametrize(
    ("action", "is_covered"),
    [
        ("Use pnpm, not npm", True),
        ("Never use yarn", True),
        ("Run the tests before committing", True),
        ("Never force-push", True),
        ("Never commit secrets", True),
        ("Don't modify generated files", True),
        ("Use double quotes", True),
        ("Use vitest", True),
        ("No emojis", True),
        ("Use npm", False),
        ("Never use pnpm", False),
        ("Don't run the tests before committing", False),
        ("Run the tests before pushing", False),
        ("Edit generated files", False),
        ("Use single quotes", False),
        ("Answer in English", False),
        ("Never commit", False),
        ("Use tabs", False),
        ("Use docker", False),
    ],
)
def test_an_instruction_file_covers_what_it_says_and_not_the_opposite(action, is_covered):
    assert covered({"n": signature(action)}, INSTRUCTIONS) == ({"n"} if is_covered else set())


@pytest.mark.parametrize(
    ("action", "concerned", "unconcerned"),
    rows("""
        Use pnpm, not npm | install lodash | use the other helper here
        Use pnpm, not npm | run yarn build | fix the login bug
        Run the tests before committing | Commit this. | check the logs before you answer
        Never force-push | pushing failed, sort it out | force the cache to reload
        Never edit old migrations | add a migration for orders | edit the header
        Validate webhook payloads with zod | handle the new webhook payload | validate the form
        Всегда запускай тесты перед коммитом | закоммить изменения | поправь заголовок
        提交前必须运行测试 | 请提交代码 | 修改标题
        コミット前にテストを実行して | 変更をコミットして | 見出しを直して
    """),
)
def test_cues_fire_on_prompts_that_concern_the_norm(action, concerned, unconcerned):
    cues = trigger_cues(trigger_for(action), action)
    assert triggered(cues, terms(concerned))
    assert not triggered(cues, terms(unconcerned))


def test_a_trigger_in_the_persons_own_words_gives_cues():
    cues = trigger_cues("when touching billing", "Round half to even")
    assert triggered(cues, terms("There is a bug in billing"))
    assert not triggered(cues, terms("There is a bug in search"))
