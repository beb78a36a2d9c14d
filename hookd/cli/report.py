"""`hookd report`: one HTML page."""

import os

import click

from hookd.cli.context import current_settings, open_store, project_here
from hookd.cli.output import say
from hookd.core.errors import HookdError
from hookd.core.files import write_atomically


@click.command()
@click.option(
    "--output",
    "--out",
    "-o",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="The file to write, or - for stdout.  [default: report.html in hookd's state folder]",
)
@click.option("--here", is_flag=True, help="This project alone.")
@click.option("--open", "open_it", is_flag=True, help="Open it in the browser.")
def report(output: str | None, here: bool, open_it: bool) -> None:
    """Write one self-contained page: friction, repeats, norms, proposals and passes.

    Example: hookd report --open
    """
    from hookd.report.page import render

    store, threshold = open_store(), current_settings().friction.threshold
    page = render(store, project_here(store) if here else None, threshold)
    if output == "-":
        click.echo(page)
        return
    path = os.path.realpath(output or store.home.report)
    if os.path.exists(path) and not os.path.isfile(path):
        raise HookdError(f"{output} is not a regular file.", "Use `--output -` for stdout.")
    write_atomically(path, page.encode())
    say(path)
    if open_it:
        click.launch(path)
