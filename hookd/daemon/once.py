"""`hookd daemon --once`: each pass in turn, in this process."""

from hookd.config.settings import Settings
from hookd.core.files import names_in
from hookd.core.home import Home
from hookd.daemon.attempt import Attempt, attempt
from hookd.daemon.control import mark_stopped
from hookd.daemon.passes import INGEST, WORK, schedule_for
from hookd.health.assessment import assess_home
from hookd.store.database import Store

_PATIENCE = 120


def run_once(home: Home, settings: Settings) -> list[Attempt]:
    """Beside a running daemon, it waits for its turn at each pass."""
    work = WORK | {INGEST: _drain}

    def run_all() -> list[Attempt]:
        names = schedule_for(settings)
        return [attempt(home, settings, name, work[name], _PATIENCE) for name in names]

    results = run_all()
    if restored := next((result.restored for result in results[1:] if result.restored), ""):
        # What the passes before the restore did went into the damaged file.
        first, *others = run_all()
        results = [first._replace(restored=restored), *others]
    # The passes have run, so an earlier daemon's death is no longer the news.
    mark_stopped(home, settings.health)
    if problems := assess_home(home, settings).problems:
        mark_stopped(home, settings.health, problems[0])
    return results


def _drain(store: Store, settings: Settings) -> int:
    """Only the events that wait now, since a stream of them need never end."""
    waiting = set(names_in(store.home.waiting_events))
    total = amount = WORK[INGEST](store, settings)
    while amount and not waiting.isdisjoint(names_in(store.home.waiting_events)):
        amount = WORK[INGEST](store, settings)
        total += amount
    return total
