"""hookd skills"""

import os
from typing import Any

import click

from hookd.cli.context import json_option
from hookd.cli.main import LazyGroup
from hookd.cli.output import Styled, plural, print_json, print_table, say
from hookd.cli.proposal_view import deliver_again, settled_store, short_path
from hookd.core.actor import require_person
from hookd.core.errors import HookdError
from hookd.core.times import iso
from hookd.skills import ownership, release
from hookd.skills.inventory import Skill, find_skill, installed_skills
from hookd.skills.revision import read_files, revision_of
from hookd.skills.upstream import drift
from hookd.skills.usage import sessions_using, uses_of
from hookd.store.database import Store
from hookd.store.projects import checkouts_of, known_projects
from hookd.store.releases import Release


def _complete(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    return [skill.name for skill in installed_skills(".") if skill.name.startswith(typed)]


skill_argument = click.argument("skill", metavar="SKILL", shell_complete=_complete)


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    lazy={
        "evolve": "skill_drafts:evolve",
        "wrap": "skill_drafts:wrap",
        "optimize": "optimize:optimize",
        "cases": "cases:cases",
        "funnel": "funnel:funnel",
    },
)
@click.option("--all", "everywhere", is_flag=True, help="Every known project's skills too.")
@json_option
@click.pass_context
def skills(context: click.Context, everywhere: bool, as_json: bool) -> None:
    """List the skills that load here, with owner, revision and use.

    Commands take a SKILL by its name or its folder.

    Example: hookd skills --all
    """
    if context.invoked_subcommand:
        return
    store = settled_store()
    projects = known_projects(store) if everywhere else []
    places = [".", *(each for project in projects for each in checkouts_of(store, project))]
    found = {skill.folder: skill for cwd in places for skill in installed_skills(cwd)}
    documents = [_document(store, skill) for skill in found.values()]
    if as_json:
        print_json(documents)
    elif not documents:
        say("No harness has a skill here. `hookd skills evolve` drafts them from norms.")
    else:
        headings = ("Name", "Owner", "Revision", "Sessions", "Harnesses", "Folder")
        print_table(headings, map(_row, documents))
        for each in documents:
            if each["warning"]:
                say(Styled(f"{each['name']}: {each['warning']}", "yellow"))


def _document(store: Store, skill: Skill) -> dict[str, Any]:
    try:
        files = read_files(skill.folder)
        revision, warning = revision_of(files), drift(files, skill.folder)
        warning += " (`hookd skills wrap` pins it again)" if warning else ""
    except (OSError, HookdError) as error:
        revision, warning = None, str(error)
    sessions, last_at = sessions_using(store, skill)
    return skill._asdict() | {
        "owner": ownership.owner_of(store, skill.folder, revision),
        "revision": revision,
        "sessions": sessions,
        "last_used": last_at and iso(last_at),
        "warning": warning or None,
    }


def _row(skill: dict[str, Any]) -> list[str]:
    return [
        skill["name"],
        skill["owner"],
        (skill["revision"] or "unknown")[:8],
        str(skill["sessions"]),
        ", ".join(skill["harnesses"]),
        short_path(skill["folder"]),
    ]


def _release_document(each: Release) -> dict[str, Any]:
    return {
        "kind": each.kind,
        "at": iso(each.at),
        "actor": each.actor,
        "proposal": each.proposal,
        "folder": each.folder,
        "previous": each.old_revision or None,
        "revision": each.new_revision or None,
    }


@skills.command()
@skill_argument
@json_option
def history(skill: str, as_json: bool) -> None:
    """Show a skill's releases, and how many sessions loaded each revision.

    Example: hookd skills history deploy
    """
    store = settled_store()
    folder = _folder(store, skill)
    uses = uses_of(store, folder)
    releases = release.history(store, folder)
    if as_json:
        print_json(
            [
                _release_document(each) | {"sessions": uses.get(each.new_revision, 0)}
                for each in releases
            ]
        )
        return
    if releases:
        print_table(
            ("When", "Who", "What", "Proposal", "Revision"),
            (
                (iso(each.at), each.actor, each.kind, each.proposal, _movement(each))
                for each in releases
            ),
        )
    else:
        say(f"hookd has made no release of {short_path(folder)}.")
    for revision, sessions in uses.items():
        which = f"revision {revision[:8]}" if revision else "a revision that is not known"
        say(f"{plural(sessions, 'session')} loaded {which}.")


def _movement(each: Release) -> str:
    return f"{each.old_revision[:8] or 'nothing'} to {each.new_revision[:8] or 'nothing'}"


def _folder(store: Store, wanted: str) -> str:
    """A skill that was rolled back to nothing still has a history."""
    folder = find_skill(wanted, must_exist=False).folder
    if os.path.isdir(folder) or release.history(store, folder):
        return folder
    released = store.column("SELECT DISTINCT folder FROM releases")
    named = [each for each in released if os.path.basename(each) == wanted]
    return named[0] if len(named) == 1 else find_skill(wanted).folder


@skills.command()
@skill_argument
@json_option
def rollback(skill: str, as_json: bool) -> None:
    """Undo a skill's latest release, byte for byte. Run it again to go further back.

    Example: hookd skills rollback .claude/skills/deploy
    """
    require_person("roll a skill back")
    store = settled_store()
    undone = release.rollback(store, _folder(store, skill))
    deliver_again(store)
    if as_json:
        print_json(_release_document(undone))
    else:
        say(f"Undid proposal {undone.proposal}: {short_path(undone.folder)}, {_movement(undone)}.")


@skills.command()
@skill_argument
def register(skill: str) -> None:
    """Make a skill named hookd-* hookd's own, which skills.auto_apply may change.

    It is yours again as soon as anyone else edits it.

    Example: hookd skills register hookd-committing
    """
    require_person("hand a skill over to hookd")
    folder = find_skill(skill).folder
    ownership.register(settled_store(), folder)
    say(f"{short_path(folder)} is now hookd's own.")


@skills.command()
@skill_argument
def unregister(skill: str) -> None:
    """Take a skill back, so that it changes only with your approval.

    Example: hookd skills unregister hookd-committing
    """
    folder = find_skill(skill).folder
    ownership.unregister(settled_store(), folder)
    say(f"{short_path(folder)} changes only with your approval.")
