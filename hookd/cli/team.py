"""`hookd team`: sharing norms through a git repository."""

from typing import Any

import click

from hookd.cli.context import (
    complete_ids,
    current_settings,
    json_option,
    open_store,
    project_here,
    publish,
)
from hookd.cli.norm_details import norm_argument
from hookd.cli.output import Piece, Styled, plural, print_json, print_table, say, warn
from hookd.core.actor import require_person
from hookd.core.errors import HookdError
from hookd.store.database import Store
from hookd.store.norms import get_norm
from hookd.store.team import all_teams, find_shared, get_team

team_option = click.option("--team", "name", help="Which team, if you are in several.")
shared_argument = click.argument(
    "shared_id", metavar="ID", shell_complete=complete_ids("shared_ids")
)
_COLOURS = {"delivered": "green", "ready": "yellow", "held": "yellow"}


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def team(context: click.Context, as_json: bool) -> None:
    """Share norms through a git repository. With no command, show the teams that you are in.

    Example: hookd team init git@example.com:acme/norms.git
    """
    if context.invoked_subcommand:
        return
    from hookd.team.overview import team_document

    store = open_store()
    documents = [team_document(store, each) for each in all_teams(store)]
    if as_json:
        print_json(documents)
        return
    for each in documents:
        trust = "trusted" if each["trusted"] else "you accept its norms one by one"
        say(Styled(each["name"], "bold"), f"  {each['url']}, branch {each['branch']}")
        say(f"  As {each['member']}; {trust}. Last synced {each['synced_at'] or 'never'}.")
        _warn_of_problems(store, each["name"])
    say(
        "Its norms: hookd team list" if documents else "You are in no team: hookd team init GIT_URL"
    )


def _warn_of_problems(store: Store, name: str) -> None:
    from hookd.team.overview import team_document

    document = team_document(store, get_team(store, name))
    if document["problem"]:
        warn(f"The last sync failed. {document['problem']}")
    for skipped in document["skipped"]:
        warn(f"In {name}, {skipped['path']}: {skipped['problem']}")


def _settle(store: Store, name: str) -> None:
    from hookd.team.sync import settle_team

    settings = current_settings()
    settle_team(store, name, settings.team)
    publish(store, settings)


def _sync(store: Store, name: str) -> tuple[int, HookdError | None]:
    from hookd.team.sync import sync_team

    settings = current_settings()
    outcome = sync_team(store, name, settings.team)
    publish(store, settings)
    return outcome


def _send(store: Store, name: str) -> None:
    if error := _sync(store, name)[1]:
        warn(f"{error}\nIt is saved here, and goes out with the next sync.")


def _listed(store: Store, name: str) -> list[dict[str, Any]]:
    from hookd.team.overview import overview

    return overview(store, get_team(store, name), current_settings().team)


@team.command()
@click.argument("url", metavar="GIT_URL")
@click.option(
    "--name", default="", help="What to call the team. By default, its repository's name."
)
@click.option("--as", "member", default="", help="Who you are. By default, git's user.email.")
@click.option("--branch", default="hookd-team", show_default=True, help="The only branch written.")
def init(url: str, name: str, member: str, branch: str) -> None:
    """Join the team in a git repository, or start one there. Nothing is shared yet.

    Example: hookd team init git@example.com:acme/norms.git
    """
    from hookd.team.membership import join

    require_person("join a team")
    store, settings = open_store(), current_settings()
    here = project_here(store)
    joined = join(store, settings.team, url, project=here, branch=branch, name=name, member=member)
    count = plural(len(_listed(store, joined.name)), "shared norm")
    say(f"You are in the team {joined.name} as {joined.member}. It has {count}.")
    say("See them with `hookd team list`, and offer yours with `hookd team share ID`.")
    _warn_of_problems(store, joined.name)


@team.command("list")
@team_option
@json_option
def list_(name: str | None, as_json: bool) -> None:
    """List the shared norms, and what each still needs to be a team norm.

    Example: hookd team list
    """
    store = open_store()
    teams = all_teams(store)
    if name or not (teams or as_json):
        teams = [get_team(store, name)]
    listed = {each.name: _listed(store, each.name) for each in teams}
    if as_json:
        print_json([shared for norms in listed.values() for shared in norms])
        return
    for team_name, norms in listed.items():
        say(Styled(team_name, "bold"), f": {plural(len(norms), 'shared norm')}")
        if norms:
            print_table(["ID", "STATE", "CONFIDENCE", "VOTES", "NORM"], map(_row, norms))
        if any(shared["state"] == "ready" for shared in norms):
            say(Styled("Give a ready one to your agents: hookd team accept ID", "dim"))
        _warn_of_problems(store, team_name)


def _row(shared: dict[str, Any]) -> list[Piece]:
    needs = shared["needs"] and f"needs {', '.join(shared['needs'])}"
    notes = "; ".join(filter(None, (shared["scope"], needs, shared["objection"])))
    return [
        shared["id"][:10],
        Styled(shared["state"], _COLOURS.get(shared["state"], "dim")),
        f"{shared['confidence']:.3f}"[:-1],
        f"+{shared['upvotes']} -{shared['downvotes']}",
        f"{shared['trigger']}: {shared['action']} [{notes}]",
    ]


