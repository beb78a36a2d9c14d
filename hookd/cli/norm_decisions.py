"""The commands with which a person decides about a norm."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

import click

from hookd.cli.context import (
    current_project,
    current_settings,
    is_excluded_here,
    json_option,
    open_store,
    publish,
)
from hookd.cli.norm_details import norm_argument
from hookd.cli.output import Styled, print_json, say, warn
from hookd.core.actor import require_person
from hookd.core.checks import describe
from hookd.core.errors import HookdError
from hookd.core.project import root_of
from hookd.pipeline.placing import note_folder
from hookd.store import decisions
from hookd.store.database import Store
from hookd.store.norms import Norm, enforced_norms, get_norm, norm_document
from hookd.store.projects import GLOBAL

trigger_option = click.option("--trigger", default="", help='When it applies: "when committing".')
check_option = click.option(
    "--check",
    help='A test of tool calls: "prefer A over B", "never run X", "never touch PATH" or'
    ' "run X before Y".',
)


@contextmanager
def deciding(store: Store) -> Iterator[None]:
    """Afterwards the answers and the before-tool hook agree with what was decided."""
    settings = current_settings()
    enforced = [norm.tool_check for norm in enforced_norms(store)]
    yield
    publish(store, settings)
    if [norm.tool_check for norm in enforced_norms(store)] != enforced:
        _wire_enforcement(store)


def _wire_enforcement(store: Store) -> None:
    from hookd.install.enforcement import sync_enforcement

    for line in sync_enforcement(store):
        warn(line)


def report(store: Store, norm_id: str, done: str, as_json: bool = False) -> None:
    norm = get_norm(store, norm_id)
    if as_json:
        print_json(norm_document(store, norm.id))
        return
    say(f"{done} {norm.id} ", Styled(f"({norm.level})", "dim"), f" {norm.trigger}: {norm.action}")
    if norm.hold and norm.status == "active":
        say(f"Agents do not get it yet: {norm.hold.rstrip('.')}.")
        say(f"If you mean it as it stands, run `hookd norms confirm {norm.id}`.")
    for older in store.rows("SELECT id, action FROM norms WHERE superseded_by = ?", norm.id):
        say(f"It supersedes {older['id']}: {older['action']}")


def _decide(norm_id: str, kind: str, done: str, as_json: bool) -> None:
    store = open_store()
    norm = get_norm(store, norm_id)
    with deciding(store):
        decisions.decide(store, norm, kind)
    report(store, norm.id, done, as_json)


def _guard_removal(norm: Norm) -> None:
    if norm.enforced or norm.pinned:
        require_person("retire a norm that is enforced or pinned")


@click.command()
@click.argument("words", metavar="ACTION", nargs=-1)
@click.option("--action", default="", help="The same as ACTION.")
@trigger_option
@check_option
@click.option("--global", "everywhere", is_flag=True, help="For all your projects.")
@json_option
def add(
    words: tuple[str, ...],
    action: str,
    trigger: str,
    check: str | None,
    everywhere: bool,
    as_json: bool,
) -> None:
    """Add a norm in your own words. It starts at high.

    Example: hookd norms add "Use pnpm, not npm"
    """
    require_person("add a norm")
    if bool(words) == bool(action):
        raise click.UsageError("Give the action once, as in: hookd norms add 'Never force-push'")
    store = open_store()
    project = GLOBAL if everywhere else current_project()
    if not everywhere and is_excluded_here(store, project):
        raise HookdError(f"{project} is excluded.", "Run `hookd projects include` first.")
    parsed = decisions.clean_check(check) if check else None
    with deciding(store):
        note_folder(store, root_of(os.getcwd()), current_project())
        text = action or " ".join(words)
        norm_id = decisions.add_norm(store, project, text, trigger=trigger, check=parsed)
    report(store, norm_id, "Added", as_json)


@click.command()
@norm_argument
@click.option("--action", default="", help="What the agent is to do.")
@trigger_option
@check_option
@click.option("--no-check", is_flag=True, help="Judge no tool calls by this norm.")
@json_option
def edit(
    norm_id: str, action: str, trigger: str, check: str | None, no_check: bool, as_json: bool
) -> None:
    """Reword a norm, or change its check. With no option, it asks for the wording.

    Example: hookd norms edit 3fa9 --action "Use pnpm for every package command"
    """
    require_person("edit a norm")
    store = open_store()
    norm = get_norm(store, norm_id)
    parsed = json.dumps(decisions.clean_check(check)) if check else ""
    if not (action or trigger or check or no_check):
        trigger, action = ask_wording(norm)
    with deciding(store), store.decision():
        if action or trigger:
            decisions.edit(store, norm, trigger=trigger, action=action)
        if check or no_check:
            decisions.decide(store, norm, "check", parsed)
    report(store, norm.id, "Edited", as_json)


def ask_wording(norm: Norm) -> tuple[str, str]:
    from hookd.safety.text import printable

    action = click.prompt("Action", default=printable(norm.action))
    trigger = decisions.trigger_after_edit(norm, action)
    return click.prompt("Trigger", default=printable(trigger)), action


@click.command()
@norm_argument
@json_option
def confirm(norm_id: str, as_json: bool) -> None:
    """Say that a norm is right, which makes a candidate live. It also undoes a rejection.

    Example: hookd norms confirm 3fa9
    """
    require_person("confirm a norm")
    _decide(norm_id, "confirmed", "Confirmed", as_json)


@click.command()
@norm_argument
@json_option
def reject(norm_id: str, as_json: bool) -> None:
    """Stop delivering a norm. It keeps its evidence, and `confirm` brings it back.

    Example: hookd norms reject 3fa9
    """
    _guard_removal(get_norm(open_store(), norm_id))
    _decide(norm_id, "rejected", "Rejected", as_json)


@click.command()
@norm_argument
@click.option("--off", is_flag=True, help="Unpin it.")
@json_option
def pin(norm_id: str, off: bool, as_json: bool) -> None:
    """Keep a norm high and first in line, whatever later evidence says.

    Example: hookd norms pin 3fa9
    """
    require_person("pin or unpin a norm")
    _decide(norm_id, "unpinned" if off else "pinned", "Unpinned" if off else "Pinned", as_json)


@click.command()
@norm_argument
def forget(norm_id: str) -> None:
    """Erase a norm and its evidence. It comes back only if you state it anew.

    Example: hookd norms forget 3fa9
    """
    store = open_store()
    norm = get_norm(store, norm_id)
    _guard_removal(norm)
    with deciding(store):
        decisions.forget(store, norm)
    say(f"Forgot {norm.id}: {norm.action}")


@click.command()
@norm_argument
@json_option
def promote(norm_id: str, as_json: bool) -> None:
    """Make a norm hold in all your projects.

    Example: hookd norms promote 3fa9
    """
    require_person("make a norm global")
    _decide(norm_id, "promoted", "Made global", as_json)


@click.command()
@norm_argument
@json_option
def demote(norm_id: str, as_json: bool) -> None:
    """Keep a global norm to the projects where it was taught, or to this one.

    Example: hookd norms demote 3fa9
    """
    require_person("change a norm's scope")
    store = open_store()
    norm = get_norm(store, norm_id)
    norm = get_norm(store, norm.merged_into or norm.id)
    with deciding(store):
        decisions.demote(store, norm, current_project())
    report(store, norm.id, "Kept to its project", as_json)


@click.command()
@norm_argument
@check_option
@click.option("--off", is_flag=True, help="Stop enforcing it.")
@json_option
def enforce(norm_id: str, check: str | None, off: bool, as_json: bool) -> None:
    """Refuse the tool calls that break a norm, with the norm as the reason.

    Example: hookd norms enforce 3fa9 --check "never run git push --force"
    """
    require_person("change what is enforced")
    store, settings = open_store(), current_settings()
    norm = get_norm(store, norm_id)
    parsed = decisions.clean_check(check) if check else norm.check
    if not off and not parsed:
        raise HookdError(
            f"{norm.id} has no check, so no tool call can be said to break it.",
            'Give one, as in --check "never run git push --force".',
        )
    with store.decision():
        if check:
            decisions.decide(store, norm, "check", json.dumps(parsed))
        decisions.decide(store, norm, "unenforced" if off else "enforced")
    publish(store, settings)
    report(store, norm.id, "No longer enforcing" if off else "Enforcing", as_json)
    if parsed and not off and not as_json:
        say(f"Check: {describe(parsed)}")
    _wire_enforcement(store)
