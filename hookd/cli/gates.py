"""The options and the running of the behavioural gates, for the commands that measure a skill."""

import itertools
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

import click

from hookd.cli.output import plural, warn
from hookd.store.database import Store

if TYPE_CHECKING:
    from hookd.config.settings import Settings
    from hookd.evals.bench import Bench, Spending
    from hookd.evals.rig import Rig
    from hookd.skills.proposals import Proposal

Command = TypeVar("Command", bound=Callable[..., Any])

_POSITIVE = click.FloatRange(0, min_open=True)
_RUNS_BETWEEN_LINES = 50
_CLEAR_LINE = "\r\x1b[K"


def _options(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


cases_option = click.option(
    "--cases",
    multiple=True,
    type=click.Path(exists=True, dir_okay=False),
    help="A cases file; may be repeated. Default: the registered ones, or evals/ in the skill.",
)
judge_option = click.option("--judge", metavar="AGENT", help="An agent that grades `judge` checks.")
rig_options = _options(
    cases_option,
    click.option("--runner", metavar="CMD", help="claude, codex, gemini or any command."),
    click.option("--model", help="The runner's model."),
    judge_option,
    click.option("--judge-model", metavar="MODEL", help="The judge's model."),
    click.option(
        "--metric",
        type=click.Choice(["pass", "checks"]),
        help="Score a run by passing all of its checks (the default), or by their share.",
    ),
    click.option(
        "--workspace",
        type=click.Path(exists=True, file_okay=False),
        help="A folder that each run gets a copy of. Default: an empty one.",
    ),
    click.option("--pass-env", multiple=True, metavar="NAME", help="A variable that runs inherit."),
)
limit_options = _options(
    click.option("--repeats", type=click.IntRange(1, 20), help="Runs of each case and version."),
    click.option("--jobs", type=click.IntRange(1, 64), help="Runs at a time."),
    click.option(
        "--timeout", "timeout_seconds", type=_POSITIVE, metavar="SECONDS", help="For one run."
    ),
    click.option("--max-runs", type=click.IntRange(1), metavar="N", help="Stop after N runs."),
    click.option("--max-minutes", type=_POSITIVE, metavar="N", help="Stop after N minutes."),
    click.option("--max-cost", type=_POSITIVE, metavar="USD", help="Stop at this reported cost."),
    click.option("--yes", "-y", is_flag=True, help="At a terminal, start without asking."),
)
gate_options = _options(
    rig_options,
    click.option("--scenario", multiple=True, metavar="ID", help="A case to run RED and GREEN on."),
    limit_options,
)


def run_behavioural_gates(
    store: Store, settings: "Settings", proposal: "Proposal", as_json: bool, **options: Any
) -> None:
    """Record the five verdicts. Progress goes to stderr, and the caller prints the result."""
    from hookd.evals.gates import Checking
    from hookd.evals.rig import set_up

    rig = set_up(store, settings.evals, proposal.folder, options)
    checking = Checking(rig, proposal, options.get("scenario", ()))
    with measuring(rig) as bench:
        if planned := checking.planned_runs(bench):
            plan = f"Up to {plural(planned, 'run')}, and a few more to confirm any failure."
            announce(rig, plan, ask=not as_json and not options.get("yes"))
        for _ in checking.run(bench):
            end_progress()
    if bench.spending.runs:
        warn(spent(bench.spending))


@contextmanager
def measuring(rig: "Rig") -> Iterator["Bench"]:
    reasons: dict[str, int] = {}
    for _, reason in rig.suite.left_out:
        reasons[reason] = reasons.get(reason, 0) + 1
    for reason, count in reasons.items():
        warn(f"Left out {plural(count, 'case')}: {reason}.")
    # Being told to end should clear the scratch folders away, as Ctrl-C does.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with rig.bench() as bench:
            bench.on_run = partial(_show_progress, itertools.count(1))
            yield bench
    finally:
        signal.signal(signal.SIGTERM, before)
        end_progress()


def announce(rig: "Rig", plan: str, *, ask: bool) -> None:
    limits = rig.settings
    warn(
        f"{plan} It stops at {plural(limits.max_runs, 'run')}, {limits.max_minutes:g} minutes"
        f" or ${limits.max_cost:g} of reported cost, and can resume."
    )
    if ask and sys.stdin.isatty() and sys.stderr.isatty():
        click.confirm("Start?", default=True, abort=True, err=True)


def spent(spending: "Spending") -> str:
    if spending.cost is None:
        return f"{plural(spending.runs, 'run')}. No cost was reported."
    rest = f", and {plural(spending.unpriced, 'call')} of unknown cost" if spending.unpriced else ""
    return f"{plural(spending.runs, 'run')}, ${spending.cost:.2f}{rest}."


def _show_progress(finished: Iterator[int], spending: "Spending") -> None:
    runs = next(finished)
    line = f"{plural(runs, 'run')} done" + (f", ${spending.cost:.2f}" if spending.cost else "")
    if sys.stderr.isatty():
        click.echo(_CLEAR_LINE + line, nl=False, err=True)
    elif not runs % _RUNS_BETWEEN_LINES:
        warn(line)


def end_progress() -> None:
    if sys.stderr.isatty():
        click.echo(_CLEAR_LINE, nl=False, err=True)
