"""`hookd norms show` and `preview`: one norm explained, and what an agent would get."""

import os
from typing import Any

import click

from hookd.cli.context import (
    complete_ids,
    current_project,
    current_settings,
    is_excluded_here,
    json_option,
    open_store,
)
from hookd.cli.norms import bar
from hookd.cli.output import Styled, plural, print_json, print_table, say, warn
from hookd.core.checks import describe
from hookd.core.project import root_of
from hookd.core.times import iso
from hookd.harnesses.locations import HARNESSES
from hookd.norms.confidence import MEANINGS
from hookd.norms.matching import same
from hookd.norms.scope import MEAN_NEEDED, PROJECTS_NEEDED, best_mean
from hookd.pipeline.settling import candidates_for_scope
from hookd.store.database import Store
from hookd.store.deliveries import keeps_being_broken
from hookd.store.norms import Norm, adherence_of, get_norm, ledger_of, norm_document

norm_argument = click.argument("norm_id", metavar="ID", shell_complete=complete_ids("norms"))
_EVIDENCE_SHOWN = 20


@click.command()
@norm_argument
@json_option
def show(norm_id: str, as_json: bool) -> None:
    """Show a norm's evidence, and how its confidence came about.

    Example: hookd norms show 3fa9
    """
    store = open_store()
    norm = get_norm(store, norm_id)
    document: dict[str, Any] = norm_document(store, norm.id) | {
        "ledger": [step | {"at": iso(step["at"])} for step in ledger_of(store, norm.id)],
        "adherence": adherence_of(store, norm.id),
        "scope_note": _scope_note(store, norm),
        "stands_for": store.column("SELECT id FROM norms WHERE merged_into = ?", norm.id),
        "covered_by": store.column(
            "SELECT DISTINCT path FROM coverage WHERE norm = ? AND removed_at IS NULL", norm.id
        ),
    }
    if as_json:
        print_json(document)
        return
    say(Styled(f"{norm.trigger}: {norm.action}", "bold"), "\n")
    print_table([], _facts(store, norm, document))
    say(Styled("\nEvidence", "bold"))
    print_evidence(document["evidence"], _EVIDENCE_SHOWN)
    say(Styled("\nHow the confidence came about", "bold"))
    print_table([], map(_step, document["ledger"]))


def _facts(store: Store, norm: Norm, document: dict[str, Any]) -> list[list[str]]:
    seen = ", ".join(
        f"{result.replace('_', ' ')} {count}"
        for result, count in document["adherence"].items()
        if count
    )
    given = sum(document["adherence"].values())
    advice = not norm.enforced and keeps_being_broken(store, norm.id)
    removed = document["removed_from"]
    facts = {
        "Id": norm.id,
        "Confidence": f"{bar(norm.confidence)} {norm.level}",
        "Status": _status(norm),
        "Project": norm.project,
        "Scope": f"{norm.scope}: {document['scope_note']}",
        "Stands for": ", ".join(document["stands_for"]),
        "Check": norm.check and describe(norm.check) + " (enforced)" * norm.enforced,
        "Given to": given and f"{plural(given, 'session')}: {seen}",
        "Advice": advice and f"agents keep breaking it. Try `hookd norms enforce {norm.id}`",
        "Covered by": ", ".join(document["covered_by"]),
        "Removed": removed and f"{removed} no longer says this, so hookd delivers it again",
    }
    return [[name, str(value)] for name, value in facts.items() if value]


def _status(norm: Norm) -> str:
    if norm.status != "active":
        other = norm.merged_into or norm.superseded_by
        return f"{norm.status}, see {other}" if other else norm.status
    if norm.live:
        return "live, and pinned" if norm.pinned else "live"
    why = f" ({norm.hold})" if norm.hold else ""
    return f"not given to agents{why}. Accept it with `hookd norms confirm {norm.id}`"


def _scope_note(store: Store, norm: Norm) -> str:
    if norm.scope == "global":
        change = store.row(
            "SELECT reason, at FROM scope_changes WHERE norm = ? ORDER BY rowid DESC", norm.id
        )
        since = f"{change['reason']}, on {iso(change['at'])[:10]}" if change else "you said so"
        return f"{since}. Undo with `hookd norms demote {norm.id}`"
    if norm.merged_into:
        return f"the global norm {norm.merged_into} stands for it"
    everything = candidates_for_scope(store)
    if any(each.id == norm.id and each.chosen_scope == "project" for each in everything):
        return f"you kept it here. Undo with `hookd norms promote {norm.id}`"
    alike = [each for each in everything if same(each.signature, norm.signature)]
    projects, mean = best_mean(alike) if alike else (0, 0.0)
    return (
        f"to become global it needs {PROJECTS_NEEDED} projects (it has {projects}) and a mean"
        f" confidence of {MEAN_NEEDED:.2f} (it has {mean:.2f}), or `hookd norms promote {norm.id}`"
    )


def print_evidence(evidence: list[dict[str, Any]], most: int) -> None:
    for item in evidence[-most:]:
        place = f"  {item['transcript']}:{item['line']}" if item["transcript"] else ""
        say(f'  "{" ".join(item["quote"].split())}"')
        say(Styled(f"    {item['kind']}, {item['at'][:10]}{place}", "dim"))
    if len(evidence) > most:
        say(Styled(f"  and {len(evidence) - most} earlier", "dim"))


def _step(step: dict[str, Any]) -> list[str]:
    times = f" ({step['times']})" if step["times"] > 1 else ""
    return [step["at"][:10], bar(step["confidence"]), MEANINGS[step["kind"]] + times]


@click.command()
@click.option("--harness", type=click.Choice(HARNESSES), default="claude", show_default=True)
@json_option
def preview(harness: str, as_json: bool) -> None:
    """Print what an agent would be given at the start of a session here.

    Example: hookd norms preview --harness codex
    """
    from hookd.hook.answer import instructions, load_answer, uncovered, within_budget
    from hookd.hook.switches import is_disabled
    from hookd.pipeline.refresh import refresh_checkout

    store, project, root = open_store(), current_project(), root_of(os.getcwd())
    home = store.home
    refresh_checkout(store, current_settings(), root, project)
    is_off = is_disabled() or os.path.exists(home.paused)
    is_off = is_off or is_excluded_here(store, project)
    answer = None if is_off else load_answer(home, project, root)
    available = uncovered(answer, harness, root) if answer else []
    given = within_budget(available, answer["budget"]) if answer else []
    waiting = [entry[0] for entry in available if entry not in given]
    covered = [entry[0] for entry in answer["norms"] if entry not in available] if answer else []
    if as_json:
        text, ids = instructions(given), [entry[0] for entry in given]
        print_json({"text": text, "given": ids, "on_prompt": waiting, "covered": covered})
        return
    if given:
        say(instructions(given))
    else:
        warn("Nothing: hookd is switched off here." if is_off else "No norm would be given here.")
    if waiting:
        warn(f"Over the budget, and given when a prompt matches: {plural(len(waiting), 'norm')}.")
    if covered:
        warn(f"Already in an instruction file or a skill: {plural(len(covered), 'norm')}.")
