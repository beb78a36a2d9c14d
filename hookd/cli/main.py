"""The command line: which module has which command, and the one place where errors end."""

import gc
import importlib
import io
import os
import sqlite3
import sys
from typing import Any

import click

from hookd import __version__
from hookd.cli.output import warn
from hookd.core.errors import HookdError

EXIT_EXPECTED = 1
EXIT_BUG = 3


class LazyGroup(click.Group):
    """Imports a command's module only when it is called, so that no command pays for another."""

    def __init__(self, *args: Any, lazy: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self._lazy]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._lazy:
            return super().get_command(ctx, cmd_name)
        module, _, name = self._lazy[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(f"hookd.cli.{module}"), name)
        _summarise(command)
        return command


def _summarise(command: click.Command) -> None:
    """Click wraps a summary that it is given, but cuts one that it takes from the help itself."""
    command.short_help = command.get_short_help_str(sys.maxsize)
    if isinstance(command, click.Group):
        for child in command.commands.values():
            _summarise(child)


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    lazy={
        "demo": "demo:demo",
        "install": "install:install",
        "scan": "scan:scan",
        "norms": "norms:norms",
        "sessions": "sessions:sessions",
        "score": "sessions:score",
        "lesson": "lessons:lesson",
        "reflect": "lessons:reflect",
        "report": "report:report",
        "skills": "skills:skills",
        "proposals": "proposals:proposals",
        "audit": "audit:audit",
        "team": "team:team",
        "projects": "privacy:projects",
        "pause": "privacy:pause",
        "resume": "privacy:resume",
        "health": "health:health",
        "doctor": "doctor:doctor",
        "daemon": "daemon:daemon",
        "emit": "reference:emit",
        "config": "reference:config",
        "completion": "reference:completion",
        "uninstall": "install:uninstall",
    },
)
@click.version_option(__version__, prog_name="hookd")
@click.pass_context
def cli(context: click.Context) -> None:
    """Remember how you corrected your coding agent, and tell its next session.

    With no command, show the status and the next useful step.

    Example: hookd install && hookd scan
    """
    if context.invoked_subcommand is None:
        from hookd.cli.status import show_status

        show_status()


def run() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    try:
        cli(prog_name="hookd")
    except HookdError as error:
        _fail(str(error), error.remedy, EXIT_EXPECTED)
    except OSError as error:
        _fail(*_explained(error), EXIT_EXPECTED)
    except UnicodeEncodeError:
        _fail("An argument is not valid UTF-8 text.", "", EXIT_EXPECTED)
    except Exception as error:
        if type(error) in (sqlite3.DatabaseError, sqlite3.OperationalError):
            _fail(f"The database cannot be used: {error}.", "Run `hookd doctor`.", EXIT_EXPECTED)
        _report_bug(error)
    finally:
        gc.freeze()  # The last collection would only delay the exit.


def _explained(error: OSError) -> tuple[str, str]:
    try:
        os.getcwd()
    except FileNotFoundError:
        return "The current folder has been deleted or replaced.", "Enter it again with `cd`."
    return f"{error.filename or 'System error'}: {error.strerror or error}", ""


def _report_bug(error: Exception) -> None:
    import traceback

    from hookd.safety.redaction import redact

    warn(redact("".join(traceback.format_exception(error))))
    versions = f"hookd {__version__}, Python {sys.version.split()[0]}, {os.uname().sysname}"
    _fail(f"This is a bug in hookd ({versions}).", "Please report the text above.", EXIT_BUG)


def _fail(message: str, remedy: str, status: int) -> None:
    warn(f"hookd: {message}\n{remedy}".rstrip())
    sys.exit(status)
