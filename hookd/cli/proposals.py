"""hookd proposals"""

import os
from typing import Any

import click

from hookd.cli import proposal_view as view
from hookd.cli.context import complete_ids, current_settings, json_option
from hookd.cli.gates import gate_options, run_behavioural_gates
from hookd.cli.output import print_json, print_table, say, warn
from hookd.core.errors import HookdError
from hookd.safety.redaction import excerpt
from hookd.skills import approval, intake, release
from hookd.skills import proposals as records
from hookd.skills.diffs import rebased
from hookd.skills.inventory import find_skill
from hookd.skills.places import harnesses_loading
from hookd.skills.policy import auto_apply
from hookd.skills.proposals import BEHAVIOURAL_GATES, get_proposal
from hookd.skills.revision import MAIN, read_files

id_argument = click.argument("proposal_id", metavar="ID", shell_complete=complete_ids("proposals"))
revision_option = click.option(
    "--revision", required=True, metavar="REV", help="The revision that you read, as `show` gives."
)
_SOURCE = click.Path(exists=True, allow_dash=True)
_SOURCE_HELP = "The new SKILL.md, - for stdin, or a folder with the whole skill."


@click.group(invoke_without_command=True)
@click.option("--all", "closed_too", is_flag=True, help="Applied and rejected ones too.")
@json_option
@click.pass_context
def proposals(context: click.Context, closed_too: bool, as_json: bool) -> None:
    """List, review and release proposed changes to skills.

    Example: hookd proposals --all
    """
    if context.invoked_subcommand:
        return
    found = records.list_proposals(view.settled_store(), closed_too=closed_too)
    if as_json:
        print_json([view.summary(each) for each in found])
    elif not found:
        say("No proposal is open. `hookd skills evolve` and `hookd proposals new` make them.")
    else:
        print_table(
            ("Id", "Status", "Skill", "Reason"),
            (
                (p.id, view.coloured(p.status), view.short_path(p.folder), excerpt(p.reason, 100))
                for p in found
            ),
        )


@proposals.command()
@click.argument("skill", metavar="SKILL_DIR")
@click.option("--from", "source", required=True, type=_SOURCE, metavar="FILE", help=_SOURCE_HELP)
@click.option("--reason", required=True, help="Why the skill should change.")
@click.option(
    "--norm",
    "norm_ids",
    multiple=True,
    metavar="ID",
    help="A norm that the text states. Once released, the skill delivers it in hookd's place.",
    shell_complete=complete_ids("norms"),
)
@json_option
def new(skill: str, source: str, reason: str, norm_ids: tuple[str, ...], as_json: bool) -> None:
    """Propose a change to a skill, or a new skill. Nothing is written yet.

    Example: hookd proposals new .claude/skills/deploy --from draft.md --reason "Migrate first"
    """
    store = view.settled_store()
    folder = find_skill(skill, must_exist=False).folder
    base = read_files(folder)
    files = intake.files_from(source, base)
    citations = intake.cite(store, norm_ids, files)
    proposal = records.propose(store, folder, files, reason, base=base, citations=citations)
    if not harnesses_loading(folder):
        warn(f"No harness loads skills from {os.path.dirname(folder)}.")
    view.report(store, view.checked(store, proposal), as_json, gates=True)


@proposals.command()
@id_argument
@json_option
def show(proposal_id: str, as_json: bool) -> None:
    """Show a proposal's evidence, diff and gate results.

    Example: hookd proposals show 3fa9
    """
    store = view.settled_store()
    proposal = get_proposal(store, proposal_id)
    if as_json:
        print_json(view.document(store, proposal))
    else:
        view.show(store, proposal)


