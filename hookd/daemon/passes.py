"""The passes: how often each runs, and what it does.

Each imports its own work, so that the daemon's process holds only what ingest needs.
"""

from collections.abc import Callable

from hookd.config.settings import Settings
from hookd.core.times import DAY, MINUTE
from hookd.store.backup import back_up, renew_mirror
from hookd.store.database import Store
from hookd.store.heartbeats import Timing

INGEST = "ingest"
SWEEP = "sweep"
MAINTAIN = "maintain"


def schedule_for(settings: Settings) -> dict[str, Timing]:
    daemon = settings.daemon
    limit = daemon.pass_limit_minutes * MINUTE
    return {
        INGEST: Timing(MINUTE, daemon.ingest_limit_minutes * MINUTE),
        SWEEP: Timing(daemon.sweep_every_minutes * MINUTE, limit),
        MAINTAIN: Timing(daemon.maintain_every_minutes * MINUTE, limit),
        "prune": Timing(DAY, limit),
    }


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


WORK: dict[str, Callable[[Store, Settings], int]] = {
    INGEST: _ingest,
    SWEEP: _sweep,
    MAINTAIN: _maintain,
    "prune": _prune,
}
