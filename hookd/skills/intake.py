"""Turns what a person or an agent hands in into the files and citations of a proposal."""

import os
from collections.abc import Iterable

from hookd.core.errors import HookdError
from hookd.norms.matching import covered
from hookd.skills.diffs import rebased
from hookd.skills.document import text_of
from hookd.skills.occasions import occasions_of
from hookd.skills.proposals import MAX_CHANGED_BYTES
from hookd.skills.revision import CASES_FOLDER, MAIN, Files, read_files
from hookd.store.database import Store
from hookd.store.norms import get_norm
from hookd.store.proposals import Change, Citation


def files_from(source: str, base: Files, earlier: Iterable[Change] = ()) -> Files:
    """A folder stands for the whole skill. A file, or `-` for stdin, stands for its SKILL.md.

    With a file, the `earlier` revision's changes to other files are kept.
    """
    if os.path.isdir(source):
        # A draft's author may never see the sealed cases. To delete them would also print them.
        cases = {path: base[path] for path in base if path.startswith(f"{CASES_FOLDER}/")}
        return cases | read_files(source)
    with open(0 if source == "-" else source, "rb") as file:
        content = file.read(MAX_CHANGED_BYTES + 1)
    return {**rebased([each for each in earlier if each.path != MAIN], base), MAIN: content}


def cite(store: Store, norm_ids: Iterable[str], files: Files) -> list[Citation]:
    """Refuses a norm that the text does not state, since citing it would end its delivery."""
    lines = text_of(files.get(MAIN, b"")).splitlines()
    citations = []
    for norm in (get_norm(store, prefix) for prefix in norm_ids):
        stating = (
            line
            for line in lines
            if norm.action.casefold() in line.casefold() or covered({"": norm.signature}, line)
        )
        if (wording := next(stating, None)) is None:
            raise HookdError(f"The proposed {MAIN} does not state norm {norm.id}: {norm.action}")
        evidence = [each.document() for each in occasions_of(store, norm)]
        citations.append(Citation(norm.id, norm.action, wording.strip("-* \t"), evidence))
    return citations
