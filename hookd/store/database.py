"""The connection to the database, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from operator import itemgetter
from typing import Any, Self

from hookd.core.errors import HookdError
from hookd.core.files import FileLock, open_private
from hookd.core.home import Home
from hookd.store.schema import migrate

_BUSY_SECONDS = 5


class Store:
    """One connection, for one thread. Every write goes inside `transaction` or `decision`."""

    def __init__(self, home: Home, clock: Callable[[], float] = time.time) -> None:
        self.home = home
        self.now = clock
        self._writer = FileLock(f"{home.state}/write.lock")
        self._decided = False
        if not os.path.exists(home.database):
            # Closing any descriptor of an open database would drop this process's locks on it.
            with self._writer:
                if not os.path.exists(home.database):
                    os.close(open_private(home.database, os.O_RDWR))
                    os.chmod(home.state, 0o700)
        self.connection = sqlite3.connect(
            home.database, timeout=_BUSY_SECONDS, isolation_level=None
        )
        try:
            migrate(self.connection, self._writer)
            self.connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA synchronous = NORMAL;"
                "PRAGMA journal_size_limit = 8000000"
            )
        except BaseException:
            self.connection.close()
            raise
        self.connection.row_factory = sqlite3.Row

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.connection.close()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A nested one joins the outer."""
        if self.connection.in_transaction:
            yield
            return
        # SQLite before 3.51.3 can lose a commit made while another connection checkpoints.
        with self._writer:
            self._decided = False
            self.connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self.connection.commit()
            except BaseException:
                self.connection.rollback()
                raise
            if self._decided:
                from hookd.store.backup import mirror_decisions

                mirror_decisions(self.connection, self.home)

    @contextmanager
    def decision(self) -> Iterator[None]:
        """A transaction that no transcript could rebuild, so it is also copied aside at once."""
        with self.transaction():
            self._decided = True
            yield

    def flush_log(self) -> None:
        """Empty the write-ahead log, where deleted text would otherwise linger."""
        with self._writer:
            self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def rows(self, sql: str, *values: object) -> list[sqlite3.Row]:
        return self.connection.execute(sql, values).fetchall()

    def row(self, sql: str, *values: object) -> sqlite3.Row | None:
        return next(iter(self.rows(sql, *values)), None)

    def column(self, sql: str, *values: object) -> list[Any]:
        return list(self.stream(sql, *values))

    def stream(self, sql: str, *values: object) -> Iterator[Any]:
        """The first column, row by row."""
        return map(itemgetter(0), self.connection.execute(sql, values))

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def execute(self, sql: str, *values: object) -> int:
        """Returns how many rows changed."""
        with self.transaction():
            return self.connection.execute(sql, values).rowcount

    def execute_many(self, sql: str, rows: Iterable[Sequence[object]]) -> int:
        with self.transaction():
            return self.connection.executemany(sql, rows).rowcount

    def put(self, table: str, row: Mapping[str, object]) -> None:
        """Insert a row, or update the given columns of the row that has its key."""
        columns = ", ".join(f'"{name}"' for name in row)
        updates = ", ".join(f'"{name}" = excluded."{name}"' for name in row)
        self.execute(
            f"INSERT INTO {table} ({columns}) VALUES ({', '.join('?' * len(row))})"
            f" ON CONFLICT DO UPDATE SET {updates}",
            *row.values(),
        )

    def resolve(self, table: str, prefix: str, noun: str) -> str:
        """The one id in `table` that starts with `prefix`."""
        ids: list[str] = self.column(
            f"SELECT id FROM {table} WHERE id >= ?1 AND id < ?1 || char(1114111)"
            " ORDER BY id LIMIT 5",
            prefix,
        )
        if not prefix or not ids:
            raise HookdError(f"No {noun} has an id that starts with '{prefix}'.")
        if len(ids) > 1 and ids[0] != prefix:
            raise HookdError(
                f"More than one {noun} starts with '{prefix}': {', '.join(ids)}.",
                "Give more of the id.",
            )
        return ids[0]
