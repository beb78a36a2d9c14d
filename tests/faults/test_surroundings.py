import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

import hookd as package
from hookd.config.settings import Settings
from hookd.core.liveness import trouble
from hookd.daemon.once import run_once
from hookd.pipeline.digest import digest
from hookd.pipeline.ingest import ingest
from hookd.pipeline.keeping import Keeper, job_for
from hookd.store.database import Store
from tests.daemon.rig import HOOKD, RULE, wait_for

PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
FILL_THEN_FREE = """
set -e
mount -t tmpfs -o size=8m tmpfs "$HOOKD_HOME"
"$0" daemon --once
"$0" emit < event
cat /dev/zero > "$HOOKD_HOME/filler" || true
"$0" emit < event
if "$0" daemon --once || "$0" health; then exit 9; fi
rm "$HOOKD_HOME/filler"
"$0" daemon --once
"$0" norms --all --json
"""


@pytest.mark.skipif(sys.platform != "linux", reason="prlimit is Linux's")
def test_a_daemon_reports_a_disk_that_takes_no_writes_and_carries_on_after(rig):
    rig.configure("[health]\nfailures_allowed = 0\n")
    daemon = rig.start_and_settle()
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, (512, limits[1]))
    rig.finish("one")
    wait_for(lambda: "cannot write to the database" in trouble(rig.home))
    assert "cannot write to the database" in rig.health().problems[0]
    resource.prlimit(daemon.pid, resource.RLIMIT_FSIZE, limits)
    wait_for(lambda: rig.has_read("one") and not trouble(rig.home))
    assert not list(Path(rig.home.backups).glob("damaged*"))


def test_a_full_disk_loses_no_event_that_was_accepted(rig):
    Path(rig.home.state).mkdir()
    mount = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "tmpfs", rig.home.state]
    if not shutil.which("unshare") or subprocess.run(mount, capture_output=True).returncode:
        pytest.skip("this user cannot mount a tmpfs")
    event = f'{{"session_id": "one", "transcript_path": "{rig.transcript("one")}"}}'
    (rig.folder / "event").write_text(event)
    script = [*PRIVATE_MOUNTS, "sh", "-c", FILL_THEN_FREE, HOOKD]
    result = subprocess.run(script, cwd=rig.folder, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    assert "pnpm" in result.stdout


def test_a_locked_database_is_waited_for_and_not_taken_for_damaged(rig, monkeypatch):
    monkeypatch.setattr("hookd.store.database._BUSY_SECONDS", 0.05)
    run_once(rig.home, Settings())
    rig.finish("one")
    with closing(sqlite3.connect(rig.home.database)) as holder:
        holder.execute("BEGIN IMMEDIATE")
        assert all("locked" in result.error for result in run_once(rig.home, Settings()))
        assert rig.health().waiting_events == 1
    assert not any(result.error or result.restored for result in run_once(rig.home, Settings()))
    assert rig.has_read("one")


def test_the_daemon_outlives_its_spool_folder(rig):
    rig.start_and_settle()
    shutil.rmtree(rig.home.spool, ignore_errors=True)
    rig.finish("one")
    wait_for(lambda: rig.has_read("one"))
    Path(rig.home.spool).rename(rig.folder / "moved")
    rig.finish("two")
    wait_for(lambda: rig.has_read("two"))
    assert rig.health().healthy


def test_junk_in_the_spool_stalls_nothing(rig):
    rig.finish("one")
    Path(rig.home.waiting_events, "0-empty.json").touch()
    Path(rig.home.waiting_events, "0-deep.json").write_text("[" * 100_000)
    Path(rig.home.waiting_events, "0-other.json").write_bytes(b'{"session": 1}\xff')
    assert not any(result.error for result in run_once(rig.home, Settings()))
    assert rig.column("SELECT id FROM sessions") == ["one"]
    assert rig.health().healthy


def test_a_transcript_that_is_truncated_or_rewritten_counts_as_it_now_is(rig):
    def prompts_after(path):
        rig.announce(path)
        run_once(rig.home, Settings())
        return rig.column("SELECT human_prompts FROM sessions")

    path = rig.transcript("one", "Add a page.", RULE, "Now a test.")
    whole = path.read_bytes()
    assert prompts_after(path) == [3]
    path.write_bytes(whole[: whole.index(b"Now a test")])
    assert prompts_after(path) == [2]
    path.write_bytes(whole)
    assert prompts_after(path) == [3]
    assert prompts_after(rig.transcript("one", *(f"Do step {n}." for n in range(5)))) == [5]


def test_a_slow_sweep_does_not_undo_what_ingest_read_meanwhile(rig):
    path = rig.transcript("one", "Add a page.", RULE, "Now a test.")
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:3]))
    with Store(rig.home) as store:
        swept = digest(job_for(store, str(path)))
        path.write_text("".join(lines))
        rig.announce(path)
        ingest(store, Settings())
        with store.transaction():
            keeper = Keeper(store, Settings())
            keeper.keep(swept)
            keeper.finish()
    assert rig.column("SELECT human_prompts FROM sessions") == [3]


def test_an_upgrade_restarts_the_daemon_but_only_once_the_new_code_loads(rig):
    copy = shutil.copytree(Path(package.__file__).parent, rig.folder / "site/hookd")
    daemon = rig.start_and_settle(PYTHONPATH=str(copy.parent))
    (copy / "__init__.py").write_text("half written (")
    rig.finish("during")
    wait_for(lambda: rig.has_read("during") and rig.logged("new code does not start"))
    (copy / "__init__.py").write_text('__version__ = "99.0"\n')
    rig.finish("after")
    wait_for(lambda: len(rig.logged("started")) == 2)
    assert [rig.logged("started")[1][key] for key in ("version", "pid")] == ["99.0", daemon.pid]
    wait_for(lambda: rig.has_read("after"))
    daemon.terminate()
    assert daemon.wait(60) == 0


def test_a_newer_database_restarts_the_daemon_which_then_refuses_it(rig):
    daemon = rig.start_and_settle()
    with closing(sqlite3.connect(rig.home.database)) as newer:
        newer.execute("PRAGMA user_version = 999")
    rig.finish("one")
    assert daemon.wait(60) == 1
    assert rig.logged("restarting")
    assert "Upgrade hookd" in trouble(rig.home)
    assert len(rig.waiting()) == 1
