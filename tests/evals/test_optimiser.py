import json
from pathlib import Path

import pytest

from benchmarks.optimiser import TOPICS, Student, Teacher, optimise, write_family
from hookd.config.settings import Settings
from hookd.core.errors import HookdError
from hookd.core.files import write_atomically
from hookd.evals.runner import Attempt
from hookd.harnesses.headless import Reply
from hookd.pipeline.privacy import purge
from hookd.skills.proposals import list_proposals
from hookd.store.evals import Run, drafts_path


@pytest.mark.parametrize("seed", range(5))
def test_it_finds_hidden_conventions_with_one_look_and_writes_no_file(store, tmp_path, seed):
    skill, cases = write_family(tmp_path, seed)
    before = (skill / "SKILL.md").read_bytes()
    outcome, _ = optimise(store, skill, cases, Student(seed), Teacher(seed))
    (proposal,) = list_proposals(store)
    verdict, detail = proposal.gates["held_out"]
    assert (outcome.name, verdict, detail["looks"]) == ("proposed", "pass", 1)
    assert detail["gain"] > 0.3
    assert (skill / "SKILL.md").read_bytes() == before


@pytest.mark.parametrize(("known", "reads"), [(TOPICS, True), ((), False)])
def test_it_proposes_nothing_when_there_is_nothing_to_gain(store, tmp_path, known, reads):
    skill, cases = write_family(tmp_path, 0, known=known)
    outcome, _ = optimise(store, skill, cases, Student(0, reads), Teacher(0))
    assert (outcome.name, list_proposals(store)) == ("no_gain", [])
    assert store.value("SELECT last_outcome FROM passes WHERE name = 'optimize'") == "nothing_to_do"


def test_a_gain_that_the_sealed_cases_do_not_share_is_not_proposed(store, tmp_path):
    class Overfitted(Student):
        def __call__(self, trial, stop):
            is_sealed = trial.case.split == "held_out"
            return Attempt(Run(0)) if is_sealed else super().__call__(trial, stop)

    outcome, _ = optimise(store, *write_family(tmp_path, 0), Overfitted(0), Teacher(0))
    assert (outcome.name, list_proposals(store)) == ("not_confirmed", [])


def test_held_out_text_never_reaches_the_teacher_or_the_database(store, tmp_path):
    skill, cases = write_family(tmp_path, 0)
    teacher = Teacher(0)
    # The second run starts with whatever the first has kept, its look at the seal included.
    for _ in range(2):
        assert optimise(store, skill, cases, Student(0), teacher)[0].held_out
    shown = "".join(teacher.questions)
    assert "change train-" in shown and "A note on train-" in shown
    assert "held_out-" not in shown and "selection-" not in shown
    kept = b"".join(path.read_bytes() for path in Path(store.home.state).glob("**/*.db*"))
    assert b"A note on train-" in kept and b"held_out-" not in kept


def test_a_rejected_edit_is_never_tried_again_even_in_a_later_run(store, tmp_path):
    tried, questions = set(), []

    class Watching(Student):
        def __call__(self, trial, _stop):
            tried.add(trial.version.text)
            return Attempt(Run(0, failed=(0,)))

    def stubborn(question):
        questions.append(json.loads(question.splitlines()[-1]))
        text = "- Try" + " " * len(questions) + "harder."
        return Reply(json.dumps({"edits": [{"op": "add", "text": text}]}), 0.5)

    family = write_family(tmp_path, 0)
    for _ in range(2):
        optimise(store, *family, Watching(0), stubborn, max_cost=99)
    assert sum("harder" in text for text in tried) == 1
    assert questions[-1]["rejected"][0]["text"] == "- Try harder."
    assert [questions[n]["budget"]["edits"] for n in (0, -1)] == [4, 2]


def test_the_slow_update_is_gated_like_any_step(store, tmp_path):
    teacher = Teacher(0)

    def harms_slowly(question):
        if "score_before" not in question:
            return teacher(question)
        document = json.loads(question.splitlines()[-1])["document"]
        rules = [line for line in document.splitlines() if line.startswith("- For")]
        harms_slowly.calls += bool(rules)
        return Reply(json.dumps({"edits": [{"op": "delete", "anchor": r} for r in rules]}), None)

    harms_slowly.calls = 0
    outcome, _ = optimise(store, *write_family(tmp_path, 0), Student(0), harms_slowly)
    assert harms_slowly.calls and outcome.held_out["gain"] > 0.3


def test_a_run_that_is_cut_short_goes_on_where_it_stopped(store, tmp_path):
    family = write_family(tmp_path, 1)
    outcomes = [optimise(store, *family, Student(1), Teacher(1), max_runs=300)[0].name]
    while outcomes[-1] == "stopped" and len(outcomes) < 6:
        outcomes.append(optimise(store, *family, Student(1), Teacher(1), max_runs=300)[0].name)
    assert (outcomes[0], outcomes[-1]) == ("stopped", "proposed")


def test_a_teacher_that_talks_nonsense_fails_the_pass(store, tmp_path):
    with pytest.raises(HookdError, match="no JSON"):
        optimise(store, *write_family(tmp_path, 0), Student(0), lambda _: Reply("Sure!", None))
    assert store.value("SELECT consecutive_failures FROM passes WHERE name = 'optimize'") == 1


def test_it_spends_nothing_where_no_result_could_be_accepted(store, tmp_path):
    skill, cases = write_family(tmp_path, 0)
    cases.write_text(json.dumps({"evals": json.loads(cases.read_text())["evals"][:-11]}))
    with pytest.raises(HookdError, match="needs 10"):
        optimise(store, skill, cases, Student(0), Teacher(0))
    assert store.value("SELECT count(*) FROM eval_runs") == 0


def test_purging_a_project_erases_what_agents_wrote_and_keeps_the_looks(store, repo):
    optimise(store, *write_family(repo, 0), Student(0), Teacher(0))
    drafts = drafts_path(store, str(repo))
    write_atomically(drafts, b"{}")
    purge(store, Settings(), f"{repo}-other")
    assert store.value("SELECT count(*) FROM eval_runs")
    purge(store, Settings(), str(repo))
    tables = ("eval_runs", "optimisations", "rejected_edits", "eval_looks")
    assert [store.value(f"SELECT count(*) FROM {table}") for table in tables] == [0, 0, 0, 1]
    assert not Path(drafts).exists()
