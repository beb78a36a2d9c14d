"""What happened in sessions, each act counted once however many transcripts hold a copy."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from hookd.store.database import Store


class ActRow(NamedTuple):
    id: str
    kind: str
    line: int
    at: float
    text: str
    call_kind: str | None = None
    cues: str = ""
    transcript: str = ""
    dismissed: bool = False


def add_acts(store: Store, transcript: int, acts: Sequence[ActRow]) -> None:
    store.execute_many(
        "INSERT OR IGNORE INTO acts (transcript, id, kind, line, at, text, call_kind, cues)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(transcript, *act[:7]) for act in acts],
    )


def remove_acts(store: Store, transcript: int) -> list[str]:
    """Returns the ids of the acts that the transcript was counting."""
    counted = store.column("SELECT id FROM acts WHERE transcript = ? AND NOT is_copy", transcript)
    if store.value("SELECT 1 FROM acts WHERE transcript = ? LIMIT 1", transcript):
        store.execute("DELETE FROM acts WHERE transcript = ?", transcript)
    return counted


def settle_copies(store: Store, transcript: int, act_ids: Sequence[str]) -> set[str]:
    """Choose which transcript counts each act, and return the sessions that share any.

    A fork copies its parent and goes on, so the session that ended first is the original.
    """
    shared = store.column(
        "SELECT DISTINCT acts.id FROM json_each(?) JOIN acts ON acts.id = value"
        " WHERE transcript != ?",
        *(json.dumps(act_ids), transcript),
    )
    if not shared:
        return set()
    copies = store.rows(
        "SELECT acts.id, acts.transcript, sessions.id FROM json_each(?)"
        " JOIN acts ON acts.id = value JOIN transcripts ON transcripts.id = acts.transcript"
        " JOIN sessions ON sessions.id = transcripts.session"
        " ORDER BY sessions.ended_at, sessions.id, is_subagent, transcripts.path",
        json.dumps(shared),
    )
    owners: dict[str, int] = {}
    store.execute_many(
        "UPDATE acts SET is_copy = ? WHERE transcript = ? AND id = ?",
        [(owners.setdefault(act, holder) != holder, holder, act) for act, holder, _ in copies],
    )
    return {session for _, _, session in copies}


def acts_of(store: Store, session: str) -> list[ActRow]:
    rows = store.rows(
        "SELECT acts.id, kind, line, acts.at, text, call_kind, cues, path,"
        " kind = 'correction' AND acts.id IN (SELECT act_id FROM dismissals)"
        " FROM transcripts JOIN acts ON acts.transcript = transcripts.id"
        " WHERE session = ? AND NOT is_copy",
        session,
    )
    return list(map(ActRow._make, rows))
