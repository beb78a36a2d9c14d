from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.harnesses.session import Message
from hookd.norms.extraction import find
from hookd.norms.grouping import group
from hookd.norms.matching import signature
from hookd.norms.model import Anchor


def said(*texts):
    """The findings of messages that were each typed in a session of their own, in this order."""
    return [
        replace(finding, session=f"s{at}")
        for at, text in enumerate(texts, 1)
        for finding in find(Message(f"m{at}", 1, float(at), text), is_correction=True)
    ]


def norms(*texts, anchors=()):
    return group("project", said(*texts), anchors)


def anchor(*actions, key="kept", at=0.0):
    return Anchor(key, tuple(map(signature, actions)), at)


def test_one_rule_in_three_wordings_is_one_norm_with_three_pieces_of_evidence():
    [norm] = norms("we use pnpm here", "use pnpm, not npm", "never use npm, use pnpm")
    assert [each.session for each in norm.support] == ["s1", "s2", "s3"]
    assert norm.wording.action == "Use pnpm, not npm"


def test_the_later_of_two_opposites_supersedes_the_earlier():
    pnpm, npm = norms("Always use pnpm", "use npm")
    assert (pnpm.superseded_by, npm.superseded_by) == (npm.id, None)
    assert pnpm.contrary == npm.support


def test_going_back_revives_the_first_norm():
    pnpm, npm = norms("Always use pnpm", "Always use npm", "From now on use pnpm")
    assert (pnpm.superseded_by, npm.superseded_by) == (None, pnpm.id)


def test_a_shared_ban_does_not_join_rival_choices():
    pnpm, yarn = norms("use pnpm, not npm", "Never use npm", "use yarn, not npm")
    assert (len(pnpm.support), pnpm.superseded_by) == (2, yarn.id)


def test_quoted_words_and_lessons_cannot_overturn_what_the_person_said():
    lesson = replace(said("", "", "Always use yarn")[0], kind="lesson", sure=False)
    findings = [*said("Always use pnpm", "> Always use npm"), lesson]
    pnpm, npm, yarn = group("project", findings, [])
    assert (pnpm.superseded_by, pnpm.contrary) == (None, [])
    assert npm.superseded_by == yarn.superseded_by == pnpm.id


def test_quoted_words_never_word_a_norm_that_the_person_stated():
    [norm] = norms("use pnpm", "> Always use pnpm, not npm")
    assert norm.wording.action == "Use pnpm"


@pytest.mark.parametrize(("at", "winner"), [(0.5, "said"), (9.0, "kept")])
def test_a_command_and_a_statement_are_weighed_by_time(at, winner):
    kept, new = norms("Always use npm", anchors=[anchor("Use pnpm", at=at)])
    assert (kept.id, kept.wording) == ("kept", None)
    expected = (new.id, None) if winner == "said" else (None, "kept")
    assert (kept.superseded_by, new.superseded_by) == expected


def test_an_edited_anchor_still_gathers_its_earlier_wording():
    edited = anchor("Install with the workspace tool", "Use pnpm")
    [norm] = norms("we use pnpm here", anchors=[edited])
    assert (norm.id, len(norm.support)) == ("kept", 1)


def test_an_anchor_edited_into_its_opposite_is_not_supported_by_the_old_words():
    [first] = norms("Always use pnpm")
    edited = anchor("Use npm", "Always use pnpm", key=first.id, at=9.0)
    kept, old = norms("Always use pnpm", anchors=[edited])
    assert (kept.id, kept.support, old.superseded_by) == (first.id, [], first.id)
    assert old.id != first.id


def test_an_instruction_becomes_a_norm_by_coming_back_in_separate_sessions():
    texts = [
        "sort the translation keys",
        "please sort translation keys",
        "Sort the translation keys.",
    ]
    assert norms(*texts[:2]) == []
    [norm] = norms(*texts)
    assert {each.kind for each in norm.support} == {"repeated"}
    assert group("project", [replace(each, session="one") for each in said(*texts)], []) == []
    assert group("project", [replace(each, act_id="forked") for each in said(*texts)], []) == []


def test_only_an_instruction_that_reads_like_a_rule_gains_from_every_repeat():
    [errand] = norms(*["sort the translation keys"] * 8)
    [rule] = norms(*["don't use globals"] * 8)
    assert (len(errand.support), len(rule.support)) == (3, 8)


def test_a_bare_hint_counts_as_a_statement_only_the_first_time():
    findings = [
        replace(each, session=f"s{at}")
        for at in (1, 2)
        for each in find(Message(f"m{at}", 1, at, "use our logging wrapper"), is_correction=False)
    ]
    [norm] = group("project", findings, [])
    assert [each.kind for each in norm.support] == ["stated", "repeated"]


@pytest.mark.parametrize(
    "text",
    ["commit and push", "proceed with the next step", "Open a PR for this", "don't commit yet"],
)
def test_a_routine_command_never_becomes_a_norm(text):
    assert norms(*[text] * 6) == []


def test_a_saved_prompt_counts_once_however_often_it_is_pasted():
    saved = "The ticket has all the details for today. " * 2 + "Sort the translation keys."
    assert said(saved)
    assert norms(*[saved] * 6) == []


@pytest.mark.parametrize(
    ("rule", "scolding"),
    [
        ("Use pnpm, not npm", "why did you use npm?"),
        ("Always use pnpm", "you used npm again"),
        ("Always run the tests before committing", "You didn't run the tests"),
        ("Always run the tests before committing", "you committed without running the tests"),
        ("Never force-push", "Why did you force push?!"),
    ],
)
def test_scolding_supports_the_norm_that_was_broken_and_makes_none(rule, scolding):
    [norm] = norms(rule, scolding)
    assert [each.kind for each in norm.support] == ["stated", "scolded"]
    assert norms(scolding, scolding, scolding) == []


def test_scolding_for_following_a_norm_does_not_support_it():
    [norm] = norms("Always use pnpm", "why did you use pnpm?")
    assert len(norm.support) == 1


def test_the_same_rule_has_another_id_in_another_project():
    findings = said("Always use pnpm")
    assert group("one", findings, [])[0].id != group("two", findings, [])[0].id


TEXTS = st.lists(
    st.sampled_from(
        [
            *("use pnpm, not npm", "we use pnpm here", "never use npm", "Always use npm"),
            *("> Always use yarn", "why did you use npm?", "sort the translation keys"),
            *("Never log passwords", "Never log passwords or tokens", "Always use tabs"),
        ]
    ),
    max_size=10,
)


@given(TEXTS, st.randoms(use_true_random=False))
def test_the_order_of_arrival_changes_nothing(texts, random):
    findings = said(*texts)
    anchors = [anchor("Use spaces", at=3.0), anchor("Use bun", key="other")]
    shuffled = random.sample(findings, len(findings))
    assert group("project", shuffled, anchors[::-1]) == group("project", findings, anchors)


@given(TEXTS, TEXTS)
def test_later_evidence_changes_no_id_and_moves_no_statement(earlier, later):
    after = {norm.id: norm for norm in norms(*earlier, *later)}
    for norm in norms(*earlier):
        assert all(e in after[norm.id].support for e in norm.support if e.kind != "scolded")
