"""Writes docs/commands.md from the CLI: python -m tests.cli.manual > docs/commands.md"""

import click

from hookd.cli.main import cli

INTRODUCTION = """\
# Commands

`hookd COMMAND --help` explains each option and ends with an example. Any id can be cut to a unique
prefix. `--json` prints one JSON document, and a listing is an array. Colour is used only at a
terminal, and never under `NO_COLOR`.

| Exit status | Means |
|---|---|
| 0 | Done. `hookd emit` always exits 0 |
| 1 | An error that names its cause, or an unhealthy `health` or `doctor` |
| 2 | Wrong usage |
| 3 | A bug in hookd |

| Command | Does | Options |
|---|---|---|
"""


def commands(command=cli, name="hookd", parent=None):
    context = click.Context(command, info_name=name, parent=parent)
    yield context
    if isinstance(command, click.Group):
        for child in command.list_commands(context):
            yield from commands(command.get_command(context, child), child, context)


def row(context):
    command = context.command
    arguments = [p.make_metavar(context) for p in command.params if isinstance(p, click.Argument)]
    options = [f"`{p.opts[0]}`" for p in command.params if isinstance(p, click.Option)]
    usage = " ".join([context.command_path, *arguments]).replace("|", "\\|")
    summary = " ".join(command.help.split("\n\n")[0].split())
    return f"| `{usage}` | {summary} | {' '.join(options)} |\n"


def manual():
    return INTRODUCTION + "".join(map(row, commands()))


if __name__ == "__main__":
    print(manual(), end="")
