"""Puts digests in the store. Keeping the same one twice changes nothing."""

import os
import sqlite3
from typing import Any

from hookd.config.settings import Settings
from hookd.core.files import stamp_of
from hookd.harnesses.session import Session
from hookd.hook.switches import disabled_mark, exclusions, is_excluded
from hookd.pipeline.digest import VERSION, Digest, Job, reason_for
from hookd.pipeline.placing import place
from hookd.pipeline.privacy import blackouts
from hookd.pipeline.summary import rescore
from hookd.skills import usage
from hookd.store.acts import add_acts, remove_acts, settle_copies
from hookd.store.database import Store
from hookd.store.deliveries import record_observed, watches_for
from hookd.store.findings import add_findings, attribute_findings
from hookd.store.projects import mark_stale

_BAD_DATA = (ValueError, OverflowError, sqlite3.IntegrityError, sqlite3.DataError)


def job_for(store: Store, path: str, session: str = "") -> Job:
    """Where to go on reading a transcript, and which delivered norms to watch for."""
    known = store.row("SELECT * FROM transcripts WHERE path = ?", path)
    if known is None or not known["session"]:
        return Job(path, watches=watches_for(store, session, False) if session else [])
    watches = watches_for(store, known["session"], known["is_subagent"])
    if known["version"] != VERSION:
        return Job(path, watches=watches)
    return Job(path, known["cursor"], known["carried"], watches)


