import json
import os
import shutil
import signal
import socket
import stat
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from hookd.core.liveness import Pulse, daemon_running, trouble
from hookd.daemon import logs
from hookd.daemon.control import Claim, stop_daemon
from tests.daemon.rig import HOOKD, RULE, is_gone, wait_for


def test_a_daemon_learns_from_an_event_keeps_others_out_and_stops_cleanly(rig, hookd):
    with (
        tempfile.TemporaryDirectory() as short,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd,
    ):
        systemd.bind(f"{short}/notify")
        systemd.settimeout(60)
        daemon = rig.start(NOTIFY_SOCKET=f"{short}/notify")
        assert [systemd.recv(99) for _ in range(3)] == [b"READY=1", b"WATCHDOG=1", b"WATCHDOG=1"]

        rig.finish("one")
        wait_for(lambda: rig.has_read("one"))
        assert "pnpm" in rig.column("SELECT action FROM norms")[0]
        assert f"process {daemon.pid}" in hookd("daemon", status=1).stderr
        assert "nothing to do" in hookd("daemon", "--once").stdout
        assert json.loads(hookd("health", "--json").stdout)["daemon"] == "running"

        # Nobody read the socket meanwhile, and that did not stall the daemon.
        systemd.setblocking(False)
        with pytest.raises(BlockingIOError):
            while True:
                systemd.recv(99)
        systemd.settimeout(60)
        daemon.terminate()
        wait_for(lambda: systemd.recv(99) == b"STOPPING=1", pause=0)
    assert daemon.wait(60) == 0
    assert (rig.health().healthy, rig.health().daemon, trouble(rig.home)) == (True, "stopped", "")
    assert RULE not in Path(rig.home.log).read_text()
    for path in Path(rig.home.state).rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) & 0o077 == 0, path


def test_an_event_wakes_the_daemon_without_waiting_for_a_tick(rig):
    rig.start(
        **rig.inject("import hookd.daemon.service as service; service.TICK = 999"), WATCHDOG_USEC=""
    )
    wait_for(lambda: rig.standing("ingest").last_finished)
    rig.finish("one")
    wait_for(lambda: rig.has_read("one"), patience=30)


def test_a_daemon_that_cannot_watch_the_spool_polls_it(rig):
    refusal = """
from watchdog.observers import Observer
def refuse(self): raise OSError(28, "inotify watch limit reached")
Observer.start = refuse
"""
    rig.start(**rig.inject(refusal))
    wait_for(lambda: rig.standing("ingest").last_finished)
    rig.finish("one")
    wait_for(lambda: rig.has_read("one"))
    assert len(rig.logged("cannot watch the spool, so polling it")) == 1


def test_a_stop_while_the_daemon_is_starting_is_a_clean_one(rig):
    daemon = rig.launch()
    wait_for(lambda: daemon_running(rig.home), pause=0.002)
    daemon.terminate()
    assert daemon.wait(60) == 0
    assert Pulse(rig.home).state == "stopped"


def test_a_killed_daemon_is_seen_at_once_and_the_hook_says_so(rig, hookd):
    daemon = rig.start()
    daemon.kill()
    daemon.wait()
    assert "died without stopping cleanly" in hookd("health", status=1).stdout
    start = json.dumps({"hook_event_name": "SessionStart", "session_id": "s"})
    assert "died" in json.loads(hookd("emit", stdin=start).stdout)["systemMessage"]
    hookd("daemon", "--once")
    assert rig.health().healthy
    assert trouble(rig.home) == ""


def test_the_hook_launches_a_detached_daemon_without_the_agents_variables(rig, hookd):
    rig.environment |= {"ANTHROPIC_API_KEY": "dummy", "CLAUDECODE": "1"}
    # This returns only once nothing holds the hook's pipes.
    rig.announce(rig.transcript("one"), "--start-daemon")
    try:
        wait_for(lambda: rig.has_read("one"))
        (started,) = rig.logged("started")
        assert os.getsid(started["pid"]) != os.getsid(0)
        shown = subprocess.check_output(["ps", "eww", "-p", str(started["pid"])], text=True)
        assert "HOOKD_HOME=" in shown
        assert "dummy" not in shown
        assert "CLAUDECODE" not in shown
    finally:
        said = hookd("daemon", "stop").stdout
    assert "Stopped" in said
    assert not daemon_running(rig.home)
    assert "No daemon" in hookd("daemon", "stop").stdout


