"""The record of passes: each one's schedule and standing, and a bounded history of runs."""

import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from hookd.core.liveness import awake_stamp
from hookd.core.times import HOUR
from hookd.store.database import Store

DID_WORK = "did_work"
NOTHING_TO_DO = "nothing_to_do"
FAILED = "failed"
UNFINISHED = "unfinished"
"""Its process died, and another found the run."""
INTERRUPTED = "interrupted"
"""Stopped on purpose, which is neither success nor failure."""

RUNS_KEPT = 500


class Timing(NamedTuple):
    every: float
    time_limit: float


class Run(NamedTuple):
    name: str
    started_at: float
    finished_at: float | None
    outcome: str | None
    amount: int
    error: str
    repeats: int


def history(store: Store) -> list[Run]:
    """Oldest first. Up to an hour of successes with the same outcome makes one entry."""
    rows = store.rows(f"SELECT {', '.join(Run._fields)} FROM pass_runs ORDER BY id")
    return [Run(*row) for row in rows]


def open_runs(store: Store, name: str) -> list[sqlite3.Row]:
    return store.rows("SELECT * FROM pass_runs WHERE name = ? AND outcome IS NULL", name)


def last_successes(store: Store) -> dict[str, float]:
    """When each pass ended, of those whose last run went well."""
    query = "SELECT name, last_finished FROM passes WHERE last_outcome IN (?, ?)"
    return dict(store.connection.execute(query, (DID_WORK, NOTHING_TO_DO)))


def declare_schedule(store: Store, schedule: Mapping[str, Timing]) -> None:
    """From now on exactly these passes are expected, and each has a deadline."""
    known = store.rows("SELECT name, every, time_limit FROM passes WHERE every IS NOT NULL")
    if {name: (every, limit) for name, every, limit in known} == schedule:
        return
    with store.transaction():
        store.execute("UPDATE passes SET every = NULL, time_limit = NULL")
        for name, timing in schedule.items():
            store.put("passes", {"name": name, "expected_since": awake_stamp(), **timing._asdict()})


def excuse(store: Store, name: str) -> None:
    """Move a pass's deadline on without running it."""
    store.put("passes", {"name": name, "expected_since": awake_stamp()})


def record_start(store: Store, name: str, token: str) -> None:
    with store.transaction():
        store.put("passes", {"name": name, "last_started": store.now()})
        store.execute(
            "INSERT INTO pass_runs (name, token, stamp, started_at) VALUES (?, ?, ?, ?)",
            *(name, token, awake_stamp(), store.now()),
        )


def record_end(
    store: Store, name: str, token: str, outcome: str, amount: int = 0, error: str = ""
) -> None:
    finished_at = None if outcome == UNFINISHED else store.now()
    succeeded = outcome in (DID_WORK, NOTHING_TO_DO)
    with store.transaction():
        store.execute(
            "UPDATE pass_runs SET finished_at = ?, outcome = ?, amount = ?, error = ?"
            " WHERE name = ? AND token = ?",
            *(finished_at, outcome, amount, error, name, token),
        )
        store.execute(
            "UPDATE passes SET last_finished = coalesce(?2, last_finished), last_outcome = ?3,"
            " consecutive_failures = iif(?4, 0, consecutive_failures + ?5),"
            " last_error = iif(?4 OR ?5, ?6, last_error), expected_since = ?7 WHERE name = ?1",
            *(name, finished_at, outcome, succeeded, outcome in (FAILED, UNFINISHED), error),
            awake_stamp(),
        )
        if succeeded:
            _fold_into_previous(store, name)
        store.execute(
            "DELETE FROM pass_runs WHERE name = ?1 AND outcome IS NOT NULL AND id <="
            " (SELECT id FROM pass_runs WHERE name = ?1 ORDER BY id DESC LIMIT 1 OFFSET ?2)",
            *(name, RUNS_KEPT),
        )


def _fold_into_previous(store: Store, name: str) -> None:
    """Otherwise a pass that runs every minute would push out last night's failure."""
    runs = store.rows("SELECT * FROM pass_runs WHERE name = ? ORDER BY id DESC LIMIT 2", name)
    last, previous = runs[0], runs[-1]
    if (
        last is not previous
        and last["outcome"] == previous["outcome"]
        and last["outcome"] in (DID_WORK, NOTHING_TO_DO)
        and 0 <= last["finished_at"] - previous["started_at"] < HOUR
    ):
        store.execute(
            "UPDATE pass_runs SET finished_at = ?, amount = amount + ?, repeats = repeats + ?"
            " WHERE id = ?",
            *(last["finished_at"], last["amount"], last["repeats"], previous["id"]),
        )
        store.execute("DELETE FROM pass_runs WHERE id = ?", last["id"])
