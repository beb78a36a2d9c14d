"""A skill as an agent under test is given it, which is without its cases."""

import os
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from hookd.skills.document import text_of
from hookd.skills.places import Place
from hookd.skills.revision import CASES_FOLDER, MAIN, Files, revision_of


@dataclass(frozen=True)
class Version:
    files: Files
    """Empty for no skill at all."""

    @cached_property
    def hash(self) -> str:
        return revision_of(self.files)

    @property
    def text(self) -> str:
        return text_of(self.files.get(MAIN, b""))


NO_SKILL = Version({})


def version_of(files: Files, case_files: Collection[bytes] = ()) -> Version:
    """A cases file is told by its content, so that a copy under another name stays out too."""
    shown = {
        path: content
        for path, content in files.items()
        if content not in case_files
        and not path.startswith(f"{CASES_FOLDER}/")
        and os.path.basename(path) != "evals.json"
    }
    return Version(shown) if MAIN in shown else NO_SKILL


def skill_key(place: Place) -> str:
    return "\n".join(place)
