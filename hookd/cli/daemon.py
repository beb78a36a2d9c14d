"""`hookd daemon`."""

import os

import click

from hookd.cli.context import current_settings
from hookd.cli.output import Styled, print_table, say
from hookd.core.errors import HookdError
from hookd.core.home import Home


@click.group(invoke_without_command=True)
@click.option("--once", is_flag=True, help="Run each pass once, and exit 1 if any failed.")
@click.pass_context
def daemon(context: click.Context, once: bool) -> None:
    """Run the background passes in the foreground, until stopped.

    `hookd install` sets this up as a service. There is one daemon for each user, and --once works
    beside it.

    Example: hookd daemon --once
    """
    if context.invoked_subcommand:
        return
    home = Home.from_environment()
    if once:
        _once(home)
        return

    from hookd.daemon.control import Claim, defer_stops

    defer_stops()
    claim = Claim(home)
    # Started from a project, it would keep that folder busy, and break when it is deleted.
    if os.environ.get("HOOKD_HOME"):
        os.environ["HOOKD_HOME"] = home.state
    os.chdir("/")

    from hookd.daemon.service import serve

    serve(home, claim)


def _once(home: Home) -> None:
    from hookd.daemon.attempt import BUSY
    from hookd.daemon.logs import start_logging
    from hookd.daemon.once import run_once

    settings = current_settings()
    start_logging(home)
    results = run_once(home, settings)
    for result in results:
        if result.restored:
            say(Styled(result.restored, "yellow"))
    rows = []
    for result in results:
        outcome = result.outcome.replace("_", " ")
        detail = "another process is still running it" if result.outcome == BUSY else result.error
        if result.amount:
            outcome += f" ({result.amount:,})"
        rows.append((result.name, Styled(f"{outcome}: {detail}", "red") if detail else outcome))
    print_table(("Pass", "Outcome"), rows)
    if failed := [each for each in results if each.error or each.outcome == BUSY]:
        names = ", ".join(each.name for each in failed)
        raise HookdError(f"Not every pass succeeded: {names}.", failed[0].error)


@daemon.command()
def stop() -> None:
    """Stop the running daemon, and wait until it has.

    A service or the start hook may start it again. `hookd pause` switches hookd off.

    Example: hookd daemon stop
    """
    from hookd.daemon.control import stop_daemon

    say("Stopped the daemon." if stop_daemon(Home.from_environment()) else "No daemon was running.")
