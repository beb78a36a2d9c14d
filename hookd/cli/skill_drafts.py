"""hookd skills evolve, and hookd skills wrap"""

import sys
from typing import Any

import click

from hookd.cli import proposal_view as view
from hookd.cli.context import current_project, current_settings, json_option
from hookd.cli.output import plural, print_json, print_table, say, warn
from hookd.cli.skills import skill_argument
from hookd.safety.redaction import excerpt
from hookd.skills import evolve as evolution
from hookd.skills import wrapping
from hookd.skills.evolve import Outcome
from hookd.skills.inventory import find_skill


@click.command()
@click.option("--all", "everywhere", is_flag=True, help="Every project's norms.")
@click.option("--dry-run", is_flag=True, help="Show the drafts, and propose nothing.")
@json_option
def evolve(everywhere: bool, dry_run: bool, as_json: bool) -> None:
    """Draft skills from norms that have proved themselves, or say why not.

    Example: hookd skills evolve --dry-run
    """
    store = view.settled_store()
    project = None if everywhere else current_project()
    outcomes = evolution.evolve(store, current_settings(), project, dry_run=dry_run)
    if as_json:
        print_json([_document(each) for each in outcomes])
        return
    _print_abstentions([each for each in outcomes if each.test])
    drafts = [each for each in outcomes if not each.test]
    for each in drafts:
        say()
        verb = "Proposed" if each.proposal else "Would propose"
        say(f"{verb} for {view.short_path(each.folder)}: {each.reason}")
        view.print_diff(each.diff)
        if each.proposal:
            say(f"Next: hookd proposals show {each.proposal}")
    if not outcomes:
        say("There are no norms here yet. `hookd scan` finds them in your past sessions.")
    elif not drafts:
        say("Nothing to propose, which is the usual outcome. Live norms are delivered as before.")


def _document(outcome: Outcome) -> dict[str, Any]:
    return {
        "outcome": "abstained" if outcome.test else "proposed" if outcome.proposal else "drafted",
        "norms": [norm.id for norm in outcome.norms],
        "failed_test": outcome.test or None,
        "reason": outcome.reason,
        "folder": outcome.folder or None,
        "diff": outcome.diff or None,
        "proposal": outcome.proposal or None,
    }


def _print_abstentions(abstentions: list[Outcome]) -> None:
    rows = [
        (norm.id, each.test, f'"{excerpt(norm.action, 60)}": {each.reason}')
        for each in abstentions
        for norm in each.norms
        if norm.live
    ]
    if rows:
        print_table(("Norm", "Failed test", "Why"), rows)
    if waiting := sum(each.test == "confident" for each in abstentions):
        count = plural(waiting, "candidate")
        say(f"Passed over {count}: only live norms go into skills. See `hookd norms review`.")


@click.command()
@skill_argument
@click.option("--check", required=True, help="What the agent is to do once that skill is done.")
@click.option("--expect", required=True, help="The result that the check must give.")
@click.option("--into", metavar="SKILL_DIR", default="", help="The wrapper's folder.")
@json_option
def wrap(skill: str, check: str, expect: str, into: str, as_json: bool) -> None:
    """Propose a skill that calls one that is not yours, and then checks its result.

    Where it cannot be called reliably, print a patch to send to its owner.

    Example: hookd skills wrap pdf --check "Run qpdf --check on the file" --expect "No errors"
    """
    store, upstream = view.settled_store(), find_skill(skill)
    made = wrapping.wrap(store, upstream, check, expect, into)
    if not isinstance(made, wrapping.Patch):
        view.report(store, view.checked(store, made), as_json, gates=True)
    elif as_json:
        print_json({"status": "patch", "reason": made.why, "patch": made.diff})
    else:
        warn(f"No wrapper can rely on {upstream.name}: {made.why}. Send its owner this patch.")
        if sys.stdout.isatty():
            view.print_diff(made.diff)
        else:
            # A patch applies only with its exact bytes, line ends included.
            sys.stdout.write(made.diff)