@team.command()
@norm_argument
@click.option("--global", "everywhere", is_flag=True, help="Offer it for every project.")
@click.option("--off", is_flag=True, help="Withdraw it. It stays in the repository's history.")
@team_option
def share(norm_id: str, everywhere: bool, off: bool, name: str | None) -> None:
    """Offer one of your norms: its wording, project and confidence, and never a quote.

    Example: hookd team share 3fa9
    """
    from hookd.team import membership

    require_person("share or withdraw a norm")
    store = open_store()
    chosen, norm = get_team(store, name), get_norm(store, norm_id)
    if off:
        membership.unshare(store, chosen, norm)
        say(f"Withdrew from {chosen.name}: {norm.action}")
    else:
        shared = membership.share(store, chosen, norm, everywhere)
        say(f"Shared with {chosen.name} as {shared.id[:10]} [{shared.scope}]")
        say(f"  {shared.trigger}: {shared.action}")
    _send(store, chosen.name)


@team.command()
@shared_argument
@click.option("--down", is_flag=True, help="Vote against it, in place of your upvotes.")
@team_option
def vote(shared_id: str, down: bool, name: str | None) -> None:
    """Vote for a shared norm, once for each agent session that you have in its project.

    Example: hookd team vote 7c1e
    """
    from hookd.team import membership

    require_person("vote")
    store = open_store()
    chosen, shared = find_shared(store, shared_id, name)
    if membership.vote(store, chosen, shared, not down):
        say(f"Voted {'against' if down else 'for'} {shared.short_id}: {shared.action}")
    else:
        again = "" if down else " You can again after your next agent session in its project."
        say(f"You have cast this vote already.{again}")
    _send(store, chosen.name)


@team.command()
@shared_argument
@click.option("--early", is_flag=True, help="Although it is not a team norm yet.")
@click.option("--off", is_flag=True, help="Decline it, even if you trust the team.")
@team_option
def accept(shared_id: str, early: bool, off: bool, name: str | None) -> None:
    """Give a team norm, in exactly this wording, to your agents.

    Example: hookd team accept 7c1e
    """
    from hookd.cli.norm_decisions import report
    from hookd.team.adoption import still_needed
    from hookd.team.membership import choose

    require_person("accept or decline a team's norm")
    store = open_store()
    chosen, shared = find_shared(store, shared_id, name)
    needs = still_needed(shared, current_settings().team, store.now())
    if needs and not (early or off):
        raise HookdError(
            f"{shared.short_id} is not a team norm yet: it needs {', '.join(needs)}.",
            "To use it all the same, add --early.",
        )
    choose(store, shared, not off)
    _settle(store, chosen.name)
    now = next((each for each in _listed(store, chosen.name) if each["id"] == shared.id), {})
    if off:
        say(f"Declined {shared.short_id}: {shared.action}")
    elif not now.get("norm"):
        say("Nothing to add: it is your own norm, or its project is excluded.")
    else:
        report(store, now["norm"], "Accepted as")
        if now["state"] == "declined":
            say(f"You retired that norm earlier. To undo that: hookd norms confirm {now['norm']}")
        elif now["objection"] and now["state"] == "delivered":
            say(f"Note that {now['objection']}.")


@team.command()
@click.option("--off", is_flag=True, help="Keep only the norms that you accepted yourself.")
@team_option
def trust(off: bool, name: str | None) -> None:
    """Give every team norm to your agents without asking, unless the scanner objects.

    Example: hookd team trust
    """
    from hookd.team import membership

    require_person("change the trust in a team")
    store = open_store()
    chosen = get_team(store, name)
    membership.trust(store, chosen, not off)
    _settle(store, chosen.name)
    given = sum(shared["state"] == "delivered" for shared in _listed(store, chosen.name))
    trusting = "no longer trust" if off else "trust"
    say(f"You {trusting} the team {chosen.name}. Your agents get {plural(given, 'norm')} from it.")
    if not off:
        say("Votes can be forged, so this trusts everyone who can push to its repository.")


@team.command("sync")
@team_option
def sync_(name: str | None) -> None:
    """Send and receive now. The daemon also does this in the background.

    Example: hookd team sync
    """
    store = open_store()
    teams = all_teams(store)
    errors = []
    for each in [get_team(store, name)] if name or not teams else teams:
        changed, error = _sync(store, each.name)
        if error:
            errors.append(error)
        else:
            say(f"{each.name}: {plural(changed, 'change') if changed else 'up to date'}.")
            _warn_of_problems(store, each.name)
    if errors:
        raise HookdError("\n".join(map(str, errors)), errors[0].remedy)


@team.command()
@click.option("--withdraw", is_flag=True, help="First withdraw what you shared, and your votes.")
@team_option
def leave(withdraw: bool, name: str | None) -> None:
    """Leave a team. Its norms stop being delivered, except those you confirmed as your own.

    Example: hookd team leave --withdraw
    """
    from hookd.team import membership

    require_person("leave a team")
    store, settings = open_store(), current_settings()
    chosen = get_team(store, name)
    if withdraw:
        membership.withdraw_all(store, chosen)
        if error := _sync(store, chosen.name)[1]:
            raise HookdError(
                f"{error}\nYou are still a member.", "Try again when you can reach it."
            )
    membership.leave(store, chosen)
    publish(store, settings)
    say(
        f"You left the team {chosen.name}."
        + ("" if withdraw else " Whatever you shared stays there.")
    )
