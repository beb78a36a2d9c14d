import os
import signal
from contextlib import suppress

import pytest

from hookd.config.settings import Settings
from hookd.core.errors import HookdError
from hookd.health.assessment import assess
from hookd.health.heartbeat import run_pass
from hookd.store import heartbeats
from hookd.store.database import Store


def standing(store, name):
    return next(each for each in assess(store, Settings()).passes if each.name == name)


def raising(error):
    def work():
        raise error

    return work


def test_the_start_is_committed_before_the_work(store):
    def work():
        with Store(store.home) as other:
            assert standing(other, "sweep").state == "running"
        return 3

    assert run_pass(store, "sweep", work) == 3


def test_work_no_work_and_an_error_are_three_outcomes(store):
    run_pass(store, "sweep", lambda: 2)
    run_pass(store, "sweep", lambda: 0)
    with pytest.raises(HookdError):
        run_pass(store, "sweep", raising(HookdError("No disk.", "Add one.")))
    assert [(run.outcome, run.amount, run.error) for run in heartbeats.history(store)] == [
        ("did_work", 2, ""),
        ("nothing_to_do", 0, ""),
        ("failed", 0, "No disk. Add one."),
    ]


def test_an_interrupt_is_neither_success_nor_failure(store):
    for error in (OSError(), KeyboardInterrupt()):
        with pytest.raises(type(error)):
            run_pass(store, "sweep", raising(error))
    found = standing(store, "sweep")
    assert (found.last_outcome, found.consecutive_failures) == ("interrupted", 1)


def test_a_bug_is_recorded_by_its_place_and_never_by_its_message(store):
    with pytest.raises(KeyError):
        run_pass(store, "sweep", raising(KeyError("what the person typed")))
    error = standing(store, "sweep").error
    assert "KeyError at test_heartbeat.py" in error
    assert "typed" not in error


def test_a_secret_in_an_error_is_redacted(store):
    with pytest.raises(HookdError):
        run_pass(store, "sync", raising(HookdError("https://me:hunter2pass@example.com/x refused")))
    assert "hunter2pass" not in standing(store, "sync").error


def test_each_killed_run_is_counted_once_and_a_success_clears_them(home):
    for deaths in (1, 2, 3):
        if not (child := os.fork()):
            try:
                run_pass(Store(home), "sweep", lambda: os.kill(os.getpid(), signal.SIGKILL))
            finally:
                os._exit(1)
        os.waitpid(child, 0)
        with Store(home) as store:
            found = standing(store, "sweep")
        assert (found.last_outcome, found.consecutive_failures) == ("unfinished", deaths)
    assert found.state == "failing"
    with Store(home) as store:
        run_pass(store, "sweep", lambda: 0)
        assert standing(store, "sweep").consecutive_failures == 0
    assert os.listdir(f"{home.state}/running") == []


def test_two_runs_at_once_do_not_take_each_other_for_dead(store):
    run_pass(store, "optimize", lambda: run_pass(store, "optimize", lambda: 1))
    assert {run.outcome for run in heartbeats.history(store)} == {"did_work"}


def test_quiet_runs_share_an_entry_for_an_hour(store, clock):
    for _ in range(90):
        run_pass(store, "ingest", lambda: 0)
        clock.advance(60)
    assert [run.repeats for run in heartbeats.history(store)] == [60, 30]


def test_history_is_bounded_for_each_pass(store, monkeypatch):
    monkeypatch.setattr(heartbeats, "RUNS_KEPT", 5)
    run_pass(store, "prune", lambda: 1)
    for _ in range(20):
        with suppress(OSError):
            run_pass(store, "ingest", raising(OSError()))
    assert [run.name for run in heartbeats.history(store)] == ["prune"] + ["ingest"] * 5
