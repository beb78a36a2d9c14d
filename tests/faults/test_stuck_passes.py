import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hookd.core.files import FileLock
from hookd.core.liveness import trouble
from tests.daemon.rig import is_gone, wait_for

SWEEP = """
import os, sys, time
if "hookd.daemon.worker" in sys.orig_argv:
    from hookd.daemon.passes import WORK
    def hang(store):
        with open(store.home.state + "/worker", "w") as file:
            file.write(str(os.getpid()))
        time.sleep(999)
    def sweep(store, settings):
        {}
    WORK["sweep"] = sweep
"""


def worker_of(rig):
    path = Path(rig.home.state, "worker")
    return int(wait_for(lambda: path.exists() and path.read_text()))


def test_a_pass_that_fails_keeps_its_input_for_after_the_repair(rig, hookd):
    rig.finish("one")
    Path(rig.home.exclusions).write_text("{ damaged")
    assert "excluded projects is damaged" in hookd("daemon", "--once", status=1).stderr
    assert rig.standing("ingest").last_outcome == "failed"
    assert len(rig.waiting()) == 1
    os.unlink(rig.home.exclusions)
    hookd("daemon", "--once")
    assert "pnpm" in rig.column("SELECT action FROM norms")[0]


def test_a_pass_that_always_fails_is_named_and_starves_no_other(rig):
    rig.configure("[daemon]\nsweep_every_minutes = 0.01\n[health]\nfailures_allowed = 1")
    rig.start(**rig.inject(SWEEP.format("raise ValueError('what the person typed')")))
    wait_for(lambda: "sweep pass has failed" in trouble(rig.home))
    rig.finish("one")
    wait_for(lambda: rig.has_read("one"))
    (problem,) = rig.health().problems
    assert "ValueError" in problem
    assert "typed" not in problem + Path(rig.home.log).read_text()


def test_a_hung_sweep_holds_up_neither_ingest_nor_a_clean_stop(rig):
    daemon = rig.start(**rig.inject(SWEEP.format("hang(store)")))
    worker = worker_of(rig)
    rig.finish("one")
    wait_for(lambda: rig.has_read("one"))
    daemon.terminate()
    assert daemon.wait(60) == 0
    assert is_gone(worker)
    sweep = rig.standing("sweep")
    assert (sweep.last_outcome, sweep.consecutive_failures) == ("interrupted", 0)


def test_a_hung_sweep_is_ended_and_counted(rig):
    rig.configure("[daemon]\npass_limit_minutes = 0.01\n")
    rig.start(**rig.inject(SWEEP.format("hang(store)")))
    wait_for(lambda: "hung" in rig.standing("sweep").error)


def test_a_sweep_that_hangs_on_to_the_write_lock_is_ended(rig):
    hang = SWEEP.format("with store.transaction(): hang(store)")
    impatient = """
from hookd.core.files import FileLock
FileLock.__init__.__defaults__ = (0.5,)
if "daemon" in sys.orig_argv:
    import hookd.daemon.service
    hookd.daemon.service._LOCK_OUTS_ALLOWED = 0
"""
    rig.start(**rig.inject(hang + impatient))
    worker = worker_of(rig)
    rig.finish("one")
    wait_for(lambda: rig.has_read("one") and is_gone(worker))


def test_a_worker_dies_with_a_killed_daemon_and_its_run_is_counted(rig):
    daemon = rig.start(**rig.inject(SWEEP.format("hang(store)")))
    worker = worker_of(rig)
    daemon.kill()
    wait_for(lambda: is_gone(worker))
    sweep = rig.standing("sweep")
    assert (sweep.last_outcome, sweep.consecutive_failures) == ("unfinished", 1)


def test_a_hung_ingest_restarts_the_daemon_and_is_counted(rig):
    rig.configure("[daemon]\ningest_limit_minutes = 0.03\n")
    rig.finish("one")
    # Reading a pipe that nobody writes to never returns.
    os.mkfifo(rig.home.exclusions)
    daemon = rig.start()
    wait_for(lambda: rig.logged("restarting"))
    os.unlink(rig.home.exclusions)
    wait_for(lambda: rig.has_read("one"))
    assert "unfinished" in rig.column("SELECT outcome FROM pass_runs WHERE name = 'ingest'")
    assert {line["pid"] for line in rig.logged("started")} == {daemon.pid}


def test_a_thousand_events_during_a_slow_pass_and_32_hooks_at_once_all_count(rig):
    rig.start_and_settle()
    with FileLock(f"{rig.home.state}/write.lock"):
        with ThreadPoolExecutor(32) as hooks:
            list(hooks.map(rig.finish, map(str, range(32))))
        events = [Path(rig.home.waiting_events, name) for name in rig.waiting()]
        for number in range(1000):
            event = events[number % len(events)]
            os.link(event, event.with_suffix(f".{number}.json"))
    wait_for(lambda: not rig.waiting() and rig.standing("ingest").state == "ok")
    assert rig.column("SELECT human_prompts FROM sessions") == [2] * 32
    assert rig.column("SELECT sum(amount) FROM pass_runs WHERE name = 'ingest'") == [1032]
