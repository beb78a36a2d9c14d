"""`hookd norms review`: go through the candidates with one key each."""

import sys

import click

from hookd.cli.context import open_store, project_here
from hookd.cli.norm_decisions import ask_wording, deciding, report
from hookd.cli.norm_details import print_evidence
from hookd.cli.output import Styled, plural, say, warn
from hookd.core.actor import require_person
from hookd.core.errors import HookdError
from hookd.store import decisions
from hookd.store.database import Store
from hookd.store.norms import Norm, all_norms, evidence_of, norms_for, norms_with, waiting

_QUOTES_SHOWN = 3
_KEYS = ("a", "e", "r", "s", "q")


@click.command()
@click.option("--all", "everything", is_flag=True, help="The candidates of every project.")
def review(everything: bool) -> None:
    """Go through the candidates, best first: accept, edit, reject or skip each.

    Example: hookd norms review --all
    """
    require_person("review norms")
    store = open_store()
    review_all(store, all_norms(store) if everything else norms_for(store, project_here(store)))


def review_all(store: Store, norms: list[Norm]) -> None:
    queue = waiting(norms)
    for number, queued in enumerate(queue, start=1):
        # An earlier answer may have settled this one too.
        for norm in waiting(norms_with(store, queued.id)):
            say(Styled(f"\n{number} of {len(queue)}  {norm.id}  {norm.project}", "dim"))
            if not _review(store, norm):
                return
    say(f"\nThat was all of {plural(len(queue), 'candidate')}." if queue else "Nothing to review.")


def _review(store: Store, norm: Norm) -> bool:
    """Returns False when the person has had enough."""
    say(Styled(f"{norm.trigger}: {norm.action}", "bold"))
    if norm.hold:
        say(Styled(f"Held back: {norm.hold}", "yellow"))
    print_evidence(evidence_of(store, norm.id), _QUOTES_SHOWN)
    say("[a]ccept  [e]dit  [r]eject  [s]kip  [q]uit")
    key = _read_key()
    if key in ("s", "q"):
        return key == "s"
    try:
        with deciding(store):
            if key == "e":
                trigger, action = ask_wording(norm)
                decisions.edit(store, norm, trigger=trigger, action=action)
            else:
                decisions.decide(store, norm, "confirmed" if key == "a" else "rejected")
    except HookdError as error:
        warn(f"{error} {error.remedy}")
        return _review(store, norm)
    report(store, norm.id, "Rejected" if key == "r" else "Accepted")
    return True


def _read_key() -> str:
    while True:
        key = click.getchar() if sys.stdin.isatty() else sys.stdin.readline()[:1] or "q"
        if key.lower() in _KEYS:
            return key.lower()