def test_stopping_kills_a_daemon_that_hangs(rig, monkeypatch):
    monkeypatch.setattr("hookd.daemon.control._STOP_PATIENCE", 1)
    daemon = rig.start()
    daemon.send_signal(signal.SIGSTOP)
    assert stop_daemon(rig.home)
    assert is_gone(daemon.pid)
    assert Pulse(rig.home).state == "stopped"


def test_a_daemon_in_another_container_is_not_signalled(home, hookd, monkeypatch):
    bystander = subprocess.Popen(["sleep", "60"])
    monkeypatch.setattr("hookd.daemon.control._process_name", lambda _: f"{bystander.pid}@1")
    Claim(home)
    assert "another container" in hookd("daemon", "stop", status=1).stderr
    assert bystander.poll() is None
    bystander.kill()
    bystander.wait()


def test_configuration_is_read_again_and_a_broken_one_is_reported(rig):
    rig.start()
    rig.configure("[daemon]\nsweep_evry_minutes = 1\n")
    wait_for(lambda: "daemon.sweep_evry_minutes" in trouble(rig.home))
    assert "daemon.sweep_evry_minutes" in rig.health().problems[0]
    rig.finish("one")
    wait_for(lambda: rig.has_read("one"))
    rig.configure("[daemon]\nsweep_every_minutes = 7\n")
    wait_for(lambda: rig.standing("sweep").every == 420 and not trouble(rig.home))


def test_a_daemon_does_not_start_on_a_broken_configuration(rig, hookd):
    rig.configure("[retention]\nmessage_days = 'many'\n")
    assert "retention.message_days" in hookd("daemon", status=1).stderr
    assert "cannot start" in trouble(rig.home)


def test_nothing_runs_during_a_pause_and_work_follows_it_at_once(rig):
    rig.finish("one")
    Path(rig.home.paused).touch()
    rig.start()
    wait_for(lambda: rig.standing("ingest").every)
    assert rig.health().healthy
    assert rig.waiting()
    os.unlink(rig.home.paused)
    wait_for(lambda: rig.has_read("one") and rig.standing("sweep").last_finished)


def test_a_daemon_whose_folder_is_deleted_exits(rig):
    daemon = rig.start_and_settle()
    shutil.rmtree(rig.home.state, ignore_errors=True)
    assert daemon.wait(60) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="memory is read from /proc")
def test_a_daemon_that_has_grown_restarts_once_when_it_is_quiet(rig):
    grown = "from hookd.daemon import service as s; s._MOST_BYTES_WHEN_IDLE = s._QUIET = 0"
    rig.finish("one")
    rig.start(**rig.inject(grown))
    wait_for(lambda: len(rig.logged("started")) == 2)
    wait_for(lambda: rig.column("SELECT sum(repeats) FROM pass_runs WHERE name = 'sweep'") == [2])
    assert [line["reason"] for line in rig.logged("restarting")] == ["to give memory back"]


def test_two_homes_share_nothing(rig, tmp_path):
    rig.start()
    other = os.environ | {"HOOKD_HOME": str(tmp_path / "other"), "LC_ALL": "C"}
    assert (
        b"never started" in subprocess.run([HOOKD, "health"], env=other, capture_output=True).stdout
    )


def test_the_log_rotates_and_stays_private(home, monkeypatch):
    monkeypatch.setattr(logs, "MAX_BYTES", 500)
    monkeypatch.setattr(logs._logger, "handlers", [])
    logs.start_logging(home)
    for number in range(100):
        logs.log.info("line", number=number)
    files = list(Path(home.state).glob("daemon.log*"))
    assert [stat.S_IMODE(path.stat().st_mode) for path in files] == [0o600] * 3
    assert max(path.stat().st_size for path in files) <= 500
