import threading
import time
from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.daemon.scheduler import Scheduler, back_off
from hookd.store.heartbeats import Timing
from tests.daemon.rig import wait_for

HOURLY = Timing(3600, 600)


@pytest.fixture
def scheduled():
    made = []

    def start(run, schedule, waits=None):
        made.append(Scheduler(run))
        made[-1].follow(schedule, waits or {})
        return made[-1]

    yield start
    for scheduler in made:
        assert scheduler.stop(60)


@pytest.fixture
def set_clock(monkeypatch):
    def move(seconds):
        class Moved(datetime):
            @classmethod
            def now(cls, tz=None):
                return datetime.now(tz) + timedelta(seconds=seconds)

        monkeypatch.setattr("apscheduler.schedulers.base.datetime", Moved)
        monkeypatch.setattr("hookd.daemon.scheduler.datetime", Moved)
        monkeypatch.setattr(time, "time", lambda real=time.time: real() + seconds)

    return move


@given(st.floats(1, 1e7), st.integers(1, 10**6))
def test_back_off_grows_and_is_bounded(every, failures):
    assert 0 < back_off(every, failures) <= back_off(every, failures + 1) <= min(every, 900)


def test_a_thousand_wakes_during_a_run_make_one_more_run(scheduled):
    runs, release = [], threading.Event()
    scheduler = scheduled(lambda name: runs.append(name) or release.wait(), {"ingest": HOURLY})
    wait_for(lambda: runs)
    for _ in range(1000):
        scheduler.wake("ingest")
    assert len(runs) == 1
    release.set()
    wait_for(lambda: len(runs) > 1)
    time.sleep(0.1)
    assert len(runs) == 2


def test_no_wake_is_lost_at_the_end_of_a_run(scheduled):
    ran = threading.Semaphore(0)
    scheduler = scheduled(lambda _: ran.release() or True, {"ingest": HOURLY})
    for _ in range(300):
        assert ran.acquire(timeout=30)
        scheduler.wake("ingest")


def test_waking_does_not_cut_a_back_off_short(scheduled):
    scheduler = scheduled(lambda _: False, {"sweep": HOURLY})
    wait_for(lambda: scheduler.failures("sweep"))
    scheduler.wake("sweep")
    time.sleep(0.1)
    assert scheduler.failures("sweep") == 1


def test_a_clock_set_back_does_not_put_passes_off(scheduled, set_clock):
    ran = threading.Event()
    scheduler = scheduled(lambda _: ran.set() or True, {"sweep": HOURLY}, {"sweep": 0.5})
    set_clock(-86400)
    scheduler.follow_the_clock()
    assert ran.wait(30)


def test_after_a_long_sleep_a_pass_that_is_due_runs_once(scheduled, set_clock):
    runs = []
    scheduler = scheduled(
        lambda name: runs.append(name) or True, {"sweep": HOURLY}, {"sweep": 3000}
    )
    set_clock(3650 * 86400)
    scheduler.follow_the_clock()
    wait_for(lambda: runs)
    time.sleep(0.1)
    assert runs == ["sweep"]
    assert not scheduler.is_stalled("sweep")
