import sqlite3
from pathlib import Path

import pytest

from hookd.core.errors import HookdError
from hookd.skills import approval, ownership, release
from hookd.skills.diffs import rebased
from hookd.skills.policy import auto_apply
from hookd.skills.proposals import BEHAVIOURAL_GATES, get_proposal, propose, record_gate, revise
from hookd.skills.revision import current_revision, read_files
from hookd.store.audit import events
from tests.clock import DAY
from tests.skills.making import (
    DEFAULTS,
    PIPED,
    TOKEN,
    approved,
    extended,
    make_skill,
    released,
    settings,
    text,
)

ALL_PASS = dict.fromkeys(BEHAVIOURAL_GATES, "pass")
AUTO = settings(auto_apply=True, auto_apply_per_week=2)


def judged(store, proposal, verdicts, registered=True):
    for name, verdict in verdicts.items():
        record_gate(store, proposal, name, verdict, {"registered": registered})
    return get_proposal(store, proposal.id)


def approve(store, proposal):
    return approval.approve(store, DEFAULTS, proposal.id, proposal.revision)


@pytest.mark.parametrize(
    ("verdicts", "lacking"),
    [
        ({}, ["held_out (not run)"]),
        (ALL_PASS | {"held_out": "inconclusive"}, ["held_out (inconclusive)"]),
        (ALL_PASS | {"regression": "error"}, ["regression (error)"]),
        ({"red": "skipped", "held_out": "pass"}, []),
    ],
)
def test_only_a_held_out_pass_with_no_other_failure_needs_no_override(
    store, skill, verdicts, lacking
):
    assert approval.unproven(judged(store, extended(store, skill), verdicts)) == lacking


def test_a_new_description_needs_the_regression_and_trigger_gates(store, skill):
    proposal = propose(store, str(skill), {"SKILL.md": text(description="All.")}, "Wider")
    with pytest.raises(HookdError, match=r"regression \(not run\), trigger \(skipped\)"):
        approve(store, judged(store, proposal, {"held_out": "pass", "trigger": "skipped"}))


def test_an_override_needs_a_reason_and_is_recorded(store, skill):
    proposal = extended(store, skill)
    with pytest.raises(HookdError, match="empty"):
        approval.approve(store, DEFAULTS, proposal.id, proposal.revision, " ")
    assert approved(store, proposal).override == "I read it"
    assert events(store)[-1].detail == "overrides held_out (not run): I read it"


def test_an_agent_may_propose_but_not_approve(store, skill, monkeypatch):
    monkeypatch.setenv("CLAUDECODE", "1")
    proposal = judged(store, extended(store, skill), ALL_PASS)
    assert proposal.author == "agent:claude"
    with pytest.raises(HookdError, match="Only a person"):
        approve(store, proposal)
    with pytest.raises(HookdError, match="not approved"):
        release.apply(store, DEFAULTS, proposal.id)


def test_revising_voids_approval_and_gates_even_on_returning_to_the_same_text(store, skill):
    first = approve(store, judged(store, extended(store, skill), ALL_PASS))
    base, files = first.base_files(), first.proposed_files()
    third = revise(store, revise(store, first, base, {"SKILL.md": text("Other.")}), base, files)
    record_gate(store, first, "held_out", "pass", {"late": True})
    third = get_proposal(store, third.id)
    assert (third.result, third.status, third.gates) == (first.result, "pending", {})
    with pytest.raises(HookdError, match="not the present revision"):
        approved(store, first)
    with pytest.raises(HookdError, match="not approved"):
        release.apply(store, DEFAULTS, first.id)


def test_a_gate_that_fails_after_approval_stops_the_apply_and_skipping_does_not_erase_it(
    store, skill
):
    proposal = approved(store, judged(store, extended(store, skill), ALL_PASS))
    judged(store, proposal, {"regression": "fail"})
    judged(store, proposal, {"regression": "skipped"})
    with pytest.raises(HookdError, match="no longer pass"):
        release.apply(store, DEFAULTS, proposal.id)


def test_a_stale_proposal_needs_a_new_diff_and_a_new_approval(store, skill):
    make_skill(skill, text("One.\nTwo.\nThree.\n"))
    proposal = approved(store, extended(store, skill))
    make_skill(skill, text("Zero.\nTwo.\nThree.\n"))
    assert get_proposal(store, proposal.id).status == "stale"
    with pytest.raises(HookdError, match="stale"):
        release.apply(store, DEFAULTS, proposal.id)
    with pytest.raises(HookdError, match="stale"):
        approved(store, proposal)
    now = read_files(str(skill))
    proposal = revise(store, proposal, now, rebased(proposal.changes, now))
    assert proposal.status == "pending"
    released(store, proposal)
    assert (skill / "SKILL.md").read_bytes() == text("Zero.\nTwo.\nThree.\nMigrate first.\n")


