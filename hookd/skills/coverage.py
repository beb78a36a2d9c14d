"""Norms that a released skill now states, so that they need not be delivered as well."""

import json
import os

from hookd.skills.document import text_of
from hookd.skills.places import Place, folder_at, is_user_level
from hookd.skills.revision import MAIN
from hookd.store.database import Store
from hookd.store.projects import GLOBAL, checkouts_of, known_projects, mark_stale

# Later evidence may reword a norm without changing it. Only a person's edit ends its coverage.
_RELEASED = """
SELECT cited.norm, cited.wording, proposals.project, proposals.path, proposals.checkouts,
       norms.project AS norm_project, norms.scope
FROM proposals JOIN proposal_norms AS cited ON cited.proposal = proposals.id
JOIN norms ON norms.id = cited.norm
WHERE proposals.state = 'applied' AND NOT EXISTS (
    SELECT 1 FROM decisions WHERE norm = cited.norm AND (kind = 'edited' AND at > cited.at
        OR kind IN ('edited', 'added') AND at >= cited.at AND norms.action != cited.action))
ORDER BY proposals.rowid, cited.norm
"""


def covering_skills(store: Store, project: str) -> dict[str, list[str]]:
    """For each covered norm of a project, the folders of the skills that state it.

    `places.harnesses_loading` says which harnesses a folder serves.
    """
    covering: dict[str, list[str]] = {}
    for norm, scope, folder in _covered(store):
        if scope in (project, GLOBAL) and folder not in covering.setdefault(norm, []):
            covering[norm].append(folder)
    return covering


def _covered(store: Store) -> list[tuple[str, str, str]]:
    """Each norm that is stated, the project where that counts or GLOBAL, and the folder."""
    covered = []
    for row in store.rows(_RELEASED):
        place = Place(row["project"], row["path"])
        checkouts = [*json.loads(row["checkouts"]), *checkouts_of(store, place.project)]
        folder = folder_at(place, checkouts)
        if folder and _flat(row["wording"]) in _flat(_main_text(folder)):
            if row["scope"] != "global":
                scope = row["norm_project"]
            else:
                scope = GLOBAL if is_user_level(folder) else place.project or folder
            covered.append((row["norm"], scope, folder))
    return covered


def _main_text(folder: str) -> str:
    try:
        with open(os.path.join(folder, MAIN), "rb") as file:
            return text_of(file.read())
    except OSError:
        return ""


def _flat(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def notice_changes(store: Store) -> bool:
    """Have answers rendered again if coverage has changed, as when a skill is deleted by hand."""
    now = json.dumps(_covered(store))
    if now == (store.value("SELECT value FROM facts WHERE name = 'skill_coverage'") or "[]"):
        return False
    with store.transaction():
        store.put("facts", {"name": "skill_coverage", "value": now})
        mark_stale(store, known_projects(store))
    return True
