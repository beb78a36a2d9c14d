"""`hookd doctor`."""

import os
import stat
from collections.abc import Iterator

import click

from hookd.cli.context import json_option, publish
from hookd.cli.output import Styled, plural, print_json, print_table, say
from hookd.config.settings import Settings, load_settings
from hookd.core.errors import HookdError
from hookd.core.home import Home
from hookd.health.assessment import examine
from hookd.health.heartbeat import ENVIRONMENT_ERRORS, describe
from hookd.hook.switches import is_disabled
from hookd.install.diagnosis import Finding, check_harnesses, check_service
from hookd.install.enforcement import enforced_tools
from hookd.install.record import Record
from hookd.store.database import Store
from hookd.store.recovery import recover

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the whole chain, from each harness's settings to the daemon. Exit 1 if it is broken.

    It sends a test event through the wired command, and restores a damaged database.

    Example: hookd doctor
    """
    findings = list(_examine(Home.from_environment()))
    failures = sum(finding.state == "failed" for finding in findings)
    if as_json:
        print_json({"ok": not failures, "checks": [finding._asdict() for finding in findings]})
    else:
        rows = ((Styled(f.state, _COLOURS[f.state]), f.name, f.detail) for f in findings)
        print_table([], rows)
        say(f"\n{plural(failures, 'check')} failed." if failures else "\nNo check failed.")
    raise SystemExit(1 if failures else 0)


def _examine(home: Home) -> Iterator[Finding]:
    settings, tools = Settings(), set()
    try:
        settings = load_settings(home)
        in_force = home.config if os.path.exists(home.config) else "the defaults"
        yield Finding("Configuration", "ok", in_force)
    except (HookdError, OSError) as error:
        yield Finding("Configuration", "failed", describe(error))
    try:
        recovery = recover(home)
        with Store(home) as store:
            publish(store, settings)
            tools = enforced_tools(store)
        yield Finding("Database", "warning" if recovery else "ok", str(recovery or home.database))
    except ENVIRONMENT_ERRORS as error:
        yield Finding("Database", "failed", describe(error))
    if os.path.isdir(home.state) and stat.S_IMODE(os.stat(home.state).st_mode) & 0o077:
        yield Finding("Privacy", "warning", f"Others can look into {home.state}: chmod it to 700.")
    if os.path.exists(home.paused):
        yield Finding(
            "Switch", "warning", "hookd is paused, so no test event is sent: hookd resume"
        )
    if is_disabled():
        yield Finding("Switch", "warning", "HOOKD_DISABLE is set: sessions from here go unseen.")
    record = Record.load(home)
    yield from check_harnesses(home, record, tools)
    yield check_service(record)
    yield from _check_daemon(home, record)


def _check_daemon(home: Home, record: Record) -> Iterator[Finding]:
    health, _ = examine(home)
    if health.daemon in ("never_started", "stopped") and record.launcher:
        yield Finding("Daemon", "warning", "Not running. The next session starts it.")
    elif health.problems:
        yield from (Finding("Daemon", "failed", problem) for problem in health.problems)
    elif health.daemon == "running":
        yield Finding("Daemon", "ok", "running and healthy")
    else:
        yield Finding("Daemon", "warning", "Not running. `hookd daemon` runs it.")
    yield from (Finding("Health", "warning", warning) for warning in health.warnings)
