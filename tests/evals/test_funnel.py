import pytest

from hookd.config.evals import EvalsSettings
from hookd.evals.funnel import funnel_of
from hookd.evals.held_out import held_out
from hookd.evals.rig import set_up
from hookd.evals.runner import Attempt
from hookd.skills.revision import read_files
from hookd.store.evals import Run
from tests.evals.parts import NEW, some_cases
from tests.transcripts import agent, write_session


def test_with_nothing_measured_everything_is_unknown(store, skill):
    funnel = funnel_of(store, str(skill))
    assert funnel.mend == "unknown"
    assert {rate.rate for stage in funnel[:4] for rate in stage} == {None}


@pytest.mark.parametrize(
    ("run", "mend"),
    [
        (Run(0, loaded=False), "routing"),
        (Run(0, loaded=True), "model"),
        (Run(1, loaded=True), "text"),
        (Run(0, loaded=None), "unknown"),
    ],
)
def test_it_names_the_first_weak_stage(store, skill, run, mend):
    rig = set_up(store, EvalsSettings(), str(skill), {})
    with rig.bench() as bench:
        bench.attempt = lambda *_: Attempt(run)
        held_out(bench, rig.version(read_files(str(skill))), NEW, some_cases(10))
    assert funnel_of(store, str(skill)).mend == mend


def test_real_sessions_are_counted_with_their_denominators(hookd, store, skill, repo, tmp_path):
    load = {"type": "skill", "name": "notes", "path": str(skill)}
    sessions = {
        "content": ("Write the notes", load, agent()),
        "corrected": ("Write the notes", load, agent(), "No, that's wrong. Undo it."),
        "unrelated": ("Fix the build", agent(), "Thanks", agent()),
    }
    for name, rows in sessions.items():
        write_session(tmp_path / "sessions", name, repo, *rows)
    hookd("scan", tmp_path / "sessions")
    funnel = funnel_of(store, str(skill))
    assert (funnel.activation[-1][1:], funnel.adherence[-1][1:]) == ((2, 3), (1, 2))
    assert funnel.mend == "unknown"
