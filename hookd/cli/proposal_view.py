"""What the commands for skills and proposals share: their store, and how a proposal is shown."""

import os
import shlex
from typing import Any

from hookd.cli.context import current_settings, open_store
from hookd.cli.output import Piece, Styled, plural, print_json, say
from hookd.core.times import iso
from hookd.safety.redaction import redact
from hookd.skills.approval import static_failures, unproven
from hookd.skills.diffs import unified
from hookd.skills.ownership import owner_of
from hookd.skills.proposals import Proposal, get_proposal
from hookd.skills.release import recover
from hookd.skills.static_gates import run_static_gates
from hookd.store.database import Store
from hookd.store.norms import get_norm
from hookd.store.proposals import citations_of

_COLOURS = {
    **dict.fromkeys(("pass", "approved", "applied", "+"), "green"),
    **dict.fromkeys(("fail", "error", "stale", "-"), "red"),
    **dict.fromkeys(("inconclusive", "pending"), "yellow"),
    "@": "cyan",
}
_QUOTES_SHOWN = 3
_HAS_NORM = "SELECT 1 FROM norms WHERE id = ?"


def settled_store() -> Store:
    """The store, with any release that was cut short finished or undone."""
    store = open_store()
    if recover(store):
        deliver_again(store)
    return store


def deliver_again(store: Store) -> None:
    """A release changes which norms the hooks have to deliver."""
    if store.value("SELECT 1 FROM stale_projects"):
        from hookd.pipeline.refresh import refresh

        refresh(store, current_settings())


def checked(store: Store, proposal: Proposal) -> Proposal:
    """The proposal, with fresh results of its static gates."""
    run_static_gates(store, current_settings(), proposal)
    return get_proposal(store, proposal.id)


def short_path(folder: str) -> str:
    for top, shown in ((os.getcwd(), "."), (os.path.expanduser("~"), "~")):
        if folder.startswith(f"{top}/"):
            return shown + folder.removeprefix(top)
    return folder


def coloured(word: str) -> Styled:
    return Styled(word.replace("_", " "), _COLOURS.get(word, "dim"))


def summary(proposal: Proposal) -> dict[str, Any]:
    return {
        "id": proposal.id,
        "revision": proposal.revision,
        "status": proposal.status,
        "stale": proposal.stale,
        "skill": proposal.name,
        "folder": proposal.folder,
        "project": proposal.place.project or None,
        "origin": proposal.origin,
        "author": proposal.author,
        "reason": proposal.reason,
        "created_at": iso(proposal.created_at),
        "base": proposal.base or None,
        "result": proposal.result,
        "approved_by": proposal.approved_by,
        "override": proposal.override,
        "gates": {
            name: result.detail | {"verdict": result.verdict}
            for name, result in proposal.gates.items()
        },
    }


def document(store: Store, proposal: Proposal) -> dict[str, Any]:
    return summary(proposal) | {
        "norms": [each._asdict() for each in citations_of(store, proposal.id)],
        "diff": redact(unified(proposal.changes)),
        "rollback": _rollback_plan(proposal),
    }


def report(store: Store, proposal: Proposal, as_json: bool, *, gates: bool = False) -> None:
    """What a command prints when it has changed a proposal."""
    if as_json:
        print_json(document(store, proposal))
        return
    _headline(proposal)
    if gates:
        if deleted := [change.path for change in proposal.changes if change.new is None]:
            say(Styled(f"It deletes {', '.join(deleted)}.", "bold"))
        _gates(proposal)
    _next_step(proposal)


