"""`hookd skills funnel`."""

from typing import TYPE_CHECKING, Any

import click

from hookd.cli.context import json_option
from hookd.cli.output import Styled, print_json, print_table, say
from hookd.cli.proposal_view import settled_store

if TYPE_CHECKING:
    from hookd.evals.funnel import Funnel, Rate

_STAGES = {
    "valid_candidates": "Valid candidates",
    "activation": "Activation",
    "adherence": "Adherence",
    "held_out": "Held-out gain",
}


@click.command()
@click.argument("skill", required=False)
@json_option
def funnel(skill: str | None, as_json: bool) -> None:
    """Show where a skill loses its gain: valid candidates, activation, adherence or held-out.

    With no SKILL, show each one that has been used, proposed for or measured.

    Example: hookd skills funnel review
    """
    from hookd.evals.funnel import funnel_of
    from hookd.skills.inventory import find_skill, installed_skills
    from hookd.skills.proposals import list_proposals
    from hookd.skills.revision import current_revision

    store = settled_store()
    if skill:
        folders = [find_skill(skill).folder]
    else:
        folders = [each.folder for each in installed_skills(".")]
        folders += [proposal.folder for proposal in list_proposals(store, closed_too=True)]
        # `hookd skills` says what is wrong with one that cannot be read.
        folders = [folder for folder in folders if current_revision(folder) is not None]
    funnels = {folder: funnel_of(store, folder) for folder in dict.fromkeys(folders)}
    shown = {folder: each for folder, each in funnels.items() if skill or _has_data(each)}
    if as_json:
        documents = [_document(folder, each) for folder, each in shown.items()]
        print_json(documents[0] if skill else documents)
        return
    if not shown:
        say("No skill has been used or checked yet. `hookd proposals check` measures a change.")
    for number, (folder, each) in enumerate(shown.items()):
        say("\n" * bool(number), Styled(folder, "bold"))
        _show(each)


def _has_data(funnel: "Funnel") -> bool:
    return any(rate.total for stage in _STAGES for rate in getattr(funnel, stage))


def _document(folder: str, funnel: "Funnel") -> dict[str, Any]:
    stages = {
        stage: [rate._asdict() | {"rate": rate.rate} for rate in getattr(funnel, stage)]
        for stage in _STAGES
    }
    return {"skill": folder} | funnel._asdict() | stages


def _show(funnel: "Funnel") -> None:
    rows = []
    for stage, title in _STAGES.items():
        known: list[Rate] = [rate for rate in getattr(funnel, stage) if rate.total]
        lines = [(f"{each.rate:.0%}", f"{each.passed} of {each.total}", each.of) for each in known]
        if stage == "held_out" and (look := funnel.latest_look):
            gain = f"{100 * look['gain']:+.0f} points"
            lines.insert(0, (gain, f"{look['cases']} cases", f"the latest look: {look['verdict']}"))
        for number, line in enumerate(lines or [("unknown", "0", "nothing measured")]):
            rows.append(["" if number else title, *line])
    print_table(["Stage", "Result", "Count", "Of"], rows)
    say(Styled(f"To mend: {funnel.mend}. ", "bold"), funnel.advice)
