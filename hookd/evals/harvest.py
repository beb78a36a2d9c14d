"""Drafts cases from real sessions, and records the person's review of them."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any, NamedTuple

from hookd.core.actor import require_person
from hookd.core.checks import BROKEN, describe
from hookd.core.errors import HookdError
from hookd.core.files import write_atomically
from hookd.core.project import checkout_of
from hookd.evals.casefile import MAX_CASES, read_case_file, read_document
from hookd.evals.cases import HARVESTED
from hookd.evals.checking import verdicts_on
from hookd.evals.hashing import digest
from hookd.evals.workspace import git
from hookd.harnesses.reading import read_session
from hookd.harnesses.session import Session
from hookd.safety.redaction import redact
from hookd.store.acts import ActRow, acts_of
from hookd.store.database import Store
from hookd.store.norms import Norm, evidence_of
from hookd.store.projects import checkouts_of

# "Yes" and "go on" are no task.
_SHORTEST_TASK = 12
_LONGEST_TASK = 20_000
_OBJECTIONS = ("correction", "rejection", "interrupt")
_DISCARDED = "discarded"

Draft = dict[str, Any]


class Harvest(NamedTuple):
    added: list[Draft]
    known: int
    """Drafts that the file has already, or that the person discarded."""


def harvest(store: Store, norms: list[Norm], path: Path) -> Harvest:
    """Adds to the file, and never changes a case that is in it."""
    document = _read(path) if path.exists() else {}
    entries = document.setdefault("evals", [])
    known = {entry.get("id") for entry in entries} | set(document.get(_DISCARDED, ()))
    drafts = {draft["id"]: draft for draft in _drafts(store, norms)}
    new = [draft for name, draft in drafts.items() if name not in known]
    added = new[: max(0, MAX_CASES - len(entries))]
    if added:
        entries += added
        _write(path, document)
    return Harvest(added, len(drafts) - len(new))


def _drafts(store: Store, norms: list[Norm]) -> Iterator[Draft]:
    evidence = [(item, norm) for norm in norms for item in evidence_of(store, norm.id)]
    evidence = [
        pair for pair in evidence if pair[0]["transcript"] and pair[0]["kind"] != "contrary"
    ]
    evidence.sort(key=_transcript_of)
    for transcript, pairs in groupby(evidence, _transcript_of):
        whole = _read_if_there(transcript)
        for item, norm in pairs:
            if session := store.row("SELECT * FROM sessions WHERE id = ?", item["session"]):
                acts = [a for a in acts_of(store, session["id"]) if a.transcript == transcript]
                asked = _corrected_task(acts, whole, norm, item["line"])
                if asked and (prompt := _full_text(asked, whole)):
                    yield _draft(asked, prompt, norm) | {
                        **_workspace(store, dict(session), asked.at),
                        "session": session["id"],
                        "correction": item["quote"],
                    }


def _transcript_of(pair: tuple[dict[str, Any], Norm]) -> str:
    return str(pair[0]["transcript"])


def _read_if_there(transcript: str) -> Session:
    try:
        return read_session(transcript)
    except (HookdError, OSError):
        return Session("", "")


def _corrected_task(acts: list[ActRow], whole: Session, norm: Norm, line: int) -> ActRow | None:
    """The request that the agent had got wrong when the person spoke at `line`."""
    objections = {act.line for act in acts if act.kind in _OBJECTIONS and not act.dismissed}
    prompts = [act for act in acts if act.kind == "prompt" and act.line < line]
    tasks = [a for a in prompts if a.line not in objections and len(a.text) >= _SHORTEST_TASK]
    task = max(tasks, key=lambda act: act.line, default=None)
    # A run has none of the person's commands, so one that began with a command cannot be replayed.
    if not task or task.text.startswith("/"):
        return None
    calls = [call for call in whole.calls if task.line < call.line <= line]
    was_broken = norm.check and BROKEN in verdicts_on(norm.check, calls, whole.cwd)
    since = max(act.line for act in prompts)
    return task if was_broken or any(since < at <= line for at in objections) else None


def _full_text(asked: ActRow, whole: Session) -> str:
    """The database keeps only the start of a long message, and the transcript may be gone."""
    stored = "" if asked.text.endswith("…") else asked.text
    text = next((message.text for message in whole.messages if message.id == asked.id), stored)
    return redact(text) if len(text) <= _LONGEST_TASK else ""


def _draft(asked: ActRow, prompt: str, norm: Norm) -> Draft:
    rule = f"The answer keeps to this rule: {norm.action}"
    return {
        "id": digest(asked.id, norm.id)[:8],
        "prompt": prompt,
        "checks": [{"tool_calls": describe(norm.check)} if norm.check else {"judge": rule}],
        # Commands are judged as attempts, until the person allows them to run.
        "allowed_tools": ["read", "edit"],
        "denied_tools": ["shell"],
        "origin": HARVESTED,
        "reviewed": False,
        "norm": norm.id,
    }


def _workspace(store: Store, session: Mapping[str, Any], at: float) -> Draft:
    folders = [session["cwd"], *checkouts_of(store, session["project"])]
    checkout = next(filter(None, map(checkout_of, filter(os.path.isdir, folders))), None)
    if not checkout:
        return {}
    if session["git_commit"]:
        return {"workspace": checkout, "commit": session["git_commit"]}
    with suppress(HookdError):
        if commit := git(Path(checkout), "rev-list", "-1", f"--before=@{at:.0f}", "HEAD").strip():
            return {"workspace": checkout, "commit": commit, "commit_told_by_date": True}
    return {"workspace": checkout}


def awaiting_review(path: Path) -> list[Draft]:
    return [entry for entry in _read(path).get("evals", []) if _awaits(entry)]


def _awaits(entry: Draft) -> bool:
    return entry.get("origin") == HARVESTED and not entry.get("reviewed")


def review(path: Path, draft: Draft, keep: bool) -> None:
    """A discarded draft's id is remembered, so that harvesting does not bring it back."""
    require_person("review a case")
    document = _read(path)
    if draft not in document.get("evals", []):
        raise HookdError(f"That case has changed in {path} meanwhile.", "Review it again.")
    place = document["evals"].index(draft)
    if keep:
        document["evals"][place]["reviewed"] = True
    else:
        document.setdefault(_DISCARDED, []).append(document["evals"].pop(place).get("id"))
    _write(path, document)


def _read(path: Path) -> dict[str, Any]:
    read_case_file(path)
    return read_document(path)


def _write(path: Path, document: Mapping[str, Any]) -> None:
    text = json.dumps(document, indent=2, ensure_ascii=False) + "\n"
    write_atomically(os.path.realpath(path), text.encode(errors="replace"))
