"""Judges hookd by its progress, from what is on disk. It needs no daemon, and writes nothing."""

import os
import sqlite3
from contextlib import suppress
from typing import NamedTuple

from hookd.config.settings import Settings, load_settings
from hookd.core.errors import HookdError
from hookd.core.files import names_in
from hookd.core.home import Home
from hookd.core.liveness import RUNNING, Pulse, awake_since
from hookd.core.times import DAY, HOUR, MINUTE, span
from hookd.health.heartbeat import ENVIRONMENT_ERRORS, NEVER_FINISHED, describe, is_alive
from hookd.store import heartbeats
from hookd.store.backup import is_replacement
from hookd.store.database import Store

UNRECORDED = "The daemon cannot write to the database."
"""Opens the one problem that only the daemon's pulse can carry."""

_SET_ASIDE_SHOWN = 20
_RECOVERY_SHOWN_FOR = 7 * DAY
# The rest of the hook's reasons are about its input, and say nothing of hookd's own health.
_HOOK_FAULTS = ("a hook could not", "a hook failed")


class PassHealth(NamedTuple):
    name: str
    state: str
    """`ok`, `running`, `pending`, `retrying`, `never_ran`, `overdue`, `hung` or `failing`.

    A pass with no schedule is `ok`, `running` or `failed`.
    """
    last_started: float | None
    last_finished: float | None
    last_outcome: str | None
    consecutive_failures: int
    error: str
    every: float | None
    problem: str


class Health(NamedTuple):
    problems: list[str]
    warnings: list[str]
    passes: list[PassHealth]
    daemon: str
    """`running`, `stopped`, `never_started`, `died` or `hung`."""
    paused: bool
    waiting_events: int
    set_aside: list[tuple[str, str]]
    """The path and the reason, for the latest few."""

    @property
    def healthy(self) -> bool:
        return not self.problems


def examine(home: Home) -> tuple[Health, Settings]:
    """Like `assess`, but a broken configuration or database is a finding, not an error."""
    try:
        settings = load_settings(home)
    except (HookdError, OSError) as error:
        health = assess_home(home, Settings())
        health.problems.insert(0, configuration_problem(error))
        return health, Settings()
    return assess_home(home, settings), settings


def configuration_problem(error: Exception) -> str:
    return f"The configuration cannot be used. {describe(error)}"


def assess_home(home: Home, settings: Settings) -> Health:
    try:
        with Store(home) as store:
            return assess(store, settings)
    except ENVIRONMENT_ERRORS as error:
        remedy = " `hookd doctor` restores it." if type(error) is sqlite3.DatabaseError else ""
        return Health(
            problems=[f"The database cannot be used. {describe(error)}{remedy}"],
            warnings=[],
            passes=[],
            daemon=_daemon_state(Pulse(home)),
            paused=os.path.exists(home.paused),
            waiting_events=len(names_in(home.waiting_events)),
            set_aside=[],
        )


def assess(store: Store, settings: Settings) -> Health:
    pulse = Pulse(store.home)
    daemon = _daemon_state(pulse)
    paused = os.path.exists(store.home.paused)
    rows = store.rows("SELECT * FROM passes ORDER BY every IS NULL, rowid")
    passes = [_judge(store, settings, row, pulse.is_held) for row in rows]
    events = names_in(store.home.waiting_events)
    hook_faults, warnings = _hook_trouble(store)
    problems = [
        pulse.fault() if daemon in ("died", "hung") else "",
        *_pass_problems(passes, pulse.is_held),
        _backlog_problem(store, settings, events),
        *hook_faults,
        pulse.problem if pulse.is_held and pulse.problem.startswith(UNRECORDED) else "",
    ]
    if paused:
        problems = []
    if is_replacement(store.connection, store.home):
        problems.insert(0, "The database was deleted or emptied. `hookd doctor` restores it.")
    set_aside = store.rows(
        "SELECT path, problem FROM transcripts WHERE problem IS NOT NULL"
        " ORDER BY first_read_at DESC LIMIT ?",
        _SET_ASIDE_SHOWN,
    )
    if store.now() - float(_fact(store, "recovered_at") or "-inf") < _RECOVERY_SHOWN_FOR:
        warnings.append(_fact(store, "recovery"))
    if set_aside:
        count = store.value("SELECT count(*) FROM transcripts WHERE problem IS NOT NULL")
        warnings.append(f"Transcripts set aside, until they change or hookd is upgraded: {count}.")
    return Health(
        problems=[problem for problem in problems if problem],
        warnings=warnings,
        passes=passes,
        daemon=daemon,
        paused=paused,
        waiting_events=len(events),
        set_aside=[(path, reason) for path, reason in set_aside],
    )


