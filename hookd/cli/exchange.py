"""`hookd norms export` and `hookd norms import`."""

import os
from typing import Any

import click

from hookd.cli.context import current_settings, json_option, open_store, project_here, publish
from hookd.cli.output import plural, print_json, print_table, say
from hookd.core.actor import require_person
from hookd.core.project import root_of
from hookd.store.norms import all_norms
from hookd.store.projects import GLOBAL

_FORMATS = {".md": "markdown", ".yaml": "instincts", ".yml": "instincts"}


@click.command()
@click.argument("path", metavar="[FILE]", required=False, type=click.Path(dir_okay=False))
@click.option(
    "--format",
    "kind",
    type=click.Choice(["json", "markdown", "instincts"]),
    help="By default .md is markdown, .yaml is instincts, and anything else is json.",
)
@click.option(
    "--scope",
    type=click.Choice(["project", "global", "here", "all"]),
    help="`here` is project and global, and the default. For markdown the default is project.",
)
@click.option("--quotes", is_flag=True, help="Include your own words that each norm rests on.")
@click.option("--force", is_flag=True, help="Replace an existing JSON or instinct file.")
def export(
    path: str | None, kind: str | None, scope: str | None, quotes: bool, force: bool
) -> None:
    """Write out the live norms. In a Markdown file, only hookd's marked section changes.

    Example: hookd norms export AGENTS.md
    """
    from hookd.team.exporting import WRITERS, exportable, update_section, write_export

    kind = kind or _FORMATS.get(os.path.splitext(path or "")[1].lower(), "json")
    if quotes and kind == "markdown":
        raise click.UsageError("An instruction file takes no quotes. Use json or instincts.")
    if scope == "all" and kind != "json":
        raise click.UsageError("Only json can keep several projects' norms apart.")
    if quotes:
        require_person("export quotes")
    store, settings = open_store(), current_settings()
    project = project_here(store)
    scope = scope or ("project" if kind == "markdown" else "here")
    norms = exportable(store, project, scope, quotes)
    text = WRITERS[kind](norms)
    if path is None or path == "-":
        say(text.rstrip("\n"))
        return
    if kind == "markdown":
        from hookd.pipeline.refresh import refresh_checkout

        for action in update_section(path, text):
            say(f"Removed from the section: {action}")
        refresh_checkout(store, settings, root_of(os.getcwd()), project)
    else:
        write_export(path, text, force)
    say(f"Wrote {plural(len(norms), 'norm')} to {path}.")


@click.command("import")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(True, allow_dash=True)
)
@click.option("--accept", is_flag=True, help="Make them live now, unless the scanner objects.")
@click.option("--global", "everywhere", is_flag=True, help="For all your projects.")
@click.option("--keep-scope", is_flag=True, help="Put each norm where the file says it belongs.")
@json_option
def import_(
    paths: tuple[str, ...], accept: bool, everywhere: bool, keep_scope: bool, as_json: bool
) -> None:
    """Read JSON, Markdown or instinct files into this project, as candidates to review.

    Example: hookd norms import ~/.local/share/ecc-homunculus/instincts
    """
    from hookd.team.importing import accept_imported, import_norms, read_norms

    if accept:
        require_person("accept imported norms")
    store, settings = open_store(), current_settings()
    found = read_norms(["/dev/stdin" if path == "-" else path for path in paths])
    with store.decision():
        outcomes = import_norms(
            store, found, GLOBAL if everywhere else project_here(store), keep_scope
        )
        publish(store, settings)
        if accept:
            accept_imported(store, outcomes)
            publish(store, settings)
    norms = {norm.id: norm for norm in all_norms(store)}
    documents = []
    for outcome in outcomes:
        norm = norms.get(outcome.id or "")
        reason = outcome.reason or (norm and norm.hold != "imported" and norm.hold) or None
        documents.append(outcome._asdict() | {"live": bool(norm and norm.live), "reason": reason})
    if as_json:
        print_json(documents)
    else:
        _report(documents)


def _report(documents: list[dict[str, Any]]) -> None:
    rows = [
        [
            each["id"] or "-",
            each["result"],
            each["action"] + (f" [{each['reason']}]" if each["reason"] else ""),
        ]
        for each in documents
    ]
    print_table(["ID", "RESULT", "NORM"], rows)
    imported = [each for each in documents if each["result"] == "imported"]
    waiting = sum(not each["live"] for each in imported)
    review = f" {waiting:,} not given to agents yet: hookd norms review" if waiting else ""
    say(f"\nImported {plural(len(imported), 'norm')}.{review}")
