import json
import os
from contextlib import suppress
from pathlib import Path

import pytest

from hookd.config.health import HealthSettings
from hookd.config.settings import Settings
from hookd.core import liveness
from hookd.core.files import write_atomically
from hookd.core.liveness import launch_daemon, trouble
from hookd.daemon.control import Claim
from hookd.daemon.passes import schedule_for
from hookd.health.assessment import assess
from hookd.health.heartbeat import run_pass
from hookd.store.heartbeats import Timing, declare_schedule
from tests.clock import DAY

SCHEDULE = schedule_for(Settings())


def states(store):
    return {each.name: each.state for each in assess(store, Settings()).passes}


def problems(store):
    return " ".join(assess(store, Settings()).problems)


def run_all(store):
    for name in SCHEDULE:
        run_pass(store, name, lambda: 0)


def fail(store, name):
    with suppress(ZeroDivisionError):
        run_pass(store, name, lambda: 1 // 0)


def add_event(store):
    write_atomically(f"{store.home.waiting_events}/{store.now() * 1e9:.0f}-ab.json", b"{}")


@pytest.fixture
def daemon(store):
    """This process stands in for a daemon that has run every pass."""
    claim = Claim(store.home)
    declare_schedule(store, SCHEDULE)
    run_all(store)
    assert problems(store) == ""
    return claim


def test_passes_that_never_ran_are_unhealthy_but_the_hook_keeps_quiet(hookd, home):
    document = json.loads(hookd("health", "--json", status=1).stdout)
    assert document["healthy"] is False
    assert {each["state"] for each in document["passes"]} == {"never_ran"}
    assert trouble(home) == ""


def test_a_new_pass_has_a_deadline_from_the_moment_it_is_declared(store, daemon, stay_awake):
    declare_schedule(store, SCHEDULE | {"evolve": Timing(DAY, 60)})
    assert (states(store)["evolve"], problems(store)) == ("pending", "")
    stay_awake(601)
    assert "evolve pass has never run" in problems(store)


def test_health_names_the_one_pass_that_is_overdue(store, daemon, stay_awake):
    stay_awake(26 * 60)
    daemon.pulse()
    run_pass(store, "ingest", lambda: 0)
    assert problems(store) == "The sweep pass is overdue: it has not run for 26 min."


@pytest.mark.parametrize("jump", [14 * DAY, -14 * DAY])
def test_sleep_and_clock_jumps_raise_no_alarm(store, daemon, clock, jump):
    add_event(store)

    def sleep_in_mid_run():
        clock.advance(jump)
        assert (problems(store), trouble(store.home)) == ("", "")
        return 0

    run_pass(store, "ingest", sleep_in_mid_run)
    assert problems(store) == ""


def test_a_reboot_counts_only_the_time_since(monkeypatch):
    monkeypatch.setattr(liveness.time, "monotonic", lambda: 50.0)
    assert liveness.awake_since("earlier:20.0") == 50
    assert liveness.awake_since(liveness.awake_stamp().replace("50.", "9000.")) == 50
    assert liveness.awake_since(liveness.awake_stamp().replace("50.", "20.")) == 30


def test_a_run_past_its_limit_is_hung(store, daemon, stay_awake):
    def hang():
        stay_awake(299)
        assert states(store)["ingest"] == "running"
        stay_awake(2)
        assert "ingest pass is hung" in problems(store)
        return 0

    run_pass(store, "ingest", hang)


def test_the_third_failure_in_a_row_is_unhealthy(store, daemon):
    fail(store, "sweep")
    fail(store, "sweep")
    assert (states(store)["sweep"], problems(store)) == ("retrying", "")
    fail(store, "sweep")
    assert "sweep pass has failed 3 times in a row" in problems(store)


def test_a_backlog_that_does_not_move_is_unhealthy_while_every_pass_runs(store, daemon, stay_awake):
    add_event(store)
    for _ in range(12):
        stay_awake(DAY / 4)
        daemon.pulse()
        run_all(store)
    assert set(states(store).values()) == {"ok"}
    assert problems(store).startswith("The backlog is not moving")
    assert "3 d" in problems(store)


def test_a_run_that_a_person_starts_never_makes_hookd_unhealthy(store, daemon, stay_awake):
    for _ in range(5):
        fail(store, "optimize")

    def take_a_week():
        stay_awake(7 * DAY)
        daemon.pulse()
        run_all(store)
        assert (states(store)["optimize"], problems(store)) == ("failed", "")
        return 0

    run_pass(store, "reflect", take_a_week)


def test_a_pass_that_is_no_longer_scheduled_is_no_longer_missed(store, daemon):
    declare_schedule(store, SCHEDULE | {"evolve": Timing(60, 60)})
    for _ in range(3):
        fail(store, "evolve")
    declare_schedule(store, SCHEDULE)
    assert problems(store) == ""


def test_a_silent_daemon_is_hung_to_health_and_to_the_hook(store, daemon, stay_awake):
    stay_awake(121)
    assert "daemon is hung" in problems(store)
    assert "daemon is hung" in trouble(store.home)


def test_a_clean_stop_alarms_only_once_work_is_overdue(store, daemon, stay_awake):
    daemon.release(HealthSettings())
    stay_awake(600)
    assert (problems(store), trouble(store.home)) == ("", "")
    stay_awake(61)
    assert problems(store) == "No daemon is running: ingest overdue."
    assert "stopped for 11 min" in trouble(store.home)
    Path(store.home.paused).touch()
    assert (problems(store), trouble(store.home)) == ("", "")


def test_a_launch_that_never_comes_up_is_reported(home, stay_awake):
    launch_daemon(home, "/nowhere/hookd")
    assert trouble(home) == ""
    stay_awake(121)
    launch_daemon(home, "/nowhere/hookd")
    assert "never came up" in trouble(home)


@pytest.mark.parametrize("content", [b"", b"\0" * 512, b"running x y z", b"\xff a b:c d e"])
def test_a_garbled_pulse_breaks_no_hook(home, content):
    write_atomically(liveness.pulse_path(home), content)
    assert trouble(home) == ""


def test_bad_input_to_a_hook_is_shown_and_a_broken_hook_is_unhealthy(hookd, home):
    hookd("daemon", "--once")
    hookd("emit", stdin="not json")
    assert "not a JSON object" in hookd("health").stdout
    Path(home.spool).write_text("a file where the folder belongs")
    hookd("emit", stdin='{"hook_event_name": "SessionEnd"}')
    os.unlink(home.spool)
    assert "could not use its files" in hookd("health", status=1).stdout


def test_a_transcript_that_is_set_aside_is_shown(store, daemon):
    store.put("transcripts", {"path": "/a.jsonl", "problem": "Unreadable.", "first_read_at": 0})
    health = assess(store, Settings())
    assert (health.healthy, health.set_aside) == (True, [("/a.jsonl", "Unreadable.")])
