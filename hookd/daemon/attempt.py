"""One attempt at a pass: alone, with a heartbeat, logged, and after a restore if need be."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import NamedTuple

from hookd.config.settings import Settings
from hookd.core.files import FileLock, LockBusyError
from hookd.core.home import Home
from hookd.daemon.logs import log
from hookd.daemon.passes import is_needless, schedule_for
from hookd.health.heartbeat import describe, outcome_of, run_pass
from hookd.store import heartbeats
from hookd.store.backup import require_original
from hookd.store.database import Store
from hookd.store.recovery import recover, suggests_damage

PAUSED = "paused"
BUSY = "busy"
"""Another process is running the pass."""


Work = Callable[[Store, Settings], int]


class Attempt(NamedTuple):
    name: str
    outcome: str
    amount: int = 0
    error: str = ""
    was_locked_out: bool = False
    restored: str = ""


def attempt(home: Home, settings: Settings, name: str, work: Work, patience: float = 0) -> Attempt:
    started = time.monotonic()
    restored = ""
    try:
        try:
            result = _run(home, settings, name, work, patience)
        except Exception as error:
            if not suggests_damage(error):
                raise
            # Nothing to restore may mean that another pass has just done it.
            if restored := str(recover(home) or ""):
                log.warning("database restored", detail=restored)
            result = _run(home, settings, name, work, patience)
    except KeyboardInterrupt:
        log.info("pass interrupted", name=name)
        raise
    except Exception as error:
        is_lock = isinstance(error, LockBusyError)
        result = Attempt(name, heartbeats.FAILED, error=describe(error), was_locked_out=is_lock)
    seconds = round(time.monotonic() - started, 3)
    if result.error:
        log.error("pass failed", name=name, error=result.error, seconds=seconds)
    elif result.amount:
        log.info("pass did work", name=name, amount=result.amount, seconds=seconds)
    return result._replace(restored=restored)


def _run(home: Home, settings: Settings, name: str, work: Work, patience: float) -> Attempt:
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(f"{home.state}/locks/{name}", patience))
        except LockBusyError:
            return Attempt(name, BUSY)
        store = stack.enter_context(Store(home))
        require_original(store.connection, home)
        heartbeats.declare_schedule(store, schedule_for(settings))
        if os.path.exists(home.paused):
            heartbeats.excuse(store, name)
            return Attempt(name, PAUSED)
        amount = run_pass(
            store, name, lambda: 0 if is_needless(store, name) else work(store, settings)
        )
        return Attempt(name, outcome_of(amount), amount)