def show(store: Store, proposal: Proposal) -> None:
    _headline(proposal)
    if proposal.is_open and proposal.base:
        say(f"Owner: {owner_of(store, proposal.folder, proposal.base)}")
    say(f"Made by {proposal.author} ({proposal.origin}) at {iso(proposal.created_at)}")
    say(f"Skill revision: {proposal.base or 'none'} to {proposal.result}")
    say(f"Reason: {proposal.reason}")
    if proposal.approved_by:
        override = f", overriding gates: {proposal.override}" if proposal.override else ""
        say(f"Approved by {proposal.approved_by}{override}")
    for norm, action, _, evidence in citations_of(store, proposal.id):
        say(f"Norm {norm}: {action}", Styled(_since(store, norm, action), "yellow"))
        for each in sorted(evidence, key=lambda item: -item["steps"])[:_QUOTES_SHOWN]:
            lost = f", {plural(each['steps'], 'step')} lost" if each["steps"] else ""
            where = f" (session {each['session'][:8]}, line {each['line']}{lost})"
            say(f'  "{each["quote"]}"', Styled(where, "dim"))
    say()
    print_diff(unified(proposal.changes))
    say()
    if proposal.changes_description:
        say(Styled("This changes the description, which decides when the skill loads.", "bold"))
    _gates(proposal)
    say(f"Rollback: {_rollback_plan(proposal)}")
    _next_step(proposal)


def _since(store: Store, norm_id: str, action: str) -> str:
    """What has become of a norm since a proposal cited it."""
    norm = get_norm(store, norm_id) if store.value(_HAS_NORM, norm_id) else None
    if norm is None or not norm.in_force:
        return " (no longer live)"
    return "" if norm.action == action else f" (now: {norm.action})"


def print_diff(diff: str) -> None:
    for line in redact(diff).removesuffix("\n").split("\n"):
        # Printing would drop a terminal sequence, and whatever text was hidden inside it.
        line = line.removesuffix("\r").replace("\x1b", "\\x1b").replace("\x9b", "\\x9b")
        style = (
            "bold"
            if line.startswith(("--- a/", "+++ b/", "--- /dev/null"))
            else _COLOURS.get(line[:1])
        )
        say(Styled(line, style) if style else line)


def _headline(proposal: Proposal) -> None:
    say(
        Styled(f"Proposal {proposal.id}", "bold"),
        f" for {short_path(proposal.folder)}, revision {proposal.revision}: ",
        coloured(proposal.status),
    )


def _gates(proposal: Proposal) -> None:
    for name, (verdict, detail) in proposal.gates.items():
        gap = " " * (len("inconclusive") - len(verdict))
        say(f"  {name:<11} ", coloured(verdict), f"{gap} {detail.get('summary', '')}".rstrip())
        for each in detail.get("findings", []):
            where = ":".join(str(part) for part in (each["path"], each["line"]) if part)
            waived: Piece = Styled(f" (waived: {each['waiver']})", "dim") if each["waiver"] else ""
            said = ": ".join(filter(None, (where, each["reason"], each["excerpt"])))
            say(f"    {each['id']} {said}", waived)


def _rollback_plan(proposal: Proposal) -> str:
    steps = [
        f"{'removes' if each.old is None else 'restores'} {each.path}" for each in proposal.changes
    ]
    return f"`hookd skills rollback {shlex.quote(proposal.folder)}` {', '.join(steps)}."


def _next_step(proposal: Proposal) -> None:
    if not proposal.is_open:
        return
    approve = f"hookd proposals approve {proposal.id} --revision {proposal.revision}"
    if proposal.stale:
        say("The skill has changed since, so this needs a new diff, checks and approval.")
        say(f"Next: hookd proposals revise {proposal.id} --rebase")
    elif static_failures(proposal.gates):
        say(f"Next: hookd proposals revise {proposal.id} --from FILE")
        if any(each.detail.get("findings") for each in proposal.gates.values()):
            waive = f"hookd proposals waive {proposal.id} FINDING --revision {proposal.revision}"
            say(f"  or, for a harmless finding: {waive} --reason WHY")
    elif unproven(proposal) and proposal.override is None:
        # Checking a change that has failed again only repeats the verdict.
        if any(each.verdict == "fail" for each in proposal.gates.values()):
            say(f"Next: hookd proposals revise {proposal.id} --from FILE")
        else:
            say(f"Next: hookd proposals check {proposal.id} --cases FILE --runner AGENT")
        say(f"  or, unproven: {approve} --override REASON")
    elif proposal.state == "approved":
        say(f"Next: hookd proposals apply {proposal.id}")
    else:
        say(f"Next: {approve}")
