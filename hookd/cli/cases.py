"""`hookd skills cases`: list, harvest, review and register the cases that judge a skill."""

import json
import os
import sys
from pathlib import Path
from typing import Any

import click

from hookd.cli.context import complete_ids, current_project, current_settings, json_option
from hookd.cli.gates import cases_option, judge_option, rig_options
from hookd.cli.output import Styled, plural, print_json, print_table, say
from hookd.cli.proposal_view import settled_store
from hookd.core.actor import require_person
from hookd.core.errors import HookdError
from hookd.store import audit, evals

_PROMPT_SHOWN = 70
_DRAFT_FIELDS = ("prompt", "correction", "checks", "allowed_tools", "workspace", "commit")


@click.group()
def cases() -> None:
    """List, harvest, review and register the cases that a skill is judged by.

    Example: hookd skills cases list --cases cases.json
    """


@cases.command("list")
@click.argument("skill", required=False)
@cases_option
@judge_option
@json_option
def list_cases(skill: str | None, as_json: bool, **options: Any) -> None:
    """Show each case's split and origin. A held-out prompt is never shown.

    With neither SKILL nor --cases, show this project's harvested cases.

    Example: hookd skills cases list review
    """
    from hookd.evals.rig import set_up
    from hookd.safety.redaction import excerpt
    from hookd.skills.inventory import find_skill

    store = settled_store()
    drafts = evals.drafts_path(store, current_project())
    if not skill and not options["cases"] and os.path.exists(drafts):
        options["cases"] = [drafts]
    folder = find_skill(skill).folder if skill else os.getcwd()
    suite = set_up(store, current_settings().evals, folder, options).suite
    documents: list[dict[str, Any]] = [
        {
            "id": case.id,
            "split": case.split,
            "origin": case.origin,
            "prompt": None if case.split == "held_out" else excerpt(case.prompt, _PROMPT_SHOWN),
            "left_out": reason or None,
        }
        for case, reason in [(case, "") for case in suite.cases] + suite.left_out
    ]
    if as_json:
        print_json(documents)
    elif not documents:
        say("There are no cases. Give --cases FILE, or draft some: hookd skills cases harvest")
    else:
        print_table(["Id", "Split", "Origin", "Prompt"], map(_row, documents))


def _row(case: dict[str, Any]) -> list[str | Styled]:
    note = f"(left out: {case['left_out']})" if case["left_out"] else ""
    prompt = Styled(note or "(sealed)", "dim") if note or not case["prompt"] else case["prompt"]
    return [case["id"], case["split"], case["origin"], prompt]


@cases.command()
@click.option(
    "--norm",
    "norm_ids",
    multiple=True,
    metavar="ID",
    shell_complete=complete_ids("norms"),
    help="Only this norm; may be repeated.",
)
@click.option(
    "--to",
    type=click.Path(dir_okay=False),
    help="The file to add to. Default: one in hookd's own folder.",
)
@json_option
def harvest(norm_ids: tuple[str, ...], to: str | None, as_json: bool) -> None:
    """Draft cases from the prompts that led to corrections in this project.

    Each has the prompt, the commit that it ran on and the norm's check. None runs unreviewed.

    Example: hookd skills cases harvest
    """
    from hookd.evals import harvest as harvesting
    from hookd.store.norms import get_norm, norms_for

    store, project = settled_store(), current_project()
    norms = [get_norm(store, prefix) for prefix in norm_ids] or norms_for(store, project)
    path = Path(to or evals.drafts_path(store, project))
    added, known = harvesting.harvest(store, norms, path)
    if as_json:
        print_json({"file": str(path), "added": [draft["id"] for draft in added], "known": known})
    elif added:
        say(f"Drafted {plural(len(added), 'case')} in {path}.")
        say("Next: hookd skills cases review", f" {path}" if to else "")
    elif known:
        say(f"Nothing new: {plural(known, 'case')} had been drafted in {path} already.")
    else:
        say(f"Nothing to draft: no corrected prompt was found for {plural(len(norms), 'norm')}.")


