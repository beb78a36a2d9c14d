"""Which norms a harness already gets from an instruction file or a released skill."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from hookd.core.files import stamp_of
from hookd.core.project import root_of
from hookd.harnesses.instructions import instruction_files
from hookd.harnesses.locations import HARNESSES
from hookd.norms.matching import covered
from hookd.skills.coverage import covering_skills
from hookd.skills.places import harnesses_loading, is_user_level
from hookd.store.database import Store
from hookd.store.norms import Norm
from hookd.store.projects import checkouts_of

_MOST_CHECKOUTS = 30


class Source(NamedTuple):
    harness: str
    checkout: str
    """Where it applies. Empty for one of the user's own files, which apply everywhere."""
    stamps: dict[str, str]
    norms: set[str]


def sources_for(store: Store, project: str, norms: Sequence[Norm]) -> list[Source]:
    """Also records, for `hookd norms` to flag, when a covering line has been removed."""
    signatures = {norm.id: norm.signature for norm in norms}
    checkouts = checkouts_of(store, project)[:_MOST_CHECKOUTS] if norms else []
    sources, written = [], set()
    by_text: dict[str, set[str]] = {}
    for checkout in ["", *checkouts] if norms else []:
        for harness in HARNESSES:
            for path, text, stamps in instruction_files(harness, checkout):
                if text not in by_text:
                    by_text[text] = covered(signatures, text)
                sources.append(Source(harness, checkout, stamps, by_text[text]))
                written |= {(norm_id, path) for norm_id in by_text[text]}
    for norm_id, folders in covering_skills(store, project).items() if norms else ():
        for folder in folders:
            sources += _skill_sources(norm_id, folder)
            written.add((norm_id, f"{folder}/SKILL.md"))
    _record(store, project, set(signatures), written)
    return [source for source in sources if source.norms]


def _skill_sources(norm_id: str, folder: str) -> list[Source]:
    checkout = "" if is_user_level(folder) else root_of(folder)
    stamps = {f"{folder}/SKILL.md": stamp_of(f"{folder}/SKILL.md")}
    return [Source(name, checkout, stamps, {norm_id}) for name in sorted(harnesses_loading(folder))]


def _record(store: Store, project: str, live: set[str], written: set[tuple[str, str]]) -> None:
    rows = store.rows("SELECT norm, path, removed_at FROM coverage WHERE project = ?", project)
    still_written = {norm_id for norm_id, _ in written}
    for norm_id, path, removed_at in rows:
        key = (norm_id, project, path)
        if (norm_id, path) in written and removed_at is None:
            written.remove((norm_id, path))
        elif norm_id in still_written or norm_id not in live or _is_no_verdict(path):
            store.execute("DELETE FROM coverage WHERE (norm, project, path) = (?, ?, ?)", *key)
        elif removed_at is None:
            store.execute(
                "UPDATE coverage SET removed_at = ? WHERE (norm, project, path) = (?, ?, ?)",
                *(store.now(), *key),
            )
    store.execute_many(
        "INSERT INTO coverage VALUES (?, ?, ?, NULL)",
        [(norm_id, project, path) for norm_id, path in written],
    )


def _is_no_verdict(path: str) -> bool:
    """Deleting a worktree, or rolling back a skill, says nothing against the rules in it."""
    return path.endswith("/SKILL.md") or not os.path.isdir(os.path.dirname(path))
