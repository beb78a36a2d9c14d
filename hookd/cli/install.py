"""`hookd install` and `hookd uninstall`."""

import difflib
import os
from functools import partial

import click

from hookd.cli.context import current_settings, open_store
from hookd.cli.output import Styled, print_table, say, warn
from hookd.core.errors import HookdError
from hookd.core.home import Home
from hookd.core.liveness import Pulse, expect_daemon
from hookd.core.times import MINUTE
from hookd.daemon.control import stop_daemon
from hookd.harnesses.locations import HARNESSES
from hookd.install.changes import Change
from hookd.install.enforcement import enforced_tools
from hookd.install.installer import Installer
from hookd.install.record import editing
from hookd.install.services import available_manager
from hookd.install.status import found_harnesses
from hookd.safety.redaction import redact

_harness_option = partial(
    click.option, "--harness", "harnesses", type=click.Choice(HARNESSES), multiple=True
)
_dry_run_option = click.option(
    "--dry-run", is_flag=True, help="Show what would change, and change nothing."
)


@click.command()
@_harness_option(help="Only this one; may be repeated.  [default: all that are found]")
@click.option("--no-service", is_flag=True, help="Wire the hooks, and leave the daemon to you.")
@_dry_run_option
def install(harnesses: tuple[str, ...], no_service: bool, dry_run: bool) -> None:
    """Wire hookd into Claude Code, Codex and Gemini CLI, and start its daemon.

    Only hookd's own entries in their settings change. Run it again after moving hookd or adding a
    harness.

    Example: hookd install --dry-run
    """
    home = Home.from_environment()
    names = list(dict.fromkeys(harnesses)) or found_harnesses()
    if not names:
        raise HookdError(
            "Found none of Claude Code, Codex and Gemini CLI.",
            "Install one first, or name it: hookd install --harness claude",
        )
    settings = current_settings()  # A mistake here would keep the daemon from starting.
    tools = enforced_tools(open_store()) if os.path.exists(home.database) else set()
    manager = None if no_service else available_manager()
    with editing(home, dry_run=dry_run) as record:
        installer = Installer(record, partial(stop_daemon, home), dry_run=dry_run)
        # A service stands even where this shell cannot reach its manager, as after `su`.
        installer.let_start_hook_launch(not (no_service or manager or record.service))
        installer.wire(names, tools)
        if manager and record.places:
            installer.start_service(manager)
        elif record.launcher and record.places:
            installer.steps.append(("Daemon", "started by the next session: no service manager"))
        elif no_service and not record.service:
            installer.left_to_do.append("Keep `hookd daemon` running: nothing else starts it.")
    if record.places and not (dry_run or record.launcher or Pulse(home).state):
        expect_daemon(home, settings.health.grace_minutes * MINUTE)
    _report(installer, dry_run)
    say("\nSessions that start from now on use hookd.")
    say(
        Styled("Next: ", "bold"), "`hookd scan` reads your history; `hookd doctor` checks all this."
    )


@click.command()
@_harness_option(help="Only this one; may be repeated.  [default: all]")
@_dry_run_option
def uninstall(harnesses: tuple[str, ...], dry_run: bool) -> None:
    """Undo `hookd install`. Your norms and configuration stay.

    Example: hookd uninstall
    """
    home = Home.from_environment()
    with editing(home, dry_run=dry_run) as record:
        installer = Installer(record, partial(stop_daemon, home), dry_run=dry_run)
        installer.unwire(harnesses or HARNESSES)
        if not harnesses or (installer.changes and not record.places):
            installer.remove_service()
    if not installer.steps and not installer.failures:
        say("hookd was not installed there." if harnesses else "hookd was not installed.")
    _report(installer, dry_run)
    if not record.places and os.path.exists(home.database):
        say(f"\nYour norms stay in {home.state}. Delete that folder to erase them.")


def _report(installer: Installer, dry_run: bool) -> None:
    """Exits after a failure or a dry run."""
    if dry_run:
        for change in installer.changes:
            _show(change)
        say(Styled("This was a dry run: nothing has changed. The result would be:", "bold"))
    if installer.steps:
        print_table([], installer.steps)
    if installer.left_to_do:
        say(Styled("\nLeft for you to do:", "yellow"))
        for task in installer.left_to_do:
            say(f"- {task}")
    for failure in installer.failures:
        warn(f"hookd: {failure}\n{failure.remedy}")
    if installer.failures or dry_run:
        raise SystemExit(1 if installer.failures else 0)


def _show(change: Change) -> None:
    before, after = (
        (content or b"").decode(errors="replace").splitlines()
        for content in (change.before, change.after)
    )
    deed = "Delete" if change.after is None else "Create" if change.before is None else "Edit"
    say(Styled(f"{deed} {change.path}", "bold"))
    for line in list(difflib.unified_diff(before, after, n=0, lineterm=""))[2:]:
        # Settings often hold keys, and a changed line may be shared with one.
        say(Styled(redact(line), {"+": "green", "-": "red"}.get(line[0], "dim")))
    say()
