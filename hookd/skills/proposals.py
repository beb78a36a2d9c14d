"""A proposal: a change to one skill, from one revision of it, that nothing has written yet."""

import hashlib
import json
import os
import sqlite3
import stat
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hookd.core.actor import actor
from hookd.core.errors import HookdError
from hookd.core.files import FileLock
from hookd.core.project import checkout_of, root_of
from hookd.safety.redaction import redact
from hookd.skills.document import description_changed
from hookd.skills.ownership import require_writable
from hookd.skills.places import Place, folder_at, main_checkout_of, place_of
from hookd.skills.revision import (
    MAIN,
    Files,
    check_path,
    current_revision,
    default_mode,
    read_files,
    revision_of,
)
from hookd.skills.withholding import withhold_secrets
from hookd.store import audit
from hookd.store.database import Store
from hookd.store.projects import checkouts_of
from hookd.store.proposals import (
    Change,
    Citation,
    GateResult,
    Verdict,
    changes_of,
    gates_of,
    save_changes,
    save_citations,
    save_gate,
)

BEHAVIOURAL_GATES = ("red", "green", "regression", "trigger", "held_out")
MAX_CHANGED_BYTES = 2_000_000
_MAX_REASON = 4_000


@dataclass(frozen=True)
class Proposal:
    """A row of the proposals table, which says what each field holds, as it stood when read."""

    id: str
    place: Place
    origin: str
    author: str
    reason: str
    created_at: float
    state: str
    revision: str
    base: str
    result: str
    withheld: list[str]
    approved_by: str | None
    override: str | None
    folder: str
    """Where the skill is now, or else where it last was."""
    stale: bool
    changes: list[Change]
    gates: dict[str, GateResult]

    @property
    def is_open(self) -> bool:
        return self.state in ("pending", "approved")

    @property
    def status(self) -> str:
        return "stale" if self.stale else self.state

    @property
    def name(self) -> str:
        return os.path.basename(self.folder)

    @property
    def changes_description(self) -> bool:
        return any(
            path == MAIN and old and new and description_changed({MAIN: old}, {MAIN: new})
            for path, old, new, _ in self.changes
        )

    def require_open(self) -> None:
        if not self.is_open:
            raise HookdError(
                f"Proposal {self.id} was {self.state.replace('_', ' ')} already.",
                "Make another with `hookd proposals new`.",
            )

    def base_files(self) -> dict[str, bytes]:
        """The whole skill without the change. Refuses a closed or stale proposal."""
        self.require_open()
        files = read_files(self.folder)
        if self.stale or revision_of(files) != self.base:
            raise HookdError(
                f"Proposal {self.id} is stale: {self.folder} has changed or gone since.",
                f"Run `hookd proposals revise {self.id} --rebase`, then check and approve again.",
            )
        return files

    def proposed_files(self) -> dict[str, bytes]:
        """The whole skill with the change. Refuses a closed or stale proposal."""
        return changed(self.base_files(), self.changes)

    def log(self, store: Store, event: str, detail: str = "", by: str = "") -> None:
        about = {"skill": self.folder, "proposal": self.id, "revision": self.revision}
        audit.record(store, event, detail=detail, by=by, **about)


def changed(files: Files, changes: Sequence[Change]) -> dict[str, bytes]:
    merged = {**files, **{change.path: change.new for change in changes}}
    return {path: content for path, content in merged.items() if content is not None}


def skills_lock(store: Store) -> FileLock:
    """Held while a skill is released, and by whatever could pull a proposal from under that."""
    return FileLock(f"{store.home.state}/skills.lock")


def get_proposal(store: Store, prefix: str) -> Proposal:
    proposal_id = store.resolve("proposals", prefix, "proposal")
    return _load(store, store.rows("SELECT * FROM proposals WHERE id = ?", proposal_id)[0])


def list_proposals(store: Store, *, closed_too: bool = False) -> list[Proposal]:
    rows = store.rows(
        "SELECT * FROM proposals WHERE ? OR state IN ('pending', 'approved') ORDER BY rowid",
        closed_too,
    )
    return [_load(store, row) for row in rows]


def _load(store: Store, row: sqlite3.Row) -> Proposal:
    fields = dict(row)
    place = Place(fields.pop("project"), fields.pop("path"))
    first_choices = json.loads(fields.pop("checkouts"))
    folder = folder_at(place, [*first_choices, root_of("."), *checkouts_of(store, place.project)])
    stale = row["state"] in ("pending", "approved") and (
        folder is None or current_revision(folder) != row["base"]
    )
    return Proposal(
        **(fields | {"withheld": json.loads(row["withheld"])}),
        place=place,
        folder=folder or os.path.join(first_choices[0], place.path),
        stale=stale,
        changes=changes_of(store, row["id"]),
        gates=gates_of(store, row["id"], row["revision"]),
    )


