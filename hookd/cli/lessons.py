"""`hookd lesson` and `hookd reflect`: an agent words what a rough session taught."""

import os
import shutil

import click

from hookd.cli.context import (
    complete_ids,
    current_project,
    current_settings,
    json_option,
    open_store,
    publish,
)
from hookd.cli.norm_decisions import check_option, trigger_option
from hookd.cli.output import plural, print_json, print_table, say, warn
from hookd.core.errors import HookdError
from hookd.harnesses.locations import HARNESSES
from hookd.pipeline.lessons import add_lesson, human_signals
from hookd.store.database import Store
from hookd.store.decisions import clean_check

_SESSION_VARIABLES = ("CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID", "GEMINI_SESSION_ID")


@click.command()
@click.option(
    "--session",
    "session_id",
    shell_complete=complete_ids("sessions"),
    help="[default: this session, or the project's latest with high friction]",
)
@click.option("--line", type=int, help="The line of the person's signal that it rests on.")
@click.option("--action", help="One instruction that makes sense alone.")
@trigger_option
@check_option
def lesson(
    session_id: str | None, line: int | None, action: str | None, trigger: str, check: str | None
) -> None:
    """Record a session's lesson, as a candidate for the person. Meant for agents.

    With no action, list the signals that a lesson may cite.

    Example: hookd lesson --session 5af7 --line 42 --action "Read a file before editing it"
    """
    store, settings = open_store(), current_settings()
    session = store.resolve("sessions", session_id, "session") if session_id else _default(store)
    if action is None:
        signals = human_signals(store, session)
        say(f"Session {session} has {plural(len(signals), 'signal')} to cite.")
        print_table([], ([str(act.line), act.kind, act.text] for act in signals))
        return
    if line is None:
        raise HookdError(
            "A lesson must cite something that the person did, with --line.",
            f"`hookd lesson --session {session}` lists the lines.",
        )
    parsed = clean_check(check) if check else None
    add_lesson(store, session, line, action, trigger=trigger, check=parsed)
    publish(store, settings)
    say("Recorded as a low candidate. The person decides on it, in `hookd norms review`.")


def _default(store: Store) -> str:
    own = next(filter(None, map(os.environ.get, _SESSION_VARIABLES)), "")
    session: str | None = store.value(
        "SELECT id FROM sessions WHERE project = ? AND high_friction"
        " ORDER BY id = ? DESC, ended_at DESC LIMIT 1",
        *(current_project(), own),
    )
    if session is None:
        raise HookdError("No session here had high friction.", "Name one with --session.")
    return session


@click.command()
@click.option(
    "--agent",
    "--runner",
    help="claude, codex, gemini, or a command that answers its stdin.  [default: the first found]",
)
@click.option("--model", default="", help="The harness's model.")
@click.option("--all", "everything", is_flag=True, help="The sessions of every project.")
@click.option(
    "--limit", type=click.IntRange(1, 1000), default=10, show_default=True, help="Most calls."
)
@click.option(
    "--max-cost",
    type=click.FloatRange(0, min_open=True),
    default=1.0,
    show_default=True,
    help="Stop at this many US dollars, where the agent reports its cost.",
)
@click.option(
    "--timeout", type=click.IntRange(1), default=120, show_default=True, help="Seconds a call."
)
@click.option("--dry-run", is_flag=True, help="Print what would be sent, and send nothing.")
@json_option
def reflect(
    agent: str | None,
    model: str,
    everything: bool,
    limit: int,
    max_cost: float,
    timeout: int,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Ask an isolated agent for the lessons of past high-friction sessions.

    It is sent redacted excerpts. Mostly it abstains; what it finds starts low.

    Example: hookd reflect --agent claude --limit 5
    """
    from hookd.pipeline import reflection

    store, settings = open_store(), current_settings()
    sessions = reflection.due(store, None if everything else current_project(), limit)
    if dry_run:
        say("\n\n".join(reflection.prompt_for(store, session) for session in sessions))
        return
    agent = agent or next(filter(shutil.which, HARNESSES), None)
    if sessions and not agent:
        raise HookdError("Found no claude, codex or gemini on PATH.", "Name one with --agent.")
    warn(f"Asking about {plural(len(sessions), 'session')}.")
    budget = reflection.Budget(agent or "", model, timeout, max_cost)
    outcomes: list[reflection.Outcome] = []
    try:
        reflection.reflect(store, sessions, budget, outcomes.append)
    finally:
        publish(store, settings)
        if as_json:
            print_json([outcome._asdict() for outcome in outcomes])
        else:
            print_table([], ([each.session, each.outcome, each.detail] for each in outcomes))
    if len(outcomes) < len(sessions):
        warn(f"Stopped at the cost limit of ${max_cost:.2f}.")
