"""Bare `hookd`: one screen of status, and the next useful step."""

from hookd import __version__
from hookd.cli.context import is_excluded_here, open_store, project_here
from hookd.cli.norms import print_norms
from hookd.cli.output import Piece, Styled, plural, print_table, say
from hookd.core.home import Home
from hookd.core.times import DAY
from hookd.health.assessment import Health, examine
from hookd.install.status import wired_harnesses
from hookd.store.norms import norms_for, waiting

_NORMS_SHOWN = 5


def show_status() -> None:
    health, _ = examine(Home.from_environment())
    harnesses = wired_harnesses()
    store = open_store()
    project = project_here(store)
    is_excluded = is_excluded_here(store, project)
    norms = [] if is_excluded else norms_for(store, project)
    live, candidates = [norm for norm in norms if norm.live], waiting(norms)
    sessions, corrections = store.rows(
        "SELECT count(*), total(corrections) FROM sessions WHERE ended_at > ?",
        store.now() - 7 * DAY,
    )[0]
    proposals = store.value("SELECT count(*) FROM proposals WHERE state IN ('pending', 'approved')")
    counts = f"{len(live):,} live here, {plural(len(candidates), 'candidate')}"
    say(Styled(f"hookd {__version__}", "bold"))
    print_table(
        [],
        [
            ["Hooks", ", ".join(harnesses) or "not installed"],
            ["Health", _health(health)],
            ["Project", project],
            ["Norms", "none: this project is excluded" if is_excluded else counts],
            ["7 days", f"{plural(sessions, 'session')}, {plural(int(corrections), 'correction')}"],
        ],
    )
    if live:
        say()
        print_norms(store, live[:_NORMS_SHOWN])
    is_new = health.daemon == "never_started" and not health.waiting_events
    steps = {
        "`hookd resume` switches hookd on again.": health.paused,
        "`hookd projects include` switches hookd on here again.": is_excluded,
        "`hookd install` connects hookd to your agent.": not harnesses,
        "`hookd doctor` finds what is wrong.": not (health.healthy or is_new),
        "`hookd scan` reads your history.": not store.value("SELECT 1 FROM sessions LIMIT 1"),
        "`hookd norms review` goes through the candidates.": candidates,
        "`hookd proposals` lists the skill changes that wait for you.": proposals,
        "work as usual. `hookd report` shows whether you repeat yourself less.": True,
    }
    say(Styled("\nNext: ", "bold"), next(step for step, is_due in steps.items() if is_due))


def _health(health: Health) -> Piece:
    if health.paused:
        return Styled("paused", "yellow")
    if health.daemon == "never_started":
        return "the daemon has not been started"
    return Styled("healthy", "green") if health.healthy else Styled(health.problems[0], "red")
