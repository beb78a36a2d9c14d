"""`hookd norms`: the listing, and the group for all that concerns norms."""

from collections.abc import Sequence

import click

from hookd.cli.context import is_excluded_here, json_option, open_store, project_here
from hookd.cli.main import LazyGroup
from hookd.cli.output import Piece, Styled, plural, print_json_array, print_table, say
from hookd.store.database import Store
from hookd.store.norms import Norm, all_norms, norm_documents, norms_for

_BAR = 10
_COLOURS = {"high": "green", "medium": "yellow", "low": "dim"}
_DECISIONS = ("add", "edit", "confirm", "reject", "pin", "forget", "promote", "demote", "enforce")


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    lazy={
        "show": "norm_details:show",
        "review": "review:review",
        "preview": "norm_details:preview",
        **{name: f"norm_decisions:{name}" for name in _DECISIONS},
        "export": "exchange:export",
        "import": "exchange:import_",
    },
)
@click.option("--all", "everything", is_flag=True, help="Every project's norms, retired ones too.")
@json_option
@click.pass_context
def norms(context: click.Context, everything: bool, as_json: bool) -> None:
    """List what you have taught: this project's norms and the global ones.

    Example: hookd norms --all
    """
    if context.invoked_subcommand:
        return
    store = open_store()
    project = project_here(store)
    if as_json:
        print_json_array(map(str.encode, norm_documents(store, None if everything else project)))
        return
    if is_excluded_here(store, project):
        say(Styled("Agents get no norm here until you run `hookd projects include`.", "yellow"))
    listed = all_norms(store) if everything else norms_for(store, project)
    if not listed:
        say("No norms yet." if everything else f"No norms yet for {project}.")
        say("Tell your agent a rule, read your history with `hookd scan`, or `hookd norms add`.")
        return
    print_norms(store, listed, with_project=everything)
    if waiting := sum(norm.status == "active" and not norm.live for norm in listed):
        command = "hookd norms review" + " --all" * everything
        say(Styled(f"\n{plural(waiting, 'candidate')} not given to agents yet: {command}", "dim"))


def print_norms(store: Store, listed: Sequence[Norm], *, with_project: bool = False) -> None:
    removed = set(store.column("SELECT norm FROM coverage WHERE removed_at"))
    project = ["PROJECT"] * with_project
    print_table(
        ["ID", "CONFIDENCE", "LEVEL", *project, "NORM"],
        (_row(norm, norm.id in removed, with_project) for norm in listed),
    )


def _row(norm: Norm, was_removed: bool, with_project: bool) -> list[Piece]:
    colour = _COLOURS[norm.level] if norm.live else "dim"
    flags = {
        norm.status: norm.status != "active",
        "global": norm.scope == "global",
        "pinned": norm.pinned,
        "enforced": norm.enforced,
        "awaits review": bool(norm.hold) and norm.status == "active",
        "removed from its instruction file": was_removed,
    }
    notes = ", ".join(name for name, is_set in flags.items() if is_set)
    return [
        norm.id,
        Styled(bar(norm.confidence), colour),
        Styled(norm.level, colour),
        *[norm.project.rpartition("/")[2][:24] or "-"] * with_project,
        f"{norm.trigger}: {norm.action}" + (f" [{notes}]" if notes else ""),
    ]


def bar(confidence: float) -> str:
    filled = round(confidence * _BAR)
    # Rounded down, so that 0.799 never looks like the 0.80 of a high norm.
    return f"{'█' * filled}{'░' * (_BAR - filled)} {int(confidence * 100 + 1e-6) / 100:.2f}"
