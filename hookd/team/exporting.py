"""Which norms an export holds, and writing it without harming what is there."""

import os
import stat

from hookd.core.errors import HookdError
from hookd.core.files import write_atomically
from hookd.store.database import Store
from hookd.store.norms import all_norms, evidence_of, norms_for
from hookd.team.formats import PortableNorm, to_instincts, to_json
from hookd.team.importing import read_text
from hookd.team.markdown import from_markdown, section_of, to_markdown, with_section

WRITERS = {"json": to_json, "markdown": to_markdown, "instincts": to_instincts}


def exportable(store: Store, project: str, scope: str, quotes: bool) -> list[PortableNorm]:
    """The live norms. `scope` is `project`, `global`, `here` for both, or `all`."""
    norms = [
        n for n in (all_norms(store) if scope == "all" else norms_for(store, project)) if n.live
    ]
    if scope == "project":
        norms = [norm for norm in norms if norm.project == project]
    elif scope == "global":
        norms = [norm for norm in norms if norm.scope == "global"]
    # In the order of teaching, so that a shift of confidence makes no diff in a tracked file.
    return [
        PortableNorm(
            id=norm.id,
            trigger=norm.trigger,
            action=norm.action,
            confidence=norm.confidence,
            scope=norm.scope,
            project=norm.project if scope == "all" and norm.scope != "global" else None,
            check=norm.check,
            quotes=_quotes(store, norm.id) if quotes else None,
        )
        for norm in sorted(norms, key=lambda norm: (norm.first_at, norm.id))
    ]


def _quotes(store: Store, norm_id: str) -> list[str]:
    said = [item for item in evidence_of(store, norm_id) if item["kind"] != "contrary"]
    return list(dict.fromkeys(" ".join(item["quote"].split()) for item in said if item["line"]))


def write_export(path: str, text: str, overwrite: bool) -> None:
    if os.path.lexists(path) and not overwrite:
        raise HookdError(f"{path} exists.", "Add --force to replace it.")
    _replace(path, text, 0o600)


def update_section(path: str, section: str) -> list[str]:
    """Returns the actions that the section had and no longer has."""
    document = read_text(path) if os.path.exists(path) else ""
    updated = with_section(document, section, path)
    if updated != document:
        _replace(path, updated, 0o644)
    kept = {norm.action for norm in from_markdown(section)}
    before = [norm.action for norm in from_markdown(section_of(document, path))]
    return [action for action in before if action not in kept]


def _replace(path: str, text: str, mode: int) -> None:
    target = os.path.realpath(path)  # CLAUDE.md is often a link to AGENTS.md
    if os.path.exists(target):
        if not os.path.isfile(target):
            raise HookdError(
                f"{path} is not a regular file.", "Without a file, the export is printed."
            )
        mode = stat.S_IMODE(os.stat(target).st_mode)
    elif not os.path.isdir(os.path.dirname(target)):
        raise HookdError(f"There is no folder {os.path.dirname(path)}.")
    write_atomically(target, text.encode(), mode=mode)
