"""`hookd config` and `completion`, and the help page of `emit`."""

import os

import click

from hookd.cli.context import current_settings, json_option
from hookd.cli.output import print_json, say
from hookd.core.errors import HookdError
from hookd.core.files import write_atomically
from hookd.core.home import Home


@click.command()
@click.option("--harness", metavar="NAME", help="claude, codex, gemini, or a name of your own.")
@click.option("--start-daemon", is_flag=True, help="Launch the daemon if none is running.")
def emit(harness: str, start_daemon: bool) -> None:
    """Take a hook event on stdin, and print the answer. It always exits 0.

    Example: hookd emit --harness claude < payload.json
    """
    # Reached only as `hookd -- emit`: the entry point dispatches the usual form itself.
    from hookd.hook.emit import emit as handle

    handle([f"--harness={harness or ''}", *["--start-daemon"] * start_daemon])


@click.command()
@click.option("--init", is_flag=True, help="Write the commented default file, to edit.")
@json_option
def config(init: bool, as_json: bool) -> None:
    """Check the configuration file, and print the settings in force.

    Example: hookd config --init
    """
    import json
    from dataclasses import asdict

    from hookd.core.shipped import shipped

    path = Home.from_environment().config
    if init:
        if os.path.exists(path):
            raise HookdError(f"{path} exists already.", "Edit it, or move it away first.")
        write_atomically(path, (shipped("config") / "default.toml").read_bytes())
        say(f"Wrote {path}.")
        return

    from hookd.safety.redaction import redact

    # A webhook's or a ping's address is its password.
    tables = {
        name: {key: "(set)" if "url" in key and value else value for key, value in table.items()}
        for name, table in asdict(current_settings()).items()
    }
    if as_json:
        print_json(tables)
        return
    say(f"# {path}{'' if os.path.exists(path) else ' does not exist, so these are the defaults'}")
    for name, table in tables.items():
        say(f"\n[{name}]")
        for key, value in table.items():
            say(f"# {key} is not set" if value is None else redact(f"{key} = {json.dumps(value)}"))


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print the script that completes commands and ids in a shell.

    Example: eval "$(hookd completion bash)"
    """
    from click.shell_completion import shell_complete

    shell_complete(context.find_root().command, {}, "hookd", "_HOOKD_COMPLETE", f"{shell}_source")
