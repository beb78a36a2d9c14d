"""Drafts cases from real sessions, and records the person's review of them."""

import json
import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from hookd.core.actor import require_person
from hookd.core.checks import describe
from hookd.core.errors import HookdError
from hookd.core.files import write_atomically
from hookd.core.project import checkout_of
from hookd.evals.casefile import MAX_CASES, read_case_file, read_document
from hookd.evals.cases import HARVESTED
from hookd.evals.hashing import digest
from hookd.evals.workspace import git
from hookd.harnesses.reading import read_session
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
    full_texts = cache(_full_texts)
    for norm in norms:
        for item in evidence_of(store, norm.id):
            session = store.row("SELECT * FROM sessions WHERE id = ?", item["session"])
            if not session or item["kind"] == "contrary":
                continue
            acts = [a for a in acts_of(store, session["id"]) if a.transcript == item["transcript"]]
            if not (asked := _task_before(acts, item["line"])):
                continue
            stored = "" if asked.text.endswith("…") else asked.text
            prompt = full_texts(asked.transcript).get(asked.id, stored)
            if not 0 < len(prompt) <= _LONGEST_TASK:
                continue
            rule = f"The answer keeps to this rule: {norm.action}"
            yield {
                "id": digest(asked.id, norm.id)[:8],
                "prompt": redact(prompt),
                "checks": [{"tool_calls": describe(norm.check)} if norm.check else {"judge": rule}],
                # Commands are judged as attempts, and none is run until the person allows it.
                "allowed_tools": ["read", "edit"],
                "denied_tools": ["shell"],
                **_workspace(store, dict(session), asked.at),
                "origin": HARVESTED,
                "reviewed": False,
                "session": session["id"],
                "norm": norm.id,
                "correction": item["quote"],
            }


def _task_before(acts: list[ActRow], line: int) -> ActRow | None:
    """The request that the agent was working on when the person objected at `line`."""
    objections = {act.line for act in acts if act.kind in _OBJECTIONS and not act.dismissed}
    prompts = [act for act in acts if act.kind == "prompt" and act.line < line]
    tasks = [
        act for act in prompts if act.line not in objections and len(act.text) >= _SHORTEST_TASK
    ]
    since = max((act.line for act in prompts), default=line)
    if not any(since < at <= line for at in objections):
        return None
    return max(tasks, key=lambda act: act.line, default=None)


def _full_texts(transcript: str) -> dict[str, str]:
    """The database keeps only the start of a message, and the transcript may be gone."""
    try:
        return {message.id: message.text for message in read_session(transcript).messages}
    except HookdError:
        return {}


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
