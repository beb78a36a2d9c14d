import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.harnesses.session import Message
from hookd.norms.extraction import find, trigger_for
from hookd.norms.languages import NAMES, named
from hookd.norms.matching import same, signature


def found(text, is_correction=False, **fields):
    return find(Message("m1", 7, 100.0, text, **fields), is_correction)


def rules(text, **options):
    return [each for each in found(text, **options) if each.kind == "stated"]


def lines(text):
    return [line.strip() for line in text.strip().splitlines()]


def pairs(text):
    return [tuple(line.split(" => ")) for line in lines(text)]


UNMISTAKABLE = pairs("""
    No, don't do that. Always use pnpm instead of npm. => Always use pnpm instead of npm
    You used npm again. We use pnpm! => Use pnpm
    Don't use var, always use const or let. => Don't use var, always use const or let
    Always test with pytest, never unittest. => Always test with pytest, never unittest
    We deploy from a tag, never from main. => Deploy from a tag, never from main
    Use single quotes in JS files, always. => Use single quotes in JS files, always
    Please remember that all dates in this codebase are UTC. => All dates are UTC
    Remember: use `uv run` for all python commands. => Use `uv run` for all python commands
    Going forward, put new components under src/ui. => Put new components under src/ui
    From now on, every commit names its ticket. => Every commit names its ticket
    I always want type hints on public functions. => Always use type hints on public functions
    I don't want you committing without my approval. => Don't commit without my approval
    It's pnpm here, not yarn. => Use pnpm, not yarn
    Wrong package manager - this repo is pnpm only. => Use only pnpm
    Whenever you add a flag, update the manual. => Whenever you add a flag, update the manual
    Never, under any circumstances, delete user data. => Never delete user data
    У нас в проекте используется poetry, а не pip => Используй poetry, а не pip
    我们项目用的是 poetry，不是 pip => 用 poetry，不是 pip
    把这条写进 CLAUDE.md：不要用 any => 不要用 any
    每次提交前先跑一下 lint => 每次提交前先跑一下 lint
    I've said this 3 times: no emojis => No emojis
    Note for the future: don't bump the version manually. => Don't bump the version manually
    Make it a rule: no default exports. => No default exports
    It is important that you never edit the lockfile. => Never edit the lockfile
    Always run the tests before committing => Always run the tests before committing
    From now on use tabs => Use tabs
    From now on, use tabs for indentation. => Use tabs for indentation
    No, we use pnpm here, not npm => Use pnpm, not npm
    No, use pnpm not npm => Use pnpm not npm
    Never force-push => Never force-push
    NEVER push to main!!! => Never push to main
    Don't add co-author lines to commits => Don't add co-author lines to commits
    Don’t use emojis in commit messages please => Don't use emojis in commit messages
    Remember: the staging database is read-only => The staging database is read-only
    Remember: run make fmt after editing Go files => Run make fmt after editing Go files
    Remember to always use type hints => Always use type hints
    we use pnpm here => Use pnpm
    We use zod for validation in this project => Use zod for validation
    This project uses uv, not pip => Use uv, not pip
    use pnpm, not npm => Use pnpm, not npm
    pnpm, not npm => Use pnpm, not npm
    never use npm, use pnpm => Never use npm, use pnpm
    Don't use npm. Use pnpm instead. => Don't use npm, use pnpm instead
    Use pytest instead of unittest => Use pytest instead of unittest
    I prefer single quotes over double quotes => Prefer single quotes over double quotes
    I told you to use pnpm => Use pnpm
    I already told you not to push to main => Don't push to main
    How many times do I have to tell you, don't edit generated files => Don't edit generated files
    Stop adding comments to every line => Don't add comments to every line
    Run the linter before you commit => Run the linter before you commit
    Don't commit unless I ask => Don't commit unless I ask
    Ask me before deleting files => Ask me before deleting files
    When you add an endpoint, always document it => When you add an endpoint, always document it
    Whenever you add a flag, update the docs => Whenever you add a flag, update the docs
    Going forward, write commit messages in English => Write commit messages in English
    Please keep functions short in the future. => Keep functions short
    Add to CLAUDE.md: handlers live in src/api => Handlers live in src/api
    Add to AGENTS.md: "keep migrations reversible and small" => Keep migrations reversible and small
    Keep migrations reversible. Add that to AGENTS.md => Keep migrations reversible
    That broke it. Never edit the lockfile, it gets overwritten => Never edit the lockfile
    Thanks! Fix the typo and never amend commits because CI tracks them => Never amend commits
    You should always use absolute imports => Always use absolute imports
    Can you please always use conventional commits? => Always use conventional commits
    Never use `any` in TypeScript => Never use `any` in TypeScript
    Never use --no-verify => Never use --no-verify
    Answer in Chinese => Answer in Chinese
    Commit messages should always be in English => Commit messages should always be in English
    All new code must have type hints => All new code must have type hints
    Remember that we use Python 3.12 => Use Python 3.12
    Don't edit package-lock.json by hand => Don't edit package-lock.json by hand
    Never write "Done. Thanks, and never mind" => Never write "Done. Thanks, and never mind"
    Looks good, run the linter before you commit => Run the linter before you commit
    Don't use npm here, this project uses pnpm => Don't use npm, use pnpm
    Going forward we'll use yarn => Use yarn
    Never, ever force push => Never force push
    Always check that the build passes => Always check that the build passes
    Use npm from now on, not pnpm => Use npm, not pnpm
    Всегда запускай тесты перед коммитом => Всегда запускай тесты перед коммитом
    Нет, мы используем pnpm, а не npm => Используй pnpm, а не npm
    Никогда не пушь в main => Никогда не пушь в main
    Запомни: комментарии пиши на английском => Комментарии пиши на английском
    Впредь отвечай по-русски, пожалуйста => Отвечай по-русски
    Я же говорил, не используй npm => Не используй npm
    以后都用 pnpm，不要用 npm => 用 pnpm，不要用 npm
    每次提交前都要运行测试。 => 每次提交前都要运行测试
    不对，我们这里用 pnpm => 用 pnpm
    永遠不要強制推送 => 永遠不要強制推送
    记住：注释用英文 => 注释用英文
    请用中文回答 => 用中文回答
    今後はnpmではなくpnpmを使ってください。 => npmではなくpnpmを使ってください
    コミット前に必ずテストを実行して => コミット前に必ずテストを実行して
    このプロジェクトではpnpmを使っています => pnpmを使ってください
    mainに直接プッシュしないでください => mainに直接プッシュしないでください
    日本語で回答してください => 日本語で回答してください
    Ab jetzt bitte immer Tabs verwenden => Immer Tabs verwenden
    Nein, wir benutzen hier pnpm, nicht npm => Verwende pnpm, nicht npm
    Führe vor jedem Commit die Tests aus => Führe vor jedem Commit die Tests aus
    A partir de ahora, responde en español => Responde en español
    Nunca hagas push a main => Nunca hagas push a main
    No, aquí usamos pnpm, no npm => Usa pnpm, no npm
    Désormais, utilise pnpm au lieu de npm => Utilise pnpm au lieu de npm
    Lance toujours les tests avant de committer => Lance toujours les tests avant de committer
    N'utilise jamais npm => N'utilise jamais npm
    Sempre rode os testes antes de commitar => Sempre rode os testes antes de commitar
    Não, aqui usamos pnpm, não npm => Use pnpm, não npm
    Nunca faça push na main => Nunca faça push na main
""")