@proposals.command()
@id_argument
@click.option("--from", "source", type=_SOURCE, metavar="FILE", help=_SOURCE_HELP)
@click.option("--rebase", is_flag=True, help="Make the same edits to the skill as it is now.")
@click.option("--edit", is_flag=True, help="Open the proposed SKILL.md in your editor.")
@click.option("--reason", default="", help="Replaces the proposal's reason.")
@json_option
def revise(
    proposal_id: str, source: str | None, rebase: bool, edit: bool, reason: str, as_json: bool
) -> None:
    """Give a proposal new text. Its approval and gate results no longer hold.

    Example: hookd proposals revise 3fa9 --from draft.md
    """
    if [bool(source), rebase, edit].count(True) != 1:
        raise click.UsageError("Give one of --from, --rebase and --edit.")
    store = view.settled_store()
    proposal = get_proposal(store, proposal_id)
    proposal.require_open()
    base = proposal.base_files() if edit else read_files(proposal.folder)
    if source:
        files = intake.files_from(source, base, proposal.changes)
    elif rebase:
        files = rebased(proposal.changes, base)
    else:
        files = records.changed(base, proposal.changes)
        if not (edited := click.edit(files[MAIN], extension=".md")):
            raise HookdError("The editor saved nothing, so the proposal is as it was.")
        files = {**files, MAIN: edited}
    revised = records.revise(store, proposal, base, files, reason)
    view.report(store, view.checked(store, revised), as_json, gates=True)


@proposals.command()
@id_argument
@gate_options
@json_option
def check(proposal_id: str, as_json: bool, **options: Any) -> None:
    """Run the static gates, and then the behavioural ones.

    Example: hookd proposals check 3fa9 --cases evals.json --runner claude
    """
    store, settings = view.settled_store(), current_settings()
    proposal = view.checked(store, get_proposal(store, proposal_id))
    if approval.static_failures(proposal.gates):
        # An agent must not be set to follow text that the scanner objects to.
        for name in BEHAVIOURAL_GATES:
            detail = {"summary": "a static gate must pass first"}
            records.record_gate(store, proposal, name, "skipped", detail)
    else:
        run_behavioural_gates(store, settings, proposal, as_json, **options)
    if settings.skills.auto_apply:
        obstacle = auto_apply(store, settings, proposal.id)
        warn(f"Not applied automatically: {obstacle}." if obstacle else "Applied by the policy.")
        view.deliver_again(store)
    view.report(store, get_proposal(store, proposal.id), as_json, gates=True)


@proposals.command()
@id_argument
@revision_option
@click.option(
    "--override", metavar="REASON", help="Approve though behavioural gates have not passed."
)
@json_option
def approve(proposal_id: str, revision: str, override: str | None, as_json: bool) -> None:
    """Approve one exact revision. Only a person may.

    Example: hookd proposals approve 3fa9 --revision 8c1d02e77b54
    """
    store = view.settled_store()
    proposal = approval.approve(store, current_settings(), proposal_id, revision, override)
    view.report(store, proposal, as_json)


@proposals.command()
@id_argument
@click.argument("finding")
@revision_option
@click.option("--reason", required=True, help="Why this finding is harmless.")
@json_option
def waive(proposal_id: str, finding: str, revision: str, reason: str, as_json: bool) -> None:
    """Let one security finding stand in one revision. Only a person may.

    Example: hookd proposals waive 3fa9 5be0c4d1 --revision 8c1d02e77b54 --reason "Read-only"
    """
    store = view.settled_store()
    proposal = approval.waive(store, current_settings(), proposal_id, revision, finding, reason)
    view.report(store, proposal, as_json, gates=True)


@proposals.command()
@id_argument
@click.option("--reason", default="", help="For the audit log.")
@json_option
def reject(proposal_id: str, reason: str, as_json: bool) -> None:
    """Close a proposal. Its norms are not proposed again until they are edited.

    Example: hookd proposals reject 3fa9 --reason "Too narrow"
    """
    store = view.settled_store()
    view.report(store, approval.reject(store, proposal_id, reason), as_json)


@proposals.command()
@id_argument
@json_option
def apply(proposal_id: str, as_json: bool) -> None:
    """Write an approved proposal into its skill, whole or not at all.

    Example: hookd proposals apply 3fa9
    """
    store = view.settled_store()
    proposal = release.apply(store, current_settings(), proposal_id)
    view.deliver_again(store)
    view.report(store, proposal, as_json)