def _fact(store: Store, name: str) -> str:
    return store.value("SELECT value FROM facts WHERE name = ?", name) or ""


def _daemon_state(pulse: Pulse) -> str:
    if pulse.is_held:
        return "hung" if pulse.state == RUNNING and pulse.fault() else "running"
    return {RUNNING: "died", "": "never_started"}.get(pulse.state, "stopped")


def _judge(store: Store, settings: Settings, row: sqlite3.Row, has_daemon: bool) -> PassHealth:
    name, outcome, error = row["name"], row["last_outcome"], row["last_error"]
    ages, dead = _open_runs(store, name)
    failures = row["consecutive_failures"] + dead
    if dead:
        outcome, error = heartbeats.UNFINISHED, NEVER_FINISHED
    if row["every"] is None:
        state, problem = "running" if ages else "failed" if failures else "ok", ""
    elif failures > settings.health.failures_allowed:
        state, problem = "failing", f"The {name} pass has failed {failures} times in a row. {error}"
    elif ages and max(ages) > (row["time_limit"] or float("inf")):
        state, problem = "hung", f"The {name} pass is hung: it has run for {span(max(ages))}."
    elif ages:
        state, problem = "running", ""
    else:
        state, problem = _punctuality(row, settings, has_daemon)
        state = "retrying" if failures and not problem else state
    return PassHealth(
        *(name, state, row["last_started"], row["last_finished"], outcome),
        *(failures, error, row["every"], problem),
    )


def _open_runs(store: Store, name: str) -> tuple[list[float], int]:
    """How long each live run has taken so far, and how many runs have died."""
    stamps = {run["token"]: run["stamp"] for run in heartbeats.open_runs(store, name)}
    gone = {token for token in stamps if not is_alive(store.home, token)}
    # A run that has ended since the first look did not die.
    dead = sum(run["token"] in gone for run in heartbeats.open_runs(store, name))
    return [awake_since(stamps[token]) for token in stamps.keys() - gone], dead


def _punctuality(row: sqlite3.Row, settings: Settings, has_daemon: bool) -> tuple[str, str]:
    name, stamp = row["name"], row["expected_since"]
    waited = awake_since(stamp) if stamp else 0.0
    grace = settings.health.grace_minutes * MINUTE
    if row["last_started"] is None:
        if has_daemon and waited <= grace:
            return "pending", ""
        return "never_ran", f"The {name} pass has never run."
    if waited > row["every"] + grace:
        return "overdue", f"The {name} pass is overdue: it has not run for {span(waited)}."
    return "ok", ""


def _pass_problems(passes: list[PassHealth], has_daemon: bool) -> list[str]:
    """With no daemon every pass is late for one reason, which is said once."""
    late = [each for each in passes if each.state in ("never_ran", "overdue") and not has_daemon]
    problems = [each.problem for each in passes if each not in late]
    if late:
        states = ", ".join(f"{each.name} {each.state.replace('_', ' ')}" for each in late)
        problems.insert(0, f"No daemon is running: {states}.")
    return problems


def _backlog_problem(store: Store, settings: Settings, events: list[str]) -> str:
    moments = [int(head) / 1e9 for name in events if (head := name.partition("-")[0]).isdecimal()]
    if not moments:
        return ""
    oldest = min(moments)
    age = store.now() - oldest
    before = store.row(
        "SELECT started_at, stamp FROM pass_runs WHERE name = 'ingest' AND started_at <= ?"
        " ORDER BY id DESC LIMIT 1",
        oldest,
    )
    if before:
        # Sleep or a clock jump since the last run before it is not time that the event waited.
        age -= max(store.now() - before["started_at"] - awake_since(before["stamp"]), 0)
    if age <= settings.health.grace_minutes * MINUTE:
        return ""
    return f"The backlog is not moving: the oldest of {len(moments):,} has waited {span(age)}."


def _hook_trouble(store: Store) -> tuple[list[str], list[str]]:
    faults: list[str] = []
    warnings: list[str] = []
    for reason in names_in(store.home.hook_trouble):
        with suppress(FileNotFoundError):
            age = abs(store.now() - os.path.getmtime(f"{store.home.hook_trouble}/{reason}"))
            if age < DAY:
                is_fault = age < HOUR and reason.startswith(_HOOK_FAULTS)
                (faults if is_fault else warnings).append(
                    f"Trouble in a hook {span(age)} ago: {reason}."
                )
    return faults, warnings
