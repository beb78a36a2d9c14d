"""Which revision of which skill each session loaded."""

import os
from collections.abc import Sequence

from hookd.core.errors import HookdError
from hookd.harnesses.session import Act
from hookd.safety.redaction import redact
from hookd.skills.inventory import Skill
from hookd.skills.places import PROJECT_ROOTS, Place, place_of, roots_seen_from
from hookd.skills.revision import MAIN, current_revision, last_change
from hookd.store.database import Store


def record(store: Store, session_id: str, cwd: str, acts: Sequence[Act]) -> None:
    """Note a stored session's acts of kind `skill`. What is noted once is never rewritten."""
    session = acts and store.row("SELECT * FROM sessions WHERE id = ?", session_id)
    if not session:
        return
    noted = set(store.column("SELECT act_id FROM skill_uses WHERE session = ?", session_id))
    for act in acts:
        if act.id in noted:
            continue
        folder = _folder(act, cwd, session["harness"])
        # Gemini CLI reads its skills when it starts, and the others when one is called.
        earliest = min(session["started_at"], act.at) if session["harness"] == "gemini" else act.at
        place = _place(folder, cwd, session["project"])
        store.execute(
            "INSERT OR IGNORE INTO skill_uses VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *(session_id, act.id, *map(redact, (act.detail, folder, *place))),
            *(_revision_throughout(store, folder, earliest, act.at), act.line, act.at),
        )


def _folder(act: Act, cwd: str, harness: str) -> str:
    if not (cwd + act.path + act.detail).isprintable():
        return ""
    if act.path:
        path = os.path.join(cwd, os.path.expanduser(act.path))
        return os.path.realpath(path) if os.path.isabs(path) else ""
    named = {
        os.path.realpath(f"{root}/{act.detail}")
        for root, harnesses in (roots_seen_from(cwd) if cwd else {}).items()
        if harness in harnesses and os.path.isfile(f"{root}/{act.detail}/{MAIN}")
    }
    return named.pop() if len(named) == 1 else ""


def _place(folder: str, cwd: str, project: str) -> Place:
    if not folder:
        return Place("", "")
    inside = folder.removeprefix(f"{os.path.realpath(cwd)}/")
    # A deleted worktree can no longer say which project it was, but its session can.
    if os.path.dirname(inside) in PROJECT_ROOTS and not os.path.isdir(cwd):
        return Place(project, inside)
    return place_of(folder)


def _revision_throughout(store: Store, folder: str, start: float, end: float) -> str | None:
    """The revision that a folder is known to have had from `start` to `end`."""
    replaced = store.value(
        "SELECT old_revision FROM releases WHERE folder = ? AND old_since <= ? AND at > ?",
        *(folder, start, end),
    )
    if replaced:
        return str(replaced)
    if not folder or not os.path.isfile(f"{folder}/{MAIN}"):
        return None
    revision = current_revision(folder)
    try:
        return revision if last_change(folder) <= start else None
    except (OSError, HookdError):
        return None


def uses_of(store: Store, folder: str) -> dict[str | None, int]:
    """How many sessions loaded each revision. None stands for those where it is not known."""
    rows = store.rows(
        "SELECT revision, count(DISTINCT session) AS sessions FROM skill_uses"
        " WHERE folder = ? OR project = ? AND path = ? GROUP BY revision ORDER BY min(at)",
        *(folder, *place_of(folder)),
    )
    return {row["revision"]: row["sessions"] for row in rows}


def sessions_using(store: Store, skill: Skill) -> tuple[int, float | None]:
    """How many, and when last. A plugin's skill goes by name, since each version has a folder."""
    sessions, last_at = store.rows(
        "SELECT count(DISTINCT session), max(at) FROM skill_uses"
        " WHERE folder = ? OR project = ? AND path = ? OR name = ? AND instr(name, ':')",
        *(skill.folder, *place_of(skill.folder), skill.name),
    )[0]
    return sessions, last_at
