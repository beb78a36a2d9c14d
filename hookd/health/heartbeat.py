"""The one wrapper that every pass runs in, whether the daemon or a person starts it."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, suppress

from hookd.core.errors import HookdError
from hookd.core.files import FileLock, names_in, remove
from hookd.core.home import Home
from hookd.core.liveness import is_locked
from hookd.store import heartbeats
from hookd.store.database import Store

NEVER_FINISHED = "It started and never finished."
ENVIRONMENT_ERRORS = (HookdError, OSError, sqlite3.DatabaseError)
_MAX_ERROR = 300


def run_pass(store: Store, name: str, work: Callable[[], int]) -> int:
    """Record the start, then the outcome. `work` returns how much it did, 0 for nothing to do.

    Call it outside any transaction. An error is recorded and raised again.
    """
    token = f"{name}.{os.urandom(6).hex()}"
    with ExitStack() as until_the_end:
        # Under the write lock, so that no other run takes the new file for a dead one's.
        with store.transaction():
            _close_dead_runs(store, name)
            until_the_end.enter_context(FileLock(_run_file(store.home, token)))
            until_the_end.callback(remove, _run_file(store.home, token))
            heartbeats.record_start(store, name, token)
        try:
            amount = work()
        except BaseException as error:
            # Where even this cannot be written, the run is later found unfinished.
            with suppress(*ENVIRONMENT_ERRORS):
                if isinstance(error, KeyboardInterrupt):
                    heartbeats.record_end(store, name, token, heartbeats.INTERRUPTED)
                else:
                    heartbeats.record_end(store, name, token, heartbeats.FAILED, 0, describe(error))
            raise
        heartbeats.record_end(store, name, token, outcome_of(amount), amount)
    return amount


def outcome_of(amount: int) -> str:
    return heartbeats.DID_WORK if amount else heartbeats.NOTHING_TO_DO


def describe(error: BaseException) -> str:
    """One line that is safe to keep. A bug's message may quote a transcript, so it is left out."""
    import traceback

    from hookd.safety.redaction import redact
    from hookd.safety.text import printable

    if isinstance(error, HookdError):
        text = f"{error} {error.remedy}"
    elif isinstance(error, ENVIRONMENT_ERRORS):
        # SQLite quotes a value that it cannot decode.
        text = f"{type(error).__name__}: {str(error).partition(' with text ')[0]}."
    else:
        frames = traceback.extract_tb(error.__traceback__, limit=-3)[::-1]
        places = ", from ".join(f"{os.path.basename(at.filename)}:{at.lineno}" for at in frames)
        text = f"A bug in hookd: {type(error).__name__} at {places}."
    return " ".join(printable(redact(text)).split())[:_MAX_ERROR]


def is_alive(home: Home, token: str) -> bool:
    try:
        with open(_run_file(home, token), "rb") as file:
            return is_locked(file.fileno())
    except FileNotFoundError:
        return False


def _run_file(home: Home, token: str) -> str:
    return f"{home.state}/running/{token}"


def _close_dead_runs(store: Store, name: str) -> None:
    for run in heartbeats.open_runs(store, name):
        if not is_alive(store.home, run["token"]):
            heartbeats.record_end(
                store, name, run["token"], heartbeats.UNFINISHED, error=NEVER_FINISHED
            )
    for token in names_in(_run_file(store.home, "")):
        if not is_alive(store.home, token):
            remove(_run_file(store.home, token))