NOT_RULES = lines("""
    Open a PR for this
    don't commit yet
    Don't change anything yet, just explain
    commit and push
    go on
    Run the tests
    Stop the dev server
    Add an undo button
    No problem, go ahead
    Never mind
    never mind, I'll do it myself
    Don't worry about the linter for now
    Use npm just this once
    Never do that again
    Always do it like this
    It always fails on CI
    I never got the email
    I always forget how this works
    Do we always run the tests before committing?
    Should I use pnpm or npm?
    Why does the build always fail?
    The button should always be visible
    Always show the sidebar on the settings page
    We might add caching in the future
    Save the notes to a file for future reference
    Don't push
    I don't know
    We don't have a staging server
    Remember the bug we fixed yesterday?
    Error: connect ETIMEDOUT, retrying
    Check on any review comments
    Ask me questions before implementing
    Review the diff before we commit
    Пока не коммить
    Он всегда возвращает пустой список
    Никогда не видел такой ошибки
    特别是测试的部分
    程序总是使用旧的配置
    今後の課題をまとめて
    いつも通りコミットして
    必ずエラーになるので、直して
    Тесты всегда падают
    Никогда так не делай
    Исправь ошибку в форме
    先不要提交
    为什么总是失败？
    测试总是失败
    帮我修复这个错误
    まだコミットしないで
    いつもテストが失敗します
    このバグを修正して
    Bitte noch nicht committen
    Der Build schlägt immer fehl
    No hagas commit todavía
    La compilación siempre falla
    Ne committe pas encore
    Le build ne marche toujours pas
    Não faça commit ainda
    O build sempre falha
""")


