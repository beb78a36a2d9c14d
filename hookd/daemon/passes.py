"""The passes: how often each runs, and what it does.

Each imports its own work, so that the daemon's process holds only what ingest needs.
"""

from collections.abc import Callable

from hookd.config.settings import Settings
from hookd.core.times import DAY, HOUR, MINUTE
from hookd.store.backup import back_up, renew_mirror
from hookd.store.database import Store
from hookd.store.heartbeats import Timing

INGEST = "ingest"
SWEEP = "sweep"
MAINTAIN = "maintain"
SYNC = "sync"
PRUNE = "prune"
EVOLVE = "evolve"

# It waits for a model, many times over.
_EVOLVE_LIMIT = 6 * HOUR


def schedule_for(settings: Settings) -> dict[str, Timing]:
    daemon = settings.daemon
    limit = daemon.pass_limit_minutes * MINUTE
    schedule = {
        INGEST: Timing(MINUTE, daemon.ingest_limit_minutes * MINUTE),
        SWEEP: Timing(daemon.sweep_every_minutes * MINUTE, limit),
        MAINTAIN: Timing(daemon.maintain_every_minutes * MINUTE, limit),
        SYNC: Timing(settings.team.sync_every_minutes * MINUTE, limit),
        PRUNE: Timing(DAY, limit),
    }
    if settings.skills.evolve_every_days:
        schedule[EVOLVE] = Timing(settings.skills.evolve_every_days * DAY, _EVOLVE_LIMIT)
    return schedule


def is_needless(store: Store, name: str) -> bool:
    """Whether it is plain, without starting a process, that a pass has nothing to do."""
    return name == SYNC and store.value("SELECT 1 FROM teams") is None


def _ingest(store: Store, settings: Settings) -> int:
    from hookd.pipeline.ingest import ingest

    return ingest(store, settings)


def _sweep(store: Store, settings: Settings) -> int:
    from hookd.pipeline.scan import sweep

    return sweep(store, settings)


def _maintain(store: Store, settings: Settings) -> int:
    from hookd.pipeline.refresh import maintain
    from hookd.skills.release import recover

    amount = maintain(store, settings) + recover(store)
    # A crash or a full disk may have come between a decision and its copy.
    renew_mirror(store)
    return amount


def _prune(store: Store, settings: Settings) -> int:
    from hookd.pipeline.prune import prune

    return prune(store, settings) + back_up(store, settings.daemon.backups)


def _sync(store: Store, settings: Settings) -> int:
    from hookd.pipeline.refresh import refresh
    from hookd.team.sync import sync

    try:
        return sync(store, settings.team)
    finally:
        refresh(store, settings)


def _evolve(store: Store, settings: Settings) -> int:
    from hookd.skills.evolve import evolve_pass

    return evolve_pass(store, settings)


WORK: dict[str, Callable[[Store, Settings], int]] = {
    INGEST: _ingest,
    SWEEP: _sweep,
    MAINTAIN: _maintain,
    PRUNE: _prune,
    SYNC: _sync,
    EVOLVE: _evolve,
}
