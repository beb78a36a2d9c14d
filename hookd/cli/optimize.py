"""`hookd skills optimize`."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import click

from hookd.cli.context import current_settings, json_option
from hookd.cli.gates import (
    Command,
    announce,
    end_progress,
    limit_options,
    measuring,
    rig_options,
    spent,
)
from hookd.cli.output import plural, print_json, say, warn
from hookd.cli.proposal_view import settled_store
from hookd.core.errors import HookdError

_COUNTS = ("steps_tried", "steps_kept", "edits_proposed", "edits_valid")


def _count(name: str, default: int, most: int, meaning: str) -> Callable[[Command], Command]:
    kind = click.IntRange(1, most)
    return click.option(name, type=kind, default=default, show_default=True, help=meaning)


@click.command()
@click.argument("skill")
@click.option(
    "--teacher", metavar="AGENT", help="Writes the edits: claude, codex, gemini or any command."
)
@click.option("--teacher-model", metavar="MODEL", help="The teacher's model.")
@rig_options
@_count("--epochs", 4, 50, "Passes over the training cases.")
@_count("--batch-size", 8, 100, "Runs that the teacher sees in a step.")
@_count("--edits", 4, 20, "Edits in the first step. It falls to half.")
@_count("--characters", 1200, 10_000, "Text changed in the first step. It falls to half.")
@click.option("--seed", type=int, default=0, help="For the order of the training cases.")
@limit_options
@json_option
def optimize(skill: str, as_json: bool, **options: Any) -> None:
    """Train a skill's text on your cases, and propose it if the sealed ones confirm a gain.

    The runner is the student, which runs the cases. The skill itself is not written. A run that
    was cut short resumes when it is started again.

    Example: hookd skills optimize review --teacher claude --runner claude --model haiku
    """
    from hookd.evals.edits import Budget
    from hookd.evals.optimiser import Optimisation
    from hookd.evals.rig import set_up
    from hookd.evals.training import Schedule
    from hookd.harnesses.headless import ask
    from hookd.skills.inventory import find_skill
    from hookd.skills.static_gates import run_static_gates

    store, settings = settled_store(), current_settings()
    rig = set_up(store, settings.evals, find_skill(skill).folder, options)
    chosen = rig.settings
    for name in ("teacher", "runner"):
        if not getattr(chosen, name):
            raise HookdError(f"No {name} is chosen.", f"Give --{name}, or set evals.{name}.")
    teacher = partial(
        ask, chosen.teacher, timeout=chosen.timeout_seconds, model=chosen.teacher_model
    )
    budget = Budget(options["edits"], options["characters"])
    schedule = Schedule(options["epochs"], options["batch_size"], budget, options["seed"])
    with measuring(rig) as bench:
        run = Optimisation(rig, bench, teacher, schedule, _tell)
        plan = (
            f"{'Resuming. ' if run.progress.steps_done else ''}Up to"
            f" {plural(run.most_runs(), 'run')} of the student and"
            f" {plural(run.most_questions(), 'question')} to the teacher."
        )
        announce(rig, plan, ask=not as_json and not options["yes"])
        try:
            outcome = run.run()
        finally:
            _tell(spent(bench.spending))
    if proposal := outcome.proposal:
        run_static_gates(store, settings, proposal)
    if as_json:
        print_json(
            {
                "outcome": outcome.name,
                "summary": outcome.summary,
                "proposal": proposal
                and {"id": proposal.id, "revision": proposal.revision, "status": proposal.status},
                "held_out": outcome.held_out,
                **{name: getattr(run.progress, name) for name in _COUNTS},
                **asdict(bench.spending),
            }
        )
    elif proposal:
        say(f"Proposed {proposal.id}. {outcome.summary}")
        say(f"Next: hookd proposals show {proposal.id}")
    else:
        say(f"Nothing is proposed. {outcome.summary}")
    if outcome.name == "stopped":
        raise SystemExit(1)


def _tell(line: str) -> None:
    end_progress()
    warn(line)