@pytest.mark.parametrize(("text", "action"), UNMISTAKABLE)
def test_a_plain_rule_is_sure_and_cleanly_worded(text, action):
    own = [(each.action, each.sure) for each in rules(text) if not each.doubt]
    assert own == [(action, True)]


@pytest.mark.parametrize("is_correction", [False, True])
@pytest.mark.parametrize("text", NOT_RULES)
def test_errands_questions_and_requirements_state_no_rule(text, is_correction):
    assert rules(text, is_correction=is_correction) == []


@pytest.mark.parametrize(
    "text", ["Open a PR for this", "don't commit yet", "commit and push", "go on", "Run the tests"]
)
def test_a_routine_command_is_not_even_kept_to_count_its_repeats(text):
    assert found(text) == []


@pytest.mark.parametrize(
    "text",
    [
        "use pnpm",
        "use axios, not fetch",
        "don't amend the commit",
        "don't use absolute positioning",
        "let's avoid code duplication",
        "use pathlib's glob helper instead of walking folders",
        "I think we should always squash commits",
    ],
)
def test_a_less_certain_rule_is_stated_but_not_sure(text):
    assert [each.sure for each in rules(text)] == [False]


@pytest.mark.parametrize(
    ("text", "actions"),
    [
        ("Always use pnpm. Never force-push.", ["Always use pnpm", "Never force-push"]),
        ("Always use pnpm and never push to main", ["Always use pnpm", "Never push to main"]),
        ("From now on use tabs, and keep functions short", ["Use tabs", "Keep functions short"]),
        (
            "Always use pnpm and run the tests before committing",
            ["Always use pnpm", "Run the tests before committing"],
        ),
        ("From now on:\n- use tabs\n- sort imports", ["Use tabs", "Sort imports"]),
        (
            "Всегда используй pnpm и никогда не пушь в main",
            ["Всегда используй pnpm", "Никогда не пушь в main"],
        ),
    ],
)
def test_one_message_may_hold_two_rules(text, actions):
    assert [(each.action, each.sure) for each in rules(text)] == [(a, True) for a in actions]


@pytest.mark.parametrize(
    "text",
    lines("""
        In all my projects, use tabs
        Always use tabs in all my projects.
        Во всех моих проектах используй табы
        在我所有的项目里都用 tabs
        すべてのプロジェクトでタブを使ってください
        Verwende in allen meinen Projekten Tabs
        En todos mis proyectos usa tabs
        Dans tous mes projets, utilise des tabulations
        Em todos os meus projetos, use tabs
    """),
)
def test_a_rule_for_all_projects_says_so_and_keeps_it_out_of_its_action(text):
    [rule] = rules(text)
    assert rule.everywhere
    assert rule.sure
    assert same(rule.signature, signature("Use tabs"))
    assert not rules("Always use tabs")[0].everywhere


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        ("> Always use yarn\nIs that right?", "quoted"),
        ("The README says: always use yarn", "quoted"),
        ('My colleague insists "Always use yarn." Odd.', "quoted"),
        ("Here is what the reviewer wrote:\n\nAlways use yarn.", "quoted"),
        ("See\n```\nAlways use yarn\n```", "pasted"),
        ("<notes>\nAlways use yarn\n</notes>", "pasted"),
        ("The parser handles one more kind of input there. " * 40 + "Always use yarn.", "pasted"),
    ],
)
def test_words_that_may_be_someone_elses_are_doubted(text, doubt):
    assert [(each.action, each.doubt) for each in rules(text)] == [("Always use yarn", doubt)]


def test_a_rule_after_a_pasted_log_is_the_persons_own():
    log = "```\n" + "step failed with status one\n" * 900 + "```\n"
    assert [(each.action, each.doubt) for each in rules(log + "Never use yarn")] == [
        ("Never use yarn", "")
    ]


def test_a_message_that_a_program_may_have_sent_is_doubted():
    assert rules("Always use yarn", attributable=False)[0].doubt == "unattributable"


def test_a_plan_or_skill_body_yields_nothing():
    body = "# Release\n\nNever use npm.\n\n## Steps\n\n" + "- Always run the tests first.\n" * 12
    assert found(body) == []


def test_a_request_to_write_it_down_points_at_the_previous_message():
    [rule] = rules("Add that to AGENTS.md", previous_text="no, don't mock the database in tests")
    assert (rule.action, rule.sure) == ("Don't mock the database in tests", True)
    assert "mock the database" in rule.quote
    assert found("Add that to AGENTS.md", previous_text="fix the login bug") == []


