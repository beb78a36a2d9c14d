"""`hookd health`."""

import sys
import time

import click

from hookd.cli.context import json_option
from hookd.cli.output import Piece, Styled, about_file, plural, print_json, print_table, say, warn
from hookd.core.home import Home
from hookd.core.times import iso, span
from hookd.health.assessment import Health, PassHealth, examine

_COLOURS = {"ok": "green", "running": "green", "pending": "dim", "retrying": "yellow"}


@click.command()
@click.option(
    "--alert", is_flag=True, help="Also send one alert for an outage, and one when it ends."
)
@json_option
def health(alert: bool, as_json: bool) -> None:
    """Say whether the background work is getting done. Exit 0 if it is, and 1 if not.

    It needs no daemon. Alerts go where the [health] table of the configuration says.

    Example: hookd health --alert
    """
    home = Home.from_environment()
    found, settings = examine(home)
    if as_json:
        print_json(_document(found))
    else:
        _show(found, home)
    if alert:
        from hookd.health.alerts import send_alerts

        for channel, error in send_alerts(home, found, settings.health):
            if error:
                warn(f"hookd: Sending by {channel} failed, and will be tried next time: {error}.")
            elif not as_json:
                say(Styled(f"Sent by {channel}.", "dim"))
    sys.exit(0 if found.healthy else 1)


def _document(found: Health) -> dict[str, object]:
    passes = [
        each._asdict()
        | {
            "last_started": each.last_started and iso(each.last_started),
            "last_finished": each.last_finished and iso(each.last_finished),
        }
        for each in found.passes
    ]
    set_aside = [{"transcript": path, "reason": reason} for path, reason in found.set_aside]
    return {"healthy": found.healthy, **found._asdict(), "passes": passes, "set_aside": set_aside}


def _show(found: Health, home: Home) -> None:
    verdict = Styled("Healthy.", "green") if found.healthy else Styled("Unhealthy.", "red")
    waiting = plural(found.waiting_events, "event")
    say(verdict, f" Daemon: {found.daemon.replace('_', ' ')}. Waiting: {waiting}.")
    if found.paused:
        say("hookd is paused, so no work is expected. `hookd resume` switches it on.")
    for problem in found.problems:
        say(Styled("  ! ", "red"), problem)
    for warning in found.warnings:
        say(Styled("  - ", "yellow"), warning)
    for path, reason in found.set_aside:
        say(Styled(f"      {about_file(path, reason)}", "dim"))
    if found.passes:
        say()
        print_table(("Pass", "State", "Every", "Last run", "Outcome"), map(_row, found.passes))
    if found.problems:
        say()
        say(_next_step(found, home))


def _row(each: PassHealth) -> tuple[Piece, ...]:
    outcome = (each.last_outcome or "").replace("_", " ")
    if each.consecutive_failures:
        outcome += f" ({plural(each.consecutive_failures, 'failure')} in a row): {each.error}"
    return (
        each.name,
        Styled(each.state.replace("_", " "), _COLOURS.get(each.state, "red")),
        "on request" if each.every is None else _period(each.every),
        f"{span(time.time() - each.last_started)} ago" if each.last_started else "",
        outcome,
    )


def _period(seconds: float) -> str:
    return span(seconds) if seconds else ""


def _next_step(found: Health, home: Home) -> str:
    if found.daemon == "hung":
        return "`hookd daemon stop` ends it, and `hookd install` starts a new one."
    if found.daemon == "running":
        return f"`hookd doctor` checks the whole chain. The log is {home.log}."
    return "`hookd install` sets the daemon up to run by itself, and `hookd daemon` runs it here."
