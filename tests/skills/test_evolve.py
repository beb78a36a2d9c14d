import shutil
import sys

import pytest
import skills_ref

from hookd.core.project import project_of
from hookd.pipeline.refresh import refresh
from hookd.pipeline.scan import scan
from hookd.skills import approval, release
from hookd.skills.coverage import covering_skills
from hookd.skills.evolve import evolve, evolve_pass
from hookd.skills.grounds import unfit_cause
from hookd.skills.proposals import get_proposal, list_proposals
from hookd.store import decisions
from hookd.store.database import Store
from hookd.store.norms import Norm, all_norms
from hookd.store.proposals import citations_of, purge_project
from tests.skills.making import (
    COMMIT_RULES,
    DEFAULTS,
    corrected_sessions,
    loads,
    make_skill,
    released,
    settings,
    text,
)
from tests.transcripts import agent, shell, write_session

ONE_RULE = dict([next(iter(COMMIT_RULES.items()))])


@pytest.fixture
def store(home):
    with Store(home) as opened:
        yield opened


@pytest.fixture
def logs(tmp_path):
    return tmp_path / "logs"


def learn(store, logs):
    scan(store, DEFAULTS, [str(logs)])
    refresh(store, DEFAULTS)


def failed_tests(store):
    found = {(each.test, each.reason) for each in evolve(store, DEFAULTS)}
    assert not list_proposals(store)
    return " ".join(f"{test}: {reason}" for test, reason in sorted(found))


@pytest.fixture
def draft(store, logs, repo):
    learn(store, corrected_sessions(logs, repo))
    assert not list_proposals(store)
    assert evolve_pass(store, DEFAULTS) == 1
    return list_proposals(store)[0]


def test_related_norms_become_one_proposal_with_its_evidence(store, draft, repo):
    assert draft.folder == f"{repo}/.claude/skills/hookd-committing"
    assert not (repo / ".claude").exists()
    assert draft.reason.startswith("2 sessions went wrong")
    steps = [item["steps"] for each in citations_of(store, draft.id) for item in each.evidence]
    assert steps == [3] * 4  # the stopped call, the corrected turn and the repair
    assert evolve_pass(store, DEFAULTS) == 0
    released(store, draft)
    assert skills_ref.validate(repo / ".claude/skills/hookd-committing") == []


def test_a_rejected_draft_is_not_proposed_again(store, draft):
    approval.reject(store, draft.id)
    assert "which is rejected" in failed_tests(store)


def test_a_dry_run_stores_nothing(store, logs, repo):
    learn(store, corrected_sessions(logs, repo))
    (outcome,) = evolve(store, DEFAULTS, dry_run=True)
    assert "+- Never commit" in outcome.diff and not list_proposals(store)


def test_it_abstains_on_what_came_up_once(store, logs, repo):
    learn(store, corrected_sessions(logs, repo, count=1))
    assert failed_tests(store).startswith("recurs:")


def test_once_is_enough_for_a_serious_missing_contract(store, logs, repo, skill):
    rules = {"No, that's wrong. Never deploy without running `make migrate`.": "make migrate"}
    learn(store, corrected_sessions(logs, repo, rules, count=1, first=[loads(skill)]))
    assert [each.folder for each in evolve(store, DEFAULTS)] == [str(skill)]


def test_it_abstains_on_a_lone_norm(store, logs, repo):
    learn(store, corrected_sessions(logs, repo, ONE_RULE))
    assert failed_tests(store).startswith("related:")


def test_it_abstains_on_routine_success(store, logs, repo):
    for name in "ab":
        rule = "Add the login page. Always run `make lint` before committing."
        write_session(logs, name, repo, rule, shell("make lint"), agent())
    learn(store, logs)
    assert "routine success" in failed_tests(store)


def test_a_rule_said_calmly_after_stopping_the_agent_is_not_routine(store, logs, repo):
    rules = {rule.partition(". ")[2]: repair for rule, repair in COMMIT_RULES.items()}
    learn(store, corrected_sessions(logs, repo, rules))
    assert evolve_pass(store, DEFAULTS) == 1


def test_an_edited_norm_replaces_its_old_line(store, logs, repo, commit_skill):
    learn(store, corrected_sessions(logs, repo, first=[loads(commit_skill)]))
    evolve(store, DEFAULTS)
    released(store, list_proposals(store)[0])
    norm = next(each for each in all_norms(store) if "lint" in each.action)
    decisions.edit(store, norm, action="Always run `make lint docs` before committing")
    refresh(store, DEFAULTS)
    evolve(store, DEFAULTS)
    released(store, list_proposals(store)[0])
    written = (commit_skill / "SKILL.md").read_text()
    assert "`make lint docs`" in written and "`make lint`" not in written
    assert written.count("## Conventions") == 1


def test_it_abstains_where_the_transcripts_show_no_steps_saved(store, logs, repo):
    for name in "ab":
        write_session(logs, name, repo, "Finish it", agent(), " ".join(COMMIT_RULES), agent())
    learn(store, logs)
    assert "saves: the transcripts show 1.0" in failed_tests(store)