@cases.command()
@click.argument("file", required=False, type=click.Path(exists=True, dir_okay=False))
@click.option("--keep", multiple=True, metavar="ID", help="Keep this draft without being asked.")
@click.option("--discard", multiple=True, metavar="ID", help="Discard this draft.")
def review(file: str | None, keep: tuple[str, ...], discard: tuple[str, ...]) -> None:
    """Read each harvested draft, and keep or discard it. To change one, edit the file.

    Example: hookd skills cases review
    """
    from hookd.evals import harvest as harvesting

    require_person("review a case")
    path = Path(file or evals.drafts_path(settled_store(), current_project()))
    drafts = harvesting.awaiting_review(path) if path.exists() else []
    named = {_one(drafts, prefix): prefix in keep for prefix in (*keep, *discard)}
    for place, draft in enumerate(drafts):
        if place in named:
            harvesting.review(path, draft, named[place])
        elif not named and (choice := _ask_about(draft)) != "skip":
            harvesting.review(path, draft, choice == "keep")
    left = len(harvesting.awaiting_review(path)) if drafts else 0
    say(f"{plural(left, 'draft')} left to review." if left else "No draft awaits review.")
    if left and not named and not sys.stdin.isatty():
        say("Decide with --keep ID or --discard ID.")
    elif drafts:
        say(f"Use the kept ones with --cases {path}")


def _one(drafts: list[dict[str, Any]], prefix: str) -> int:
    ids = [str(draft.get("id")) for draft in drafts]
    places = [n for n, name in enumerate(ids) if name == prefix] or [
        n for n, name in enumerate(ids) if prefix and name.startswith(prefix)
    ]
    if len(places) != 1:
        raise HookdError(f"{plural(len(places), 'draft')} under review start with '{prefix}'.")
    return places[0]


def _ask_about(draft: dict[str, Any]) -> str:
    say(Styled(f"Case {draft.get('id')}", "bold"))
    for name in filter(draft.get, _DRAFT_FIELDS):
        value = draft[name]
        say(Styled(f"  {name}: ", "dim"), json.dumps(value, ensure_ascii=False))
    if not sys.stdin.isatty():
        return "skip"
    return str(click.prompt("", type=click.Choice(["keep", "discard", "skip"]), default="skip"))


@cases.command()
@click.argument("skill")
@rig_options
@json_option
def register(skill: str, as_json: bool, **options: Any) -> None:
    """Vouch for these cases and this runner as the judge of a skill.

    `hookd proposals check` then uses them by default, and only their verdict counts towards
    auto-apply. Editing either one calls for registering again.

    Example: hookd skills cases register review --cases ~/sealed/review.json --runner claude
    """
    from hookd.evals.rig import set_up
    from hookd.skills.inventory import find_skill

    require_person("register cases")
    store, folder = settled_store(), find_skill(skill, must_exist="/" not in skill).folder
    rig = set_up(store, current_settings().evals, folder, options)
    if not rig.settings.runner or not rig.suite.split("held_out"):
        raise HookdError(
            "Registering needs held-out cases and a runner.", "Give --cases and --runner."
        )
    with store.decision():
        cases_hash, runner_hash, _ = rig.register()
        detail = f"cases {cases_hash}, runner {runner_hash}"
        audit.record(store, "cases_registered", skill=folder, detail=detail)
    if as_json:
        print_json({"skill": folder, "cases_hash": cases_hash, "runner_hash": runner_hash})
    else:
        say(f"Registered {plural(len(rig.suite.cases), 'case')} and their runner for {folder}.")


@cases.command()
@click.argument("skill")
def unregister(skill: str) -> None:
    """Stop vouching for a skill's cases and runner.

    Example: hookd skills cases unregister review
    """
    from hookd.evals.versions import skill_key
    from hookd.skills.inventory import find_skill
    from hookd.skills.places import place_of

    require_person("unregister cases")
    store, folder = settled_store(), find_skill(skill, must_exist="/" not in skill).folder
    with store.decision():
        if not evals.unregister(store, skill_key(place_of(folder))):
            raise HookdError(f"No cases are registered for {folder}.")
        audit.record(store, "cases_unregistered", skill=folder)
    say(f"No cases are registered for {folder} now.")