class Keeper:
    """Lives for one transaction, and scores the sessions that changed in `finish`."""

    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._settings = settings
        self._excluded = exclusions(store.home)
        self._blackouts = blackouts(store)
        self._changed: set[str] = set()

    def keep(self, digest: Digest, *, announced: bool = False) -> None:
        if self._is_overtaken(digest):
            return
        connection = self._store.connection
        connection.execute("SAVEPOINT digest")
        try:
            if digest.header:
                self._keep(digest, digest.header, announced)
        except _BAD_DATA as error:
            connection.execute("ROLLBACK TO digest")
            digest.header, digest.problem = None, reason_for(error)
        connection.execute("RELEASE digest")
        if not digest.header and os.path.lexists(digest.path):
            # A harness creates its transcript a moment before it writes to it.
            is_problem = not digest.is_foreign or (announced and digest.stamp[:2] != "0:")
            self._note(digest, announced, problem=digest.problem if is_problem else None)

    def finish(self) -> None:
        for session in self._changed:
            rescore(self._store, session, self._settings.friction)
        # A mix of weights matches no settings, so the maintain pass scores everything again.
        self._store.execute(
            "INSERT INTO facts VALUES ('scored_with', ?)"
            " ON CONFLICT DO UPDATE SET value = '' WHERE value != excluded.value",
            repr(self._settings.friction),
        )

    def _is_overtaken(self, digest: Digest) -> bool:
        """Whether the file has changed since, and another pass has kept it as it is now."""
        kept = self._store.value("SELECT stamp FROM transcripts WHERE path = ?", digest.path)
        return bool(kept and digest.stamp and digest.stamp != kept == stamp_of(digest.path))

    def _note(self, digest: Digest, announced: bool, **columns: Any) -> sqlite3.Row:
        columns = {"stamp": digest.stamp, "version": VERSION, "cursor": ""} | columns
        return self._store.rows(
            f"INSERT INTO transcripts (path, first_read_at, announced, {', '.join(columns)})"
            f" VALUES (?, ?, ?{', ?' * len(columns)}) ON CONFLICT (path) DO UPDATE SET"
            f" {', '.join(f'{name} = excluded.{name}' for name in columns)} RETURNING *",
            digest.path,
            *(self._store.now(), announced, *columns.values()),
        )[0]

    def _keep(self, digest: Digest, header: Session, announced: bool) -> None:
        store, session = self._store, header.session_id
        project = place(store, header, digest.path)
        is_off = is_excluded(self._excluded, project, header.cwd) or (
            disabled_mark(store.home, session).exists()
        )
        if is_off or not self._drop_unwatched(digest, header, project):
            self._note(digest, announced, problem=None)
            return
        earlier = store.value("SELECT session FROM transcripts WHERE path = ?", digest.path)
        transcript = self._note(
            digest,
            announced,
            session=session,
            is_subagent=header.mode == "subagent",
            cursor=header.cursor,
            carried=digest.carried,
            skipped_lines=header.skipped_lines,
            problem=None,
        )
        self._put_session(header, project, digest.path)
        touched = [act.id for act in digest.acts]
        if header.from_start:
            touched += self._clear(transcript, header)
            transcript = self._take_over_moved(transcript, header, touched)
        add_acts(store, transcript["id"], digest.acts)
        self._changed |= {session, earlier or session}
        self._changed |= settle_copies(store, transcript["id"], touched)
        for finding in digest.findings:
            finding.session, finding.transcript = session, digest.path
        found_at, was_announced = transcript["first_read_at"], transcript["announced"]
        add_findings(store, project, digest.findings, found_at, was_announced)
        attribute_findings(store, digest.path, digest.attributed_to_line)
        if digest.watches:
            record_observed(store, session, digest.watches)
        elif header.from_start and watches_for(store, session, header.mode == "subagent"):
            # Only reading it told whose transcript it is. Next time its calls are read too.
            read_again(store, "path = ?", digest.path)
        if digest.skills:
            usage.record(store, session, header.cwd, digest.skills)
        if header.from_start or digest.acts or digest.findings:
            mark_stale(store, [project])

    def _drop_unwatched(self, digest: Digest, header: Session, project: str) -> bool:
        """Drop what happened during a pause or before a purge. Returns whether any time is left."""
        for scope, since, until in self._blackouts:
            if scope not in ("", project) or until < header.started_at:
                continue
            if since <= header.started_at and header.ended_at <= until:
                return False
            digest.acts = [act for act in digest.acts if not since <= act.at <= until]
            digest.skills = [act for act in digest.skills if not since <= act.at <= until]
            digest.findings = [each for each in digest.findings if not since <= each.at <= until]
        return True

    def _put_session(self, header: Session, project: str, path: str) -> None:
        row = {
            "id": header.session_id,
            "harness": header.harness,
            "project": project,
            "cwd": header.cwd,
            "mode": header.mode,
            "transcript": path,
            "git_commit": header.commit,
            "started_at": header.started_at,
            "ended_at": header.ended_at,
        }
        if known := self._store.row("SELECT * FROM sessions WHERE id = ?", header.session_id):
            rank = (header.mode == "subagent", path)
            known_rank = (known["mode"] == "subagent", known["transcript"])
            if known_rank < rank and (rank[0] or os.path.exists(known["transcript"])):
                row = {name: known[name] for name in row}
            row["started_at"] = min(header.started_at, known["started_at"])
            row["ended_at"] = max(header.ended_at, known["ended_at"])
        self._store.put("sessions", row)

    def _clear(self, transcript: sqlite3.Row, header: Session) -> list[str]:
        """Void an earlier reading. Evidence from a stretch that the file has lost stays."""
        self._store.execute(
            "DELETE FROM findings WHERE transcript = ? AND at BETWEEN ? AND ?",
            *(transcript["path"], header.started_at, header.ended_at),
        )
        return remove_acts(self._store, transcript["id"])

    def _take_over_moved(
        self, transcript: sqlite3.Row, header: Session, act_ids: list[str]
    ) -> sqlite3.Row:
        """Replace the same transcript at a path where it no longer is, as after `codex archive`."""
        for old in self._store.rows(
            "SELECT * FROM transcripts WHERE session = ? AND id != ? AND EXISTS"
            " (SELECT 1 FROM acts WHERE transcript = transcripts.id AND acts.id = ?)",
            *(header.session_id, transcript["id"], act_ids[0] if act_ids else ""),
        ):
            if not os.path.exists(old["path"]):
                act_ids += self._clear(old, header)
                self._store.execute("DELETE FROM transcripts WHERE id = ?", old["id"])
                transcript = self._store.rows(
                    "UPDATE transcripts SET first_read_at = ?, announced = ? WHERE id = ?"
                    " RETURNING *",
                    *(old["first_read_at"], old["announced"], transcript["id"]),
                )[0]
        return transcript


def read_again(store: Store, condition: str, *values: object) -> None:
    """Have transcripts read from their start, at the next event or sweep."""
    store.execute(f"UPDATE transcripts SET version = '' WHERE {condition}", *values)