def propose(
    store: Store,
    folder: str,
    files: Files,
    reason: str,
    *,
    origin: str = "manual",
    base: Files | None = None,
    citations: Sequence[Citation] = (),
) -> Proposal:
    """Propose `files` as the whole of the skill in `folder`, which need not exist.

    `base` is the revision that the change was worked out from, by default the present one. If
    the skill has moved on from it, the proposal starts out stale.
    """
    folder = os.path.realpath(folder)
    checkout = checkout_of(folder)
    row = {
        "id": os.urandom(5).hex(),
        **place_of(folder)._asdict(),
        "checkouts": json.dumps([checkout, main_checkout_of(checkout)] if checkout else []),
        "origin": origin,
        "author": actor(),
        "reason": clean_reason(reason),
        "created_at": store.now(),
    }
    with store.decision():
        proposal = _save(store, row, folder, read_files(folder) if base is None else base, files)
        save_citations(store, proposal.id, citations)
        proposal.log(store, "proposed", origin)
    return proposal


def revise(
    store: Store, proposal: Proposal, base: Files, files: Files, reason: str = ""
) -> Proposal:
    """Give a proposal a new revision, which no earlier approval, gate or waiver holds for."""
    with skills_lock(store), store.decision():
        get_proposal(store, proposal.id).require_open()
        row = dict(store.rows("SELECT * FROM proposals WHERE id = ?", proposal.id)[0])
        row["reason"] = clean_reason(reason) if reason else row["reason"]
        revised = _save(store, row, proposal.folder, base, files)
        revised.log(store, "revised", f"replaces {proposal.revision}")
    return revised


def _save(store: Store, row: dict[str, Any], folder: str, base: Files, files: Files) -> Proposal:
    require_writable(folder)
    changes, withheld = withhold_secrets(changes_between(folder, base, files))
    result = revision_of(changed(base, changes))
    seed = "\n".join([row["id"], row.get("revision", ""), revision_of(base), result])
    version = {
        "state": "pending",
        "revision": hashlib.sha256(seed.encode()).hexdigest()[:12],
        "base": revision_of(base),
        "result": result,
        "withheld": json.dumps(withheld),
        "approved_by": None,
        "override": None,
    }
    store.put("proposals", row | version)
    save_changes(store, row["id"], changes)
    return get_proposal(store, row["id"])


def changes_between(folder: str, base: Files, files: Files) -> list[Change]:
    if MAIN not in files:
        raise HookdError(f"A skill needs a {MAIN}, and the proposed files have none.")
    changes = []
    for path in sorted({*base, *files}):
        old, new = base.get(path), files.get(path)
        if old != new:
            check_path(folder, path)
            on_disk = os.path.join(folder, path)
            mode = os.stat(on_disk).st_mode if os.path.exists(on_disk) else default_mode(new or b"")
            changes.append(Change(path, old, new, stat.S_IMODE(mode)))
    if not changes:
        raise HookdError(f"That is what {folder} holds already, so there is nothing to propose.")
    if sum(len(each.old or b"") + len(each.new or b"") for each in changes) > MAX_CHANGED_BYTES:
        raise HookdError(
            f"The changed files are over the limit of {MAX_CHANGED_BYTES // 1_000_000} MB,"
            " counting their old and new versions.",
            "A proposal is for what a person can review. Copy large assets in yourself.",
        )
    return changes


def clean_reason(reason: str) -> str:
    if not reason.strip():
        raise HookdError("The reason is empty.", "Say why, for whoever reads the record later.")
    if len(reason) > _MAX_REASON:
        raise HookdError(f"The reason is over the limit of {_MAX_REASON:,} characters.")
    return redact(reason.strip())


def record_gate(
    store: Store, proposal: Proposal, name: str, verdict: Verdict, detail: Mapping[str, Any]
) -> None:
    """Bind a verdict to the revision that `proposal` had when it was read.

    `detail` is JSON, already redacted. Its `summary`, if any, is shown beside the verdict.
    """
    with store.decision():
        result = GateResult(verdict, json.loads(json.dumps(dict(detail))))
        if save_gate(store, proposal.id, proposal.revision, name, result) and verdict != "skipped":
            proposal.log(store, "checked", f"{name}: {verdict}")
