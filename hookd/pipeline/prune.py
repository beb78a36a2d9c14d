"""Lets go of what has been kept for long enough."""

import os

from hookd.config.settings import Settings
from hookd.core.files import names_in, remove
from hookd.core.times import DAY
from hookd.pipeline.summary import rescore
from hookd.store.database import Store
from hookd.store.projects import mark_stale

_MARK_DAYS = 30


def prune(store: Store, settings: Settings) -> int:
    """Age counts from when a thing happened or was first read, whichever is later."""
    messages_before = store.now() - settings.retention.message_days * DAY
    sessions_before = store.now() - settings.retention.session_days * DAY
    return (
        _expire_messages(store, settings, messages_before)
        + _expire_unused_findings(store, messages_before)
        + _expire_sessions(store, sessions_before)
        + _forget_missing_files(store)
        + _expire_marks(store)
    )


def _expire_messages(store: Store, settings: Settings, before: float) -> int:
    expired = "at < ?1 AND text != '' AND kind != 'skill'"
    transcripts = store.rows(
        "SELECT id, session FROM transcripts WHERE first_read_at < ?1"
        f" AND EXISTS (SELECT 1 FROM acts WHERE transcript = transcripts.id AND {expired})",
        before,
    )
    for transcript, session in transcripts:
        with store.transaction():
            store.execute(
                f"UPDATE acts SET text = '' WHERE transcript = ?2 AND {expired}", before, transcript
            )
            rescore(store, session, settings.friction)
    return len(transcripts)


def _expire_unused_findings(store: Store, before: float) -> int:
    """Findings that no norm rests on are only messages. A faded norm goes with its evidence."""
    with store.transaction():
        projects = store.column(
            "DELETE FROM findings WHERE max(at, found_at) < ?"
            " AND project NOT IN (SELECT project FROM stale_projects)"
            " AND (transcript, line) NOT IN ("
            "  SELECT json_extract(value, '$.transcript'), json_extract(value, '$.line')"
            "  FROM norms, json_each(evidence)"
            "  WHERE own_status != 'faded' AND json_extract(value, '$.line') IS NOT NULL)"
            " RETURNING project",
            before,
        )
        mark_stale(store, set(projects))
    return len(projects)


def _expire_sessions(store: Store, before: float) -> int:
    with store.transaction():
        sessions = store.column(
            "DELETE FROM sessions WHERE ended_at < ?1 AND NOT EXISTS"
            " (SELECT 1 FROM transcripts WHERE session = sessions.id AND first_read_at >= ?1)"
            " RETURNING id",
            before,
        )
        for session in sessions:
            detach_transcripts(store, session)
        for table in ("visits", "deliveries", "omissions", "reflections"):
            store.execute(f"DELETE FROM {table} WHERE at < ?", before)
    return len(sessions)


def detach_transcripts(store: Store, session: str) -> None:
    """Keep only each file's stamp, so that the sweep does not take it for a new one."""
    store.execute(
        "DELETE FROM acts WHERE transcript IN (SELECT id FROM transcripts WHERE session = ?)",
        session,
    )
    store.execute(
        "UPDATE transcripts SET session = NULL, cursor = '', carried = '' WHERE session = ?",
        session,
    )


def _forget_missing_files(store: Store) -> int:
    rows = store.rows("SELECT id, path FROM transcripts WHERE session IS NULL OR problem != ''")
    gone = [(row["id"],) for row in rows if not os.path.exists(row["path"])]
    with store.transaction():
        store.execute_many("DELETE FROM transcripts WHERE id = ? AND session IS NULL", gone)
        store.execute_many("UPDATE transcripts SET problem = NULL WHERE id = ?", gone)
    return len(gone)


def _expire_marks(store: Store) -> int:
    folder = f"{store.home.marks}/sessions"
    # The mark of a disabled session must last as long as its transcript might.
    paths = [f"{folder}/{name}" for name in names_in(folder) if not name.endswith(".off")]
    old = [path for path in paths if os.path.getmtime(path) < store.now() - _MARK_DAYS * DAY]
    for path in old:
        remove(path)
    return len(old)
