"""hookd audit"""

import click

from hookd.cli.context import complete_ids, json_option
from hookd.cli.output import print_json, print_table, say
from hookd.cli.proposal_view import settled_store, short_path
from hookd.core.times import iso
from hookd.skills.inventory import find_skill
from hookd.store.audit import events


@click.command()
@click.option("--skill", metavar="SKILL", help="Only this skill, by name or folder.")
@click.option(
    "--proposal",
    metavar="ID",
    default="",
    help="Only this proposal.",
    shell_complete=complete_ids("proposals"),
)
@json_option
def audit(skill: str | None, proposal: str, as_json: bool) -> None:
    """Show all that happened to skills and proposals, and who did it.

    Example: hookd audit --skill deploy
    """
    folder = find_skill(skill, must_exist=False).folder if skill else ""
    found = events(settled_store(), skill=folder, proposal=proposal)
    if as_json:
        print_json([each._asdict() | {"at": iso(each.at)} for each in found])
    elif not found:
        say("Nothing is on record.")
    else:
        print_table(
            ("When", "Who", "Event", "Proposal", "Skill", "Detail"),
            (
                (iso(e.at), e.actor, e.event, e.proposal, short_path(e.skill), e.detail)
                for e in found
            ),
        )
