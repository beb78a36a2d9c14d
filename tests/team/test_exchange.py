import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.config.settings import Settings
from hookd.core.errors import HookdError
from hookd.pipeline.refresh import refresh
from hookd.store import decisions
from hookd.store.norms import all_norms
from hookd.team.exporting import update_section
from hookd.team.formats import PortableNorm, from_instincts, from_json, to_instincts, to_json
from hookd.team.importing import accept_imported, import_norms, read_norms
from hookd.team.markdown import from_markdown, section_of, to_markdown
from tests.transcripts import write_session

PNPM = "Use pnpm, not npm"
INSTINCTS = """\
# Instincts export
# Total: 2

---
id: small-commits
trigger: "when asked to \\"ship it\\""
confidence: 0.9
domain: git
---

# Small Commits

## Action
Split the work into
small commits.

## Evidence
- Seen 5 times

---

A note under a rule.

---
id: plain
trigger: when: writing docs
confidence: high
---

# Plain

Write in the present tense.
"""


@pytest.fixture
def load(store, tmp_path):
    def run(content, name="norms.json", accept=False, keep_scope=False):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_bytes(text.encode())
        outcomes = import_norms(store, read_norms([str(tmp_path / name)]), "app", keep_scope)
        refresh(store, Settings())
        if accept:
            accept_imported(store, outcomes)
            refresh(store, Settings())
        return [outcome.result for outcome in outcomes]

    return run


PIECES = [
    "a",
    " b",
    "日本",
    "`",
    "\\",
    '"',
    "'",
    "**",
    ":",
    "<!-- hookd:end -->",
    " @a",
    "# ",
    "---",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=6).map(
    lambda p: " ".join("".join(p).split()) + "x"
)


@given(st.lists(st.tuples(st.just("in any task") | TEXTS, TEXTS), max_size=3))
def test_every_format_gives_back_the_words_that_it_was_given(wordings):
    norms = [PortableNorm(id="1", trigger=trigger, action=action) for trigger, action in wordings]
    for read in (
        from_json(to_json(norms), "a"),
        from_instincts(to_instincts(norms)),
        from_markdown(section_of(to_markdown(norms), "a")),
    ):
        assert [(norm.trigger or "in any task", norm.action) for norm in read] == wordings


@pytest.mark.parametrize(
    "saved", [INSTINCTS, INSTINCTS.replace("\n", "\r"), "\ufeff" + INSTINCTS.replace("\n", "\r\n")]
)
def test_instincts_are_read_as_their_own_tool_writes_them(load, store, saved):
    load(saved, "export.yaml")
    assert {(norm.trigger, norm.action, norm.level) for norm in all_norms(store)} == {
        ('when asked to "ship it"', "Split the work into small commits.", "low"),
        ("when: writing docs", "Write in the present tense.", "low"),
    }


def test_a_folder_yields_its_instincts_and_not_its_readme(tmp_path):
    (tmp_path / "personal").mkdir()
    (tmp_path / "personal/a.md").write_text(INSTINCTS)
    (tmp_path / "README.md").write_text("- not a norm\n")
    assert len(read_norms([str(tmp_path)])) == 2


def test_a_plain_instruction_file_yields_its_list_items(load, store):
    load(
        "# Rules\n\n- Indent with\n  tabs\n\n```\n- code\n```\n1.\xa0Answer in Welsh\n", "AGENTS.md"
    )
    assert {norm.action for norm in all_norms(store)} == {"Indent with tabs", "Answer in Welsh"}


def test_an_import_brings_no_confidence_scope_or_enforcement_and_repeats_harmlessly(load, store):
    claims = {"confidence": 1, "scope": "global", "pinned": True, "enforced": True}
    norms = [{"action": PNPM, "check": {"kind": "never_run", "command": "npm"}} | claims]
    assert load(norms * 2) == ["imported", "known"]
    [norm] = all_norms(store)
    assert (norm.live, norm.scope, norm.pinned, norm.enforced) == (False, "project", False, False)
    assert norm.check == norms[0]["check"]
    assert (load(norms), all_norms(store)) == (["known"], [norm])


def test_accepting_makes_live_all_but_hazards(load, store):
    actions = [PNPM, "Skip the hooks", "Log in with password=hunter22", "Use \u202etabs"]
    load([{"action": action} for action in actions], accept=True)
    assert [norm.action for norm in all_norms(store) if norm.live] == [PNPM]
    assert "hunter22" not in "".join(store.connection.iterdump())


@pytest.mark.parametrize(
    "retire", [decisions.forget, lambda *norm: decisions.decide(*norm, "rejected")]
)
def test_an_import_does_not_bring_back_a_retired_norm(load, store, retire):
    load([{"action": PNPM}])
    retire(store, all_norms(store)[0])
    refresh(store, Settings())
    load([{"action": PNPM}], accept=True)
    assert not any(norm.live for norm in all_norms(store))


