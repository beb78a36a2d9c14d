"""A session's counts, signals and score, as `hookd score` and `hookd sessions` give them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, cast

import orjson

from hookd.config.friction import FrictionSettings
from hookd.core.actor import actor
from hookd.core.errors import HookdError
from hookd.core.project import project_of
from hookd.core.times import iso
from hookd.friction.score import Mark, MarkKind, score
from hookd.harnesses.session import CallKind
from hookd.pipeline.digest import Job, digest
from hookd.store.acts import ActRow, acts_of
from hookd.store.database import Store
from hookd.store.projects import mark_stale

_COUNTS = {
    "human_prompts": "prompt",
    "interrupts": "interrupt",
    "rejections": "rejection",
    "policy_denials": "policy_denial",
    "corrections": "correction",
    "tool_errors": "tool_error",
    "commits": "commit",
}
_STORED_COUNTS = ("human_prompts", "corrections", "interrupts", "rejections", "tool_errors")
_FROM_HEADER = ("harness", "mode", "started_at", "ended_at", "skipped_lines")
_SCORED = ("interrupt", "rejection", "correction", "tool_error", "commit")


def in_order(acts: Sequence[ActRow]) -> list[ActRow]:
    """Lines order one file better than its clock does. Only the clock can order several."""
    if len({act.transcript for act in acts}) > 1:
        return sorted(acts, key=lambda act: (act.at, act.transcript, act.line, act.kind, act.id))
    return sorted(acts, key=lambda act: (act.line, act.at, act.kind, act.id))


def summarise(
    session: Mapping[str, Any], acts: Sequence[ActRow], settings: FrictionSettings
) -> dict[str, Any]:
    counted = in_order([act for act in acts if not act.dismissed])
    scored = [act for act in counted if act.kind in _SCORED]
    marks = [
        Mark(cast(MarkKind, act.kind), act.line, cast(CallKind | None, act.call_kind))
        for act in scored
    ]
    result = score(marks, settings)
    kinds = Counter(act.kind for act in counted)
    return {
        "transcript": session["transcript"],
        "harness": session["harness"],
        "session_id": session["id"],
        "project": session["project"],
        "mode": session["mode"],
        "started_at": iso(session["started_at"]),
        "ended_at": iso(session["ended_at"]),
        "score": result.total,
        "high_friction": result.total >= settings.threshold,
        "skills": list(dict.fromkeys(act.text for act in counted if act.kind == "skill")),
        "counts": {name: kinds[kind] for name, kind in _COUNTS.items()},
        "skipped_lines": session["skipped_lines"],
        "signals": [
            _signal(act, part.points, part.note, session["transcript"])
            for act, part in zip(scored, result.parts, strict=True)
            if act.kind != "commit"
        ],
    }


def _signal(act: ActRow, points: float, note: str, transcript: str) -> dict[str, Any]:
    signal = {"kind": act.kind, "line": act.line, "quote": act.text, "points": points}
    if note:
        signal["note"] = note
    if act.cues:
        signal["cues"] = act.cues.split(", ")
    if act.transcript not in ("", transcript):
        signal["transcript"] = act.transcript
    return signal


def rescore(store: Store, session_id: str, settings: FrictionSettings) -> None:
    session = store.row(
        "SELECT *, (SELECT sum(skipped_lines) FROM transcripts WHERE session = ?1)"
        " AS skipped_lines FROM sessions WHERE id = ?1",
        session_id,
    )
    if session is None:
        return
    summary = summarise(dict(session), acts_of(store, session_id), settings)
    store.execute(
        "UPDATE sessions SET score = ?, high_friction = ?,"
        f" {', '.join(f'{name} = ?' for name in _STORED_COUNTS)} WHERE id = ?",
        *(summary["score"], summary["high_friction"]),
        *(summary["counts"][name] for name in _STORED_COUNTS),
        session_id,
    )
    store.execute(
        "INSERT OR REPLACE INTO session_summaries VALUES (?, ?, ?)",
        *(session["ended_at"], session_id, orjson.dumps(summary).decode()),
    )


def summarise_file(path: str, settings: FrictionSettings) -> dict[str, Any]:
    result = digest(Job(path))
    if result.header is None:
        raise HookdError(result.problem)
    header = result.header
    session = {
        "id": header.session_id,
        "transcript": path,
        "project": project_of(header.cwd, header.remote) if header.cwd else None,
        **{name: getattr(header, name) for name in _FROM_HEADER},
    }
    once_each = {(act.id, act.kind): act for act in reversed(result.acts)}
    return summarise(session, list(once_each.values()), settings)


def dismiss_correction(
    store: Store, session: str, line: int, settings: FrictionSettings, *, undo: bool
) -> None:
    corrections = [act for act in in_order(acts_of(store, session)) if act.kind == "correction"]
    chosen = [act.id for act in corrections if act.line == line]
    if not chosen:
        lines = ", ".join(str(act.line) for act in corrections) or "none"
        raise HookdError(f"Line {line} is not a correction. That session's are: {lines}.")
    with store.decision():
        for act_id in chosen:
            if undo:
                store.execute("DELETE FROM dismissals WHERE act_id = ?", act_id)
            else:
                store.put("dismissals", {"act_id": act_id, "at": store.now(), "actor": actor()})
        rescore(store, session, settings)
        mark_stale(store, store.column("SELECT project FROM sessions WHERE id = ?", session))
