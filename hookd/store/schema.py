"""Migrations: the files in migrations/, applied in order. A released one never changes."""

import os
import sqlite3

from hookd.core.errors import HookdError
from hookd.core.files import FileLock

_FOLDER = os.path.join(os.path.dirname(__file__), "migrations")


def migrate(connection: sqlite3.Connection, lock: FileLock) -> None:
    names = sorted(name for name in os.listdir(_FOLDER) if name.endswith(".sql"))
    if _is_current(connection, len(names)):
        return
    with lock:
        if not _is_current(connection, len(names)):
            _apply(connection, names)


def _is_current(connection: sqlite3.Connection, known: int) -> bool:
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > known:
        raise HookdError(
            f"The database has format {version}, from a newer hookd; this one reads up to {known}.",
            "Upgrade hookd. The database has not been touched.",
        )
    return bool(version == known)


def _apply(connection: sqlite3.Connection, names: list[str]) -> None:
    # Imported here because it costs ten interpreter starts, and is seldom needed.
    from sqlite_utils import Database, Migrations

    migrations = Migrations("hookd")
    for version, name in enumerate(names, start=1):

        def step(database: Database, name: str = name, version: int = version) -> None:
            with open(os.path.join(_FOLDER, name), encoding="utf-8") as script:
                database.executescript(script.read())
            database.execute(f"PRAGMA user_version = {version}")

        migrations(name=name)(step)

    database = Database(connection, execute_plugins=False)
    database.enable_wal()
    database.execute("PRAGMA synchronous = NORMAL")
    migrations.apply(database)