@pytest.mark.parametrize(
    ("text", "broken"),
    pairs("""
        Why did you use npm? => Don't use npm
        you used npm again => Don't use npm
        You didn't run the tests => Run the tests
        You shouldn't have amended the commit => Don't amend commits
        You forgot to update the changelog => Update the changelog
        I didn't ask you to commit => Don't commit unless I ask
        Зачем ты опять использовал npm? => Don't use npm
        你怎么又用 npm 了 => Don't use npm
        なんでnpmを使ったの？ => Don't use npm
        Warum hast du npm benutzt? => Don't use npm
        ¿Por qué usaste npm? => Don't use npm
        Pourquoi tu as utilisé npm ? => Don't use npm
        Por que você usou npm? => Don't use npm
    """),
)
def test_a_complaint_names_the_rule_that_was_broken(text, broken):
    [finding] = found(text, is_correction=True)
    assert finding.kind == "scolded"
    assert same(finding.signature, signature(broken))


def test_a_secret_reaches_no_part_of_a_finding():
    token = "ghp_" + "a1B2c3D4e5" * 4
    [rule] = rules(f"Always use the token {token} when you deploy")
    assert token[4:].lower()[:12] not in repr(rule).lower()
    assert "redacted" in rule.action.lower()


def test_a_finding_says_where_it_was_found_and_quotes_briefly():
    [rule] = rules("The parser is fine. " * 30 + "Never force-push. " + "More follows. " * 30)
    assert (rule.act_id, rule.line, rule.at) == ("m1", 7, 100.0)
    assert rule.quote.startswith("Never force-push.")
    assert len(rule.quote) <= 300


def test_line_endings_and_a_byte_order_mark_change_nothing():
    clean = "Always use pnpm\nNever force-push\n"
    assert found("\ufeff" + clean.replace("\n", "\r\n")) == found(clean)


@pytest.mark.parametrize("filler", ["a_b", "always ", "no, ", '"x ', "不要", "- ", "(", "when x "])
def test_a_megabyte_of_anything_is_read_and_the_rule_before_it_is_found(filler):
    text = "Never force-push\n" + filler * (1_000_000 // len(filler))
    assert rules(text)[0].action == "Never force-push"


@pytest.mark.parametrize(
    ("action", "trigger"),
    pairs("""
        Run the tests before committing => when committing
        Never force-push => when pushing
        Use pnpm, not npm => when installing or running packages
        Don't mock the database => when working with tests
        Всегда запускай тесты перед коммитом => when committing
        Answer in Chinese => in any task
        No emojis in commits or docs => in any task
    """),
)
def test_the_trigger_names_the_occasion(action, trigger):
    assert trigger_for(action) == trigger


WORDS = [word for text, _ in UNMISTAKABLE for word in text.split()] + list('\n"`:,.>#')


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=14), st.booleans())
def test_any_text_gives_well_formed_findings(words, is_correction):
    for finding in found(" ".join(words), is_correction):
        assert finding.signature
        assert finding.action == finding.action.strip() != ""
        assert "\n" not in finding.action
        assert len(finding.quote) <= 300
        assert 0 <= finding.promise <= 1
        assert same(finding.signature, signature(finding.action))


@pytest.mark.parametrize("name", NAMES)
def test_patterns_have_no_capitals_since_they_meet_lowered_text(name):
    language = named(name)
    edits = (pattern for _, pattern, _ in language._edits)
    for pattern in (language._lead_in, language._tail, *language._cues.values(), *edits):
        assert not any(map(str.isupper, re.sub(r"\\[A-Z]|\(\?P", "", pattern))), pattern


@pytest.mark.parametrize(
    "text",
    lines("""
        Whenever you are ready, commit it.
        Whenever you get a chance, update the readme.
        Every time you edit the file, the build breaks.
        Going forward, the tests will take longer.
        Don't forget: update the readme.
        Remember that the server is down.
        We always get a timeout on CI.
        Always failing on Windows.
        Always happy to help
        Always sort the results by date.
        From now on, show the price with tax instead of without.
        I said blue, not green.
        It's null here, not undefined.
        I always want the newest first.
        I never want to see the spinner for more than a second.
        We build with make, not sure why it fails.
        We release tomorrow, not Monday.
        Remember that the function in this repo is async.
        we check the hash, not the name
    """),
)
def test_a_rules_opening_words_alone_make_no_standing_order(text):
    assert not any(each.sure for each in found(text, is_correction=True))


def test_a_rule_after_a_long_paste_is_read_and_its_middle_is_not():
    lines = [f"line {number} of the log" for number in range(60)]
    lines[30] = "Never amend commits"
    text = "\n".join(["```", *lines, "```", "From now on use tabs"])
    assert [(each.action, each.doubt) for each in rules(text)] == [("Use tabs", "")]
