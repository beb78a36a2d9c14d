"""Backups, and the mirror that keeps the person's decisions between them."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

from hookd.core.errors import HookdError
from hookd.core.files import FileLock, names_in, open_private, remove, sync_folder
from hookd.core.home import Home
from hookd.core.times import DAY, HOUR
from hookd.store.database import Store

BACKUP, MIRROR, DAMAGED = "hookd-", "decisions-", "damaged-"
_LOCK_PATIENCE = 300

# What hookd can work out again or do without. Any other table, a future one too, is mirrored.
_REBUILDABLE = frozenset(
    {
        *("transcripts", "sessions", "session_summaries", "acts", "visits", "folders"),
        *("findings", "norms", "deliveries", "omissions", "coverage", "stale_projects", "facts"),
        *("passes", "pass_runs", "skill_uses", "eval_runs"),
    }
)


class DamageError(HookdError):
    def __init__(self, finding: str) -> None:
        super().__init__(f"The database is damaged: {finding}.", "`hookd doctor` restores it.")
        self.finding = finding


def kept_files(home: Home, kind: str) -> list[str]:
    """The backups, the mirror or the damaged databases, oldest first."""
    names = names_in(home.backups)
    return [f"{home.backups}/{n}" for n in names if n.startswith(kind) and n.endswith(".db")]


def backup_lock(home: Home) -> FileLock:
    return FileLock(f"{home.state}/backup.lock", _LOCK_PATIENCE)


def _mirror_path(connection: sqlite3.Connection, home: Home) -> str:
    (identity,) = connection.execute("SELECT max(id) FROM identity").fetchone()
    return f"{home.backups}/{MIRROR}{identity}.db"


def is_replacement(connection: sqlite3.Connection, home: Home) -> bool:
    """Whether the mirror is another database's, which was therefore deleted or emptied."""
    mirrors = kept_files(home, MIRROR)
    return bool(mirrors) and _mirror_path(connection, home) not in mirrors


def require_original(connection: sqlite3.Connection, home: Home) -> None:
    if is_replacement(connection, home):
        raise DamageError("it was deleted or emptied")


def decision_tables(connection: sqlite3.Connection) -> list[str]:
    rows = connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
    return [
        name
        for (name,) in rows
        if name not in _REBUILDABLE and not name.startswith(("sqlite_", "_"))
    ]


def mirror_decisions(connection: sqlite3.Connection, home: Home) -> None:
    """Called with the write lock held, after a decision is committed."""
    # The decision stands either way. The maintain pass mirrors again, and reports a failure.
    with suppress(HookdError, OSError, sqlite3.DatabaseError):
        _write_mirror(connection, home)


def renew_mirror(store: Store) -> None:
    with store.transaction():
        _write_mirror(store.connection, store.home)


def _write_mirror(connection: sqlite3.Connection, home: Home) -> None:
    require_original(connection, home)
    with _built_aside(_mirror_path(connection, home), f"{home.backups}/mirror.tmp") as mirror:
        mirror.execute("ATTACH ? AS live", (home.database,))
        mirror.execute("BEGIN")
        for table in decision_tables(connection):
            mirror.execute(f'CREATE TABLE "{table}" AS SELECT * FROM live."{table}" NOT INDEXED')
        mirror.commit()


@contextmanager
def _built_aside(path: str, scratch: str) -> Iterator[sqlite3.Connection]:
    """A new database, which takes the place of `path` only once it is whole and on the disk."""
    os.close(open_private(scratch, os.O_WRONLY | os.O_TRUNC))
    try:
        with closing(sqlite3.connect(scratch, isolation_level=None)) as connection:
            connection.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
            yield connection
        move_durably(scratch, path)
    finally:
        remove(scratch)


def move_durably(source: str, path: str) -> None:
    with open(source, "rb") as file:
        os.fsync(file.fileno())
    os.replace(source, path)
    sync_folder(os.path.dirname(path))


def check(connection: sqlite3.Connection, pragma: str = "integrity_check") -> None:
    (verdict,) = connection.execute(f"PRAGMA main.{pragma}(1)").fetchone()
    if verdict != "ok":
        raise DamageError(verdict.splitlines()[-1])


def back_up(store: Store, keep: int) -> int:
    """Make a backup unless a recent one exists. A damaged database never displaces a sound copy."""
    with backup_lock(store.home):
        backups = kept_files(store.home, BACKUP)
        if backups and abs(store.now() - os.path.getmtime(backups[-1])) < DAY - HOUR:
            return 0
        check(store.connection)
        renew_mirror(store)
        _copy(store)
        for path in kept_files(store.home, BACKUP)[:-keep]:
            remove(path)
    return 1


def renew_backups(store: Store) -> None:
    """Replace every copy of the database, so that erased text is gone from them too.

    Call it outside any transaction.
    """
    with backup_lock(store.home):
        check(store.connection, "quick_check")
        renew_mirror(store)
        # The old ones go first: on a full disk, erasing matters more than having a backup.
        for name in names_in(store.home.backups):
            if name.startswith((BACKUP, DAMAGED)):
                remove(f"{store.home.backups}/{name}")
        _copy(store)


def next_path(home: Home, kind: str) -> str:
    """Files are numbered, since the clock may go back."""
    numbers = [path.rpartition(kind)[2].removesuffix(".db") for path in kept_files(home, kind)]
    last = max((int(number) for number in numbers if number.isdecimal()), default=0)
    return f"{home.backups}/{kind}{last + 1:06}.db"


def _copy(store: Store) -> None:
    path = next_path(store.home, BACKUP)
    with _built_aside(path, f"{store.home.backups}/backup.tmp") as copy:
        store.connection.backup(copy)
    os.utime(path, (store.now(), store.now()))
