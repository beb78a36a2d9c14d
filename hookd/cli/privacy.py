"""`hookd pause`, `resume` and `projects`: where and when hookd looks."""

import os
import sys

import click

from hookd.cli.context import current_settings, json_option, open_store, publish
from hookd.cli.output import print_json, print_table, say
from hookd.core.actor import actor, require_person
from hookd.core.errors import HookdError
from hookd.core.home import Home
from hookd.core.project import checkout_of, project_of
from hookd.hook.switches import exclusions, is_excluded
from hookd.pipeline import privacy
from hookd.store.database import Store
from hookd.store.norms import enforced_norms
from hookd.store.projects import known_projects, move_project, projects_below

_project_argument = click.argument("name", metavar="[PROJECT]", default=".")


def _guard_enforcement() -> None:
    """An agent that was refused a call must not switch the refusal off."""
    if actor() != "person" and enforced_norms(open_store()):
        require_person("switch hookd off while a norm is enforced")


@click.command()
def pause() -> None:
    """Switch hookd off. Nothing is delivered, and what is said meanwhile is never read.

    Example: hookd pause
    """
    _guard_enforcement()
    changed = privacy.pause(Home.from_environment())
    say(f"hookd is {'' if changed else 'already '}paused. `hookd resume` switches it on again.")


@click.command()
def resume() -> None:
    """Switch hookd on again after a pause.

    Example: hookd resume
    """
    require_person("end a pause")
    say("hookd is on again." if privacy.resume(open_store()) else "hookd was not paused.")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def projects(context: click.Context, as_json: bool) -> None:
    """List the projects that hookd knows. PROJECT, below, is a name from here or a folder.

    Example: hookd projects
    """
    if context.invoked_subcommand:
        return
    store = open_store()
    excluded = exclusions(store.home)
    sessions = dict(store.connection.execute("SELECT project, count(*) FROM sessions GROUP BY 1"))
    norms = dict(store.connection.execute("SELECT project, count(*) FROM norms GROUP BY 1"))
    rows = [
        {
            "project": name,
            "sessions": sessions.get(name, 0),
            "norms": norms.get(name, 0),
            "excluded": is_excluded(excluded, name, ""),
        }
        for name in sorted({*sessions, *norms, *excluded} - {""})
    ]
    if as_json:
        print_json(rows)
    elif rows:
        print_table(
            ["SESSIONS", "NORMS", "PROJECT"],
            (
                [str(sessions), str(norms), name + " [excluded]" * is_off]
                for name, sessions, norms, is_off in map(dict.values, rows)
            ),
        )
    else:
        say("No projects yet.")


def _project(store: Store, name: str) -> str:
    """The project that a folder or a name stands for. A plain folder stands for itself."""
    known = {*known_projects(store), *exclusions(store.home)} - {""}
    if name in known and not os.path.isdir(name):
        return name
    if os.path.isdir(name):
        return project_of(name) if checkout_of(os.path.realpath(name)) else os.path.realpath(name)
    matches = sorted(each for each in known if each.endswith(f"/{name}"))
    if len(matches) != 1:
        raise HookdError(
            f"'{name}' could be any of: {', '.join(matches)}."
            if matches
            else f"'{name}' is neither a folder nor a known project.",
            "`hookd projects` lists the names.",
        )
    return matches[0]


@projects.command()
@_project_argument
def exclude(name: str) -> None:
    """Never read a project's sessions, or give them norms. A plain folder covers all below it.

    Example: hookd projects exclude ~/clients
    """
    _guard_enforcement()
    store = open_store()
    project = _project(store, name)
    privacy.set_excluded(store, project, True)
    say(f"Excluded {project}. `hookd projects purge` erases what hookd has kept of a project.")


@projects.command()
@_project_argument
def include(name: str) -> None:
    """Undo an exclusion.

    Example: hookd projects include .
    """
    require_person("include a project")
    store = open_store()
    project = _project(store, name)
    changed = privacy.set_excluded(store, project, False)
    if is_excluded(exclusions(store.home), project, name if os.path.isdir(name) else ""):
        raise HookdError(f"{project} is inside an excluded folder.", "See `hookd projects`.")
    say(f"Included {project}." if changed else f"{project} was not excluded.")


@projects.command()
@_project_argument
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
def purge(name: str, yes: bool) -> None:
    """Erase a project's sessions and norms, from the backups too. Its past is not read again.

    Example: hookd projects purge . --yes
    """
    require_person("purge a project")
    store, settings = open_store(), current_settings()
    project = _project(store, name)
    if not yes and not sys.stdin.isatty():
        raise HookdError("A purge cannot be undone.", "Add --yes to go ahead.")
    if not yes:
        say(f"This erases all that hookd has kept of {project}.")
        click.confirm("Go ahead?", abort=True)
    privacy.purge(store, settings, project)
    say(f"Purged {project}. To keep its new sessions out too: hookd projects exclude")
    if below := projects_below(store, project):
        say("These are projects of their own inside that folder, and were not purged:")
        print_table([], ([name] for name in below))


@projects.command()
@click.argument("old")
@click.argument("new", default=".")
def move(old: str, new: str) -> None:
    """Hand a project's sessions and norms to another, after a rename or a move.

    Example: hookd projects move github.com/acme/old-name .
    """
    require_person("move norms to another project")
    store, settings = open_store(), current_settings()
    source, target = _project(store, old), _project(store, new)
    move_project(store, source, target)
    publish(store, settings)
    say(f"Moved {source} to {target}.")