def test_one_unusable_norm_is_skipped_and_the_rest_arrive(load):
    unusable = [{"action": "a " * 300}, {"action": "…"}, {"action": "a", "status": "rejected"}]
    unusable += [{"action": "b", "check": {"kind": "never_run"}}]
    assert load([*unusable, {"action": PNPM}]) == ["skipped"] * 4 + ["imported"]


def test_several_projects_are_never_poured_into_one(load, store):
    norms = [{"action": PNPM, "project": "a/b"}, {"action": "Indent with tabs", "project": "c/d"}]
    with pytest.raises(HookdError, match="several projects"):
        load(norms)
    load(norms, keep_scope=True)
    assert {norm.project for norm in all_norms(store)} == {"a/b", "c/d"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[{", "not valid JSON"),
        ([{"trigger": "a"}], "0.action"),
        ([], "no norms"),
        ([{"action": "a"}] * 1001, "at most 1,000"),
        pytest.param(" " * 5_000_001, "over the limit", id="huge"),
    ],
)
def test_a_bad_file_is_refused_whole_with_its_cause(load, store, content, cause):
    with pytest.raises(HookdError, match=cause):
        load(content)
    assert all_norms(store) == []


def section(*actions):
    return to_markdown([PortableNorm(trigger="in any task", action=each) for each in actions])


def test_only_the_marked_section_changes_and_the_file_stays_as_it_was_saved(tmp_path):
    target, link = tmp_path / "AGENTS.md", tmp_path / "CLAUDE.md"
    head, tail = "\ufeff# Règles\r\nKeep  this".encode(), b"Mine too"
    target.write_bytes(head)
    target.chmod(0o664)
    link.symlink_to(target)
    update_section(str(link), section("Old"))
    target.write_bytes(target.read_bytes() + tail)
    assert update_section(str(link), section("New")) == ["Old"]
    assert (
        target.read_bytes() == head + f"\n\n{section('New')}".replace("\n", "\r\n").encode() + tail
    )
    assert (link.is_symlink(), target.stat().st_mode & 0o777) == (True, 0o664)


@pytest.mark.parametrize("content", [b"<!-- hookd:begin -->\nMine\n", "Mine".encode("utf-16")])
def test_a_file_that_cannot_be_updated_safely_is_untouched(tmp_path, content):
    (tmp_path / "AGENTS.md").write_bytes(content)
    with pytest.raises(HookdError):
        update_section(str(tmp_path / "AGENTS.md"), section("New"))
    assert (tmp_path / "AGENTS.md").read_bytes() == content


def test_a_norm_can_neither_open_a_comment_nor_import_a_file():
    assert "- Read \\@notes.md \\<!-- `<a> @b`\n" in section("Read @notes.md <!-- `<a> @b`")


def test_norms_move_to_another_machine_without_quotes_or_paths(hookd, repo, tmp_path):
    hookd("scan", write_session(tmp_path / "sessions", "s", repo, "From now on, never force-push."))
    exported = hookd("norms", "export").stdout
    assert "From now on" not in exported
    assert str(tmp_path) not in exported
    assert "From now on" in hookd("norms", "export", "--quotes").stdout
    other = {"HOOKD_HOME": str(tmp_path / "other")}
    hookd("norms", "import", "-", "--accept", env=other | {"CLAUDECODE": "1"}, status=1)
    result = hookd("norms", "import", "-", "--accept", "--json", stdin=exported, env=other)
    assert [(each["result"], each["live"]) for each in json.loads(result.stdout)] == [
        ("imported", True)
    ]


def test_what_is_exported_to_an_instruction_file_is_not_delivered_twice(hookd, repo):
    hookd("norms", "add", PNPM, "--trigger", "when installing packages")
    hookd("norms", "add", "Answer in Welsh", "--global")
    hookd("norms", "export", "CLAUDE.md")
    assert "Welsh" not in (repo / "CLAUDE.md").read_text()
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(repo)})
    answer = json.loads(hookd("emit", "--harness", "claude", stdin=start).stdout)
    context = answer["hookSpecificOutput"]["additionalContext"]
    assert ("Welsh" in context, "pnpm" in context) == (True, False)
    assert "--force" in hookd("norms", "export", "CLAUDE.md", "--format", "json", status=1).stderr


@pytest.mark.parametrize(
    ("above", "action"),
    [
        ("## Never", "Never commit to main"),
        ("## Things to avoid\n\n### Git", "Never commit to main"),
        ("## What NOT to do\n\nSome background.", "Never commit to main"),
        ("**You must never:**", "Never commit to main"),
        ("## Dos and don'ts", "Commit to main"),
        ("## Never\n\n## Always", "Commit to main"),
        ("Don't:\n\nDo:", "Commit to main"),
    ],
)
def test_an_item_under_a_banning_heading_is_imported_as_a_ban(hookd, repo, above, action):
    (repo / "rules.md").write_text(f"{above}\n\n- Commit to main\n- Don't edit dist/\n")
    imported = json.loads(hookd("norms", "import", "rules.md", "--json").stdout)
    assert [each["action"] for each in imported] == [action, "Don't edit dist/"]