def test_edits_that_collide_are_never_merged(store, skill):
    proposal = extended(store, skill)
    with pytest.raises(HookdError, match="collide"):
        rebased(proposal.changes, {"SKILL.md": text() + b"Never migrate.\n"})


def test_a_rejected_proposal_stays_closed(store, skill):
    proposal = approval.reject(store, approved(store, extended(store, skill)).id, "No")
    with pytest.raises(HookdError, match="rejected already"):
        release.apply(store, DEFAULTS, proposal.id)


def test_an_added_secret_is_never_stored_and_cannot_be_waived(store, skill, home):
    proposal = extended(store, skill, f"Log in with {TOKEN}.\n")
    with pytest.raises(HookdError, match="secret"):
        approved(store, proposal)
    found = get_proposal(store, proposal.id).gates["security"].detail["findings"]
    with pytest.raises(HookdError, match="cannot be waived"):
        approval.waive(store, DEFAULTS, proposal.id, proposal.revision, found[-1]["id"], "Fine")
    kept = [path.read_bytes() for path in Path(home.state).rglob("*") if path.is_file()]
    assert TOKEN.encode() not in b"".join(kept)


def test_the_audit_log_cannot_be_changed(store, skill):
    extended(store, skill)
    for statement in ("DELETE FROM audit", "UPDATE audit SET actor = 'x'"):
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            store.execute(statement)


@pytest.fixture
def own(store, repo):
    folder = make_skill(repo / ".claude/skills/hookd-deploy")
    ownership.register(store, str(folder))
    return folder


def test_the_policy_applies_within_its_weekly_quota(store, own, clock):
    def attempt(line):
        return auto_apply(store, AUTO, judged(store, extended(store, own, line), ALL_PASS).id)

    assert [attempt(f"{n}.\n") for n in range(3)] == ["", "", "this week's quota is used up"]
    assert {each.actor for each in events(store) if each.event == "applied"} == {"policy"}
    clock.advance(8 * DAY)
    assert attempt("Later.\n") == ""
    release.rollback(store, str(own))
    assert attempt("Later.\n") == "the same change was rolled back before"


@pytest.mark.parametrize(
    ("config", "verdicts", "registered", "line", "obstacle"),
    [
        (DEFAULTS, ALL_PASS, True, "A.\n", "is off"),
        (AUTO, ALL_PASS | {"trigger": "skipped"}, True, "A.\n", "trigger gate"),
        (AUTO, ALL_PASS, False, "A.\n", "not the registered"),
        (AUTO, ALL_PASS, True, PIPED, "security"),
    ],
)
def test_the_policy_needs_everything(store, own, config, verdicts, registered, line, obstacle):
    proposal = judged(store, extended(store, own, line), verdicts, registered)
    assert obstacle in auto_apply(store, config, proposal.id)
    assert get_proposal(store, proposal.id).status == "pending"


def test_neither_a_name_nor_frontmatter_makes_a_skill_hookds(store, repo):
    claim = text(name="hookd-x", extra="metadata:\n  owner: hookd\n")
    proposal = extended(store, make_skill(repo / ".claude/skills/hookd-x", claim))
    assert "not hookd's own" in auto_apply(store, AUTO, judged(store, proposal, ALL_PASS).id)


def test_only_the_namespace_can_be_registered_and_an_edit_takes_a_skill_back(store, skill, own):
    with pytest.raises(HookdError, match="hookd-"):
        ownership.register(store, str(skill))
    assert ownership.owner_of(store, str(own), current_revision(str(own))) == "hookd"
    make_skill(own, text("Mine.", name=own.name))
    released(store, extended(store, own))
    assert ownership.owner_of(store, str(own), current_revision(str(own))) == "user"


@pytest.mark.parametrize(
    "root",
    [
        ".claude/plugins/cache/market/tools/1.0/skills",
        ".claude/plugins/marketplaces/market/skills",
        ".codex/skills/.system",
        ".gemini/extensions/tools/skills",
    ],
)
def test_plugin_and_built_in_skills_are_never_written(store, user_home, tmp_path, root):
    (link := tmp_path / "deploy").symlink_to(make_skill(user_home / root / "deploy"))
    with pytest.raises(HookdError, match="never writes"):
        extended(store, link)