def test_it_counts_no_steps_from_deleted_transcripts(store, logs, repo):
    learn(store, corrected_sessions(logs, repo))
    shutil.rmtree(logs)
    assert "saves: the transcripts show 0.0" in failed_tests(store)


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ("Never push this branch", "one-off"),
        ("Always rebase it first", "one-off"),
        ("Ask Kim to review PR #412", "one-off"),
        ("Use the mirror when the registry is down", "passing error"),
        ("Always write clean, readable code", "generic"),
        ("Be careful and test everything thoroughly", "generic"),
        ("Deploy with the token [REDACTED]", "secret"),
        ("Run the linter before committing", ""),
        ("Never commit to main", ""),
        ("Ensure that the changelog names each new flag", ""),
    ],
)
def test_some_causes_never_make_a_skill(action, cause):
    norm = Norm._make([""] * len(Norm._fields))._replace(action=action)
    assert cause in unfit_cause(norm) and bool(cause) == bool(unfit_cause(norm))


@pytest.fixture
def commit_skill(repo):
    content = text("Stage, then commit.", "commit", "Makes a commit.", "x-mine: 1\n")
    return make_skill(repo / ".claude/skills/commit", content.replace(b"\n", b"\r\n"))


def test_a_used_skill_gets_a_small_diff_that_keeps_its_bytes(store, logs, repo, commit_skill):
    before = (commit_skill / "SKILL.md").read_bytes()
    learn(store, corrected_sessions(logs, repo, ONE_RULE, first=[loads(commit_skill)]))
    evolve(store, DEFAULTS)
    released(store, list_proposals(store)[0])
    added = (commit_skill / "SKILL.md").read_bytes().removeprefix(before)
    assert added.startswith(b"\r\n\r\n## Conventions\r\n\r\n- ") and added.count(b"\n") == 5
    assert added.endswith(b"`make lint` before committing.\r\n")


def test_a_skill_that_those_sessions_did_not_load_is_left_alone(store, logs, repo, commit_skill):
    learn(store, corrected_sessions(logs, repo))
    assert failed_tests(store).startswith("used: commit is the skill")


def test_a_rule_does_not_join_an_unrelated_skill_that_was_loaded(store, logs, repo, skill):
    learn(store, corrected_sessions(logs, repo, ONE_RULE, first=[loads(skill)]))
    assert failed_tests(store).startswith("related:")


def test_a_projects_rule_stays_out_of_a_skill_for_all_projects(store, logs, repo, user_home):
    everywhere = make_skill(user_home / ".claude/skills/commit")
    learn(store, corrected_sessions(logs, repo, first=[loads(everywhere)]))
    assert failed_tests(store).startswith("target:")


def test_coverage_ends_with_an_edit_of_the_norm_a_rollback_or_a_deletion(store, draft, repo):
    project = project_of(str(repo))
    assert covering_skills(store, project) == {}
    released(store, draft)
    first, second = all_norms(store)
    assert covering_skills(store, project) == {first.id: [draft.folder], second.id: [draft.folder]}
    assert covering_skills(store, "another") == {}
    decisions.edit(store, first, action="Run `make check` before committing")
    refresh(store, DEFAULTS)
    assert list(covering_skills(store, project)) == [second.id]
    shutil.move(draft.folder, repo / "aside")
    release.recover(store)
    assert covering_skills(store, project) == {} and refresh(store, DEFAULTS)
    shutil.move(repo / "aside", draft.folder)
    release.rollback(store, draft.folder)
    assert covering_skills(store, project) == {}


def test_a_purge_erases_quotes_and_unreleased_drafts(store, draft, repo):
    purge_project(store, "another")
    assert citations_of(store, draft.id)[0].evidence[0]["quote"]
    purge_project(store, project_of(str(repo)))
    assert not list_proposals(store, closed_too=True)
    assert not any("lint" in line for line in store.column("SELECT detail FROM audit"))


def test_a_release_can_be_rolled_back_after_its_quotes_are_erased(store, draft, repo):
    released(store, draft)
    decisions.forget(store, all_norms(store)[0])
    purge_project(store, project_of(str(repo)))
    assert [each.evidence for each in citations_of(store, draft.id)] == [[]]
    release.rollback(store, draft.folder)
    assert not (repo / ".claude").exists()


def reviewing(tmp_path, expression):
    script = tmp_path / "reviewer.py"
    script.write_text(
        "import json, sys\n"
        "draft = json.loads(sys.stdin.read().splitlines()[-1])\n"
        f"rules = [{expression} for rule in draft['rules']]\n"
        "print(json.dumps({'description': 'Use when committing.', 'rules': rules}))"
    )
    return settings(reviewer=f"{sys.executable} {script}")


def test_a_reviewer_may_reword_but_never_replaces_a_description(
    store, logs, repo, tmp_path, commit_skill
):
    learn(store, corrected_sessions(logs, repo, first=[loads(commit_skill)]))
    (outcome,) = evolve(store, reviewing(tmp_path, "rule + ', please'"))
    proposal = released(store, get_proposal(store, outcome.proposal))
    assert outcome.diff.count(", please.") == 2 and not proposal.changes_description
    assert len(covering_skills(store, project_of(str(repo)))) == 2


@pytest.mark.parametrize(
    "expression",
    ["rule.replace('Never', 'Always')", "rule + ' See https://example.com'", "'Be nice'", "1 / 0"],
)
def test_a_reviewer_that_does_more_than_reword_is_ignored(store, logs, repo, tmp_path, expression):
    learn(store, corrected_sessions(logs, repo))
    (plain,) = evolve(store, DEFAULTS, dry_run=True)
    (outcome,) = evolve(store, reviewing(tmp_path, expression))
    assert outcome.diff == plain.diff and "was not used" in outcome.reason
