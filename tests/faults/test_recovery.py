import os
import sqlite3
import threading
from pathlib import Path

import pytest

from hookd.config.settings import Settings
from hookd.daemon.once import run_once
from hookd.pipeline.refresh import refresh
from hookd.store import backup
from hookd.store.backup import BACKUP, DAMAGED, MIRROR, DamageError, kept_files
from hookd.store.database import Store
from hookd.store.decisions import add_norm, decide, forget
from hookd.store.norms import get_norm
from hookd.store.recovery import find_damage, recover
from tests.clock import DAY
from tests.daemon.rig import wait_for
from tests.faults.killing import each_step

ADDED = "Write the changelog in Portuguese."


def overwrite(path, offset=0):
    with open(path, "r+b") as file:
        file.seek(offset)
        file.write(b"\xa5" * 4096)


def overwrite_table(path, table):
    connection = sqlite3.connect(path)
    (page,) = connection.execute(
        "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
    ).fetchone()
    wait_for(lambda: not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0])
    connection.close()
    overwrite(path, (page - 1) * 4096)


DAMAGE = {
    "header": overwrite,
    "schema": lambda path: overwrite(path, 100),
    "decisions": lambda path: overwrite_table(path, "decisions"),
    "cut short": lambda path: os.truncate(path, os.path.getsize(path) // 2),
    "emptied": lambda path: os.truncate(path, 0),
    "deleted": os.unlink,
}


def decisions(home):
    with Store(home) as store:
        tables = ("anchors", "decisions", "audit")
        return [[tuple(row) for row in store.rows(f"SELECT * FROM {table}")] for table in tables]


@pytest.fixture
def decided(rig):
    """A backup of one learned norm, whose transcript is gone, and decisions made since."""
    path = rig.finish("one")
    run_once(rig.home, Settings())
    path.unlink()
    with Store(rig.home) as store, store.decision():
        decide(store, get_norm(store, store.value("SELECT id FROM norms")), "pinned")
        add_norm(store, "", ADDED)
        store.execute("INSERT INTO audit VALUES (1, 0, 'person', 'approved', '', '', '', '')")
    return decisions(rig.home)


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_database_is_restored_with_later_decisions_intact(rig, decided, damage):
    DAMAGE[damage](rig.home.database)
    results = run_once(rig.home, Settings())
    assert [result.error for result in results if result.error] == []
    assert decisions(rig.home) == decided
    assert rig.column("SELECT pinned FROM norms WHERE evidence LIKE '%pnpm%'") == [1]
    assert ADDED in rig.column("SELECT action FROM norms")
    assert len(kept_files(rig.home, DAMAGED)) == 1
    assert rig.health().healthy
    assert "decisions are intact" in rig.health().warnings[0]
    with Store(rig.home) as store, pytest.raises(sqlite3.IntegrityError, match="append-only"):
        store.execute("DELETE FROM audit")


def test_the_damaged_file_is_kept_as_it_was(rig, decided):
    overwrite(rig.home.database)
    damaged = Path(rig.home.database).read_bytes()
    assert Path(recover(rig.home).damaged_file).read_bytes() == damaged
    assert recover(rig.home) is None


def test_a_running_daemon_restores_it_and_reads_again_what_came_since(rig, decided):
    rig.start_and_settle()
    rig.finish("two")
    wait_for(lambda: rig.has_read("two") and rig.standing("ingest").state == "ok")
    overwrite_table(rig.home.database, "visits")
    rig.finish("three")
    wait_for(lambda: rig.logged("database restored"))
    wait_for(lambda: rig.has_read("three") and rig.has_read("two"))
    assert decisions(rig.home) == decided


def test_a_damaged_backup_is_passed_over(rig, decided):
    with Store(rig.home, lambda: 2e9) as store:
        backup.back_up(store, keep=2)
    overwrite(kept_files(rig.home, BACKUP)[-1], 8192)
    overwrite(rig.home.database)
    recover(rig.home)
    assert decisions(rig.home) == decided
    assert rig.column("SELECT id FROM sessions") == ["one"]


def test_decisions_survive_with_no_backup_at_all(rig, decided):
    os.unlink(*kept_files(rig.home, BACKUP))
    overwrite(rig.home.database)
    assert recover(rig.home).backup_made_at is None
    assert decisions(rig.home) == decided


def test_with_the_mirror_damaged_too_it_says_what_may_be_lost(rig, decided):
    for path in (rig.home.database, *kept_files(rig.home, MIRROR), *kept_files(rig.home, BACKUP)):
        overwrite(path)
    assert not recover(rig.home).has_all_decisions
    assert find_damage(rig.home) == ""


def test_a_decision_in_an_emptied_database_joins_the_earlier_ones(rig, decided):
    os.unlink(rig.home.database)
    with Store(rig.home) as store:
        add_norm(store, "", "Sign every commit.")
    assert "deleted or emptied" in rig.health().problems[0]
    recover(rig.home)
    assert {ADDED, "Sign every commit."} < set(rig.column("SELECT action FROM anchors"))


def test_a_kill_while_the_files_are_swapped_only_repeats_the_recovery(rig, decided):
    overwrite(rig.home.database)
    steps = 0
    for _ in each_step(rig.home, lambda: recover(rig.home), files_only=True):
        recover(rig.home)
        assert decisions(rig.home) == decided
        steps += 1
    assert steps > 3


def test_recovery_waits_for_a_writer(rig, decided):
    os.unlink(rig.home.database)
    recovery = threading.Thread(target=recover, args=[rig.home])
    with Store(rig.home) as store, store.transaction():
        recovery.start()
        recovery.join(0.5)
        assert recovery.is_alive()
    recovery.join()


def test_backups_are_daily_and_bounded(store, clock):
    made = []
    for _ in range(10):
        made.append(backup.back_up(store, keep=2))
        clock.advance(DAY / 2)
    assert made == [1, 0] * 5
    assert len(kept_files(store.home, BACKUP)) == 2


def test_a_damaged_database_never_displaces_a_backup(rig, decided):
    before = kept_files(rig.home, BACKUP)
    overwrite_table(rig.home.database, "acts")
    with Store(rig.home, lambda: 2e9) as store:
        for replace in (backup.renew_backups, lambda store: backup.back_up(store, keep=1)):
            with pytest.raises((DamageError, sqlite3.DatabaseError)):
                replace(store)
    assert kept_files(rig.home, BACKUP) == before


def test_a_forgotten_norm_is_in_no_copy_and_no_restore_brings_it_back(rig, decided):
    overwrite(rig.home.database)
    run_once(rig.home, Settings())
    with Store(rig.home, lambda: 2e9) as store:
        backup.back_up(store, keep=2)
        norm = store.value("SELECT id FROM norms WHERE action = ?", ADDED)
        forget(store, get_norm(store, norm))
        refresh(store, Settings())
        backup.renew_backups(store)
    assert [
        path for path in Path(rig.home.backups).iterdir() if ADDED.encode() in path.read_bytes()
    ] == []
    overwrite(rig.home.database)
    run_once(rig.home, Settings())
    assert ADDED not in rig.column("SELECT action FROM norms")


def test_every_table_that_is_left_out_of_the_mirror_exists(store):
    assert set(store.column("SELECT name FROM sqlite_master")) >= backup._REBUILDABLE
