"""Restores a damaged database from the latest sound backup and the mirror of decisions."""

import os
import shutil
import sqlite3
from contextlib import closing, suppress
from typing import NamedTuple

from hookd.core.files import FileLock, make_private_folder, remove, stamp_of
from hookd.core.home import Home
from hookd.core.times import iso
from hookd.store import backup
from hookd.store.backup import BACKUP, DAMAGED, MIRROR, DamageError
from hookd.store.database import Store
from hookd.store.projects import known_projects, mark_stale

_DAMAGED_KEPT = 3
_SIDE_FILES = ("-wal", "-shm")


class Recovery(NamedTuple):
    damage: str
    damaged_file: str
    backup_made_at: float | None
    has_all_decisions: bool

    def __str__(self) -> str:
        source = f"the backup of {iso(self.backup_made_at)}" if self.backup_made_at else "nothing"
        decisions = "are intact" if self.has_all_decisions else "since then were not found"
        return (
            f"The database was damaged ({self.damage}), and was rebuilt from {source}."
            f" Your decisions {decisions}. The damaged file is {self.damaged_file}."
        )


def suggests_damage(error: BaseException) -> bool:
    """A lock or a full disk is no damage. Python gives corruption no subclass of its own."""
    return (
        isinstance(error, DamageError)
        or type(error) is sqlite3.DatabaseError
        or str(error).startswith(("unsupported file format", "Could not decode to UTF-8"))
    )


def find_damage(home: Home) -> str:
    """What is wrong with the database, or nothing. It reads every page."""
    try:
        with Store(home) as store:
            backup.check(store.connection)
            backup.require_original(store.connection, home)
    except (DamageError, sqlite3.DatabaseError) as error:
        if not suggests_damage(error):
            raise
        return error.finding if isinstance(error, DamageError) else str(error)
    return ""


def recover(home: Home) -> Recovery | None:
    """Restore the database if it is damaged. Follow it with a refresh and a sweep."""
    with backup.backup_lock(home):
        if not (damage := find_damage(home)):
            return None
        workshop = Home(f"{home.state}/restoring", f"{home.state}/restoring")
        try:
            with FileLock(f"{home.state}/write.lock"):
                made_at = _start_from_backup(home, workshop)
                with Store(workshop) as store:
                    has_all_decisions = _bring_up_to_date(store, home)
                damaged_file = _swap(home, workshop.database)
        finally:
            shutil.rmtree(workshop.state, ignore_errors=True)
        with Store(home) as store:
            if backup.is_replacement(store.connection, home):
                # It could not be read, and would keep a new one from being written.
                for mirror in backup.kept_files(home, MIRROR):
                    os.replace(mirror, f"{damaged_file}-decisions")
            backup.renew_mirror(store)
            recovery = Recovery(damage, damaged_file, made_at, has_all_decisions)
            store.put("facts", {"name": "recovered_at", "value": str(store.now())})
            store.put("facts", {"name": "recovery", "value": str(recovery)})
    return recovery


def _start_from_backup(home: Home, workshop: Home) -> float | None:
    for path in reversed(backup.kept_files(home, BACKUP)):
        shutil.rmtree(workshop.state, ignore_errors=True)
        make_private_folder(workshop.state)
        shutil.copy(path, workshop.database)
        if os.path.getsize(path) and not find_damage(workshop):
            return os.path.getmtime(path)
    shutil.rmtree(workshop.state, ignore_errors=True)
    return None


def _bring_up_to_date(store: Store, home: Home) -> bool:
    # A cascade must not take rows that the mirror does not bring back.
    store.connection.execute("PRAGMA foreign_keys = OFF")
    mirrors = backup.kept_files(home, MIRROR)
    has_all_decisions = any(_take_decisions(store, path, replace=True) for path in mirrors)
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(home.database)) as damaged:
        if backup.is_replacement(damaged, home):
            # What was decided since the database was emptied comes on top.
            _take_decisions(store, home.database, replace=False)
        elif not has_all_decisions:
            has_all_decisions = _take_decisions(store, home.database, replace=True)
        # The sweep reads each that has no version, even one that only an event announced.
        paths = damaged.execute("SELECT path, first_read_at FROM transcripts NOT INDEXED")
        store.execute_many(
            "INSERT OR IGNORE INTO transcripts (path, first_read_at) VALUES (?, ?)", paths
        )
    stamps = store.rows("SELECT id, path, stamp FROM transcripts")
    grown = [(key,) for key, path, stamp in stamps if stamp_of(path) not in ("", stamp)]
    store.execute_many("UPDATE transcripts SET version = '' WHERE id = ?", grown)
    mark_stale(store, known_projects(store))
    return has_all_decisions


def _take_decisions(store: Store, path: str, *, replace: bool) -> bool:
    """Copy all of a file's decisions, or none of them if it is damaged too."""
    try:
        with closing(sqlite3.connect(path)) as source, store.transaction():
            tables = set(backup.decision_tables(source))
            tables &= set(backup.decision_tables(store.connection))
            # Triggers guard against rewriting history, which is the very job here.
            triggers = store.rows("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            for name, _ in triggers:
                store.execute(f'DROP TRIGGER "{name}"')
            for table in sorted(tables):
                if replace:
                    store.execute(f'DELETE FROM "{table}"')
                _copy_rows(store, source, table)
            for _, sql in triggers:
                store.execute(sql)
    except sqlite3.DatabaseError as error:
        if not suggests_damage(error):
            raise
        return False
    return bool(tables)


def _copy_rows(store: Store, source: sqlite3.Connection, table: str) -> None:
    # The file may be from before a migration.
    query = "SELECT name FROM pragma_table_info(?)"
    wanted = store.column(query, table)
    columns = [f'"{name}"' for (name,) in source.execute(query, (table,)) if name in wanted]
    names, places = ", ".join(columns), ", ".join("?" * len(columns))
    store.execute_many(
        f'INSERT OR IGNORE INTO "{table}" ({names}) VALUES ({places})',
        source.execute(f'SELECT {names} FROM "{table}" NOT INDEXED'),
    )


def _swap(home: Home, restored: str) -> str:
    """There is a database at every moment, so that a crash here only repeats the recovery."""
    kept = backup.next_path(home, DAMAGED)
    make_private_folder(home.backups)
    shutil.copy(home.database, kept)
    for suffix in _SIDE_FILES:
        with suppress(FileNotFoundError):
            os.replace(home.database + suffix, kept + suffix)
    backup.move_durably(restored, home.database)
    for path in backup.kept_files(home, DAMAGED)[:-_DAMAGED_KEPT]:
        for suffix in ("", "-decisions", *_SIDE_FILES):
            remove(path + suffix)
    return kept
