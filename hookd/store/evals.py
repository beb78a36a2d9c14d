"""What gates and the optimiser keep: runs, looks at sealed sets, registrations, rejected edits."""

import hashlib
import json
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from hookd.core.actor import actor
from hookd.core.files import remove
from hookd.core.times import DAY
from hookd.store.database import Store

_RUNS_ARE_KEPT = 90 * DAY


class Run(NamedTuple):
    score: float
    loaded: bool | None = None
    output: str = ""
    failed: tuple[int, ...] = ()


class RunKey(NamedTuple):
    version: str
    case: str
    repeat: int


class Registration(NamedTuple):
    cases_hash: str
    runner_hash: str
    options: dict[str, Any]


def saved_runs(store: Store, skill: str, batch: str) -> dict[RunKey, Run]:
    return {
        RunKey(row["version"], row["case"], row["repeat"]): Run(
            row["score"],
            None if row["loaded"] is None else bool(row["loaded"]),
            row["output"],
            tuple(json.loads(row["failed"])),
        )
        for row in store.rows("SELECT * FROM eval_runs WHERE skill = ? AND batch = ?", skill, batch)
    }


def save_run(store: Store, skill: str, batch: str, key: RunKey, run: Run, is_trigger: bool) -> None:
    row = key._asdict() | run._asdict() | {"failed": json.dumps(run.failed), "at": store.now()}
    store.put("eval_runs", row | {"skill": skill, "batch": batch, "is_trigger": is_trigger})


def expire_runs(store: Store) -> None:
    with store.transaction():
        for table in ("eval_runs", "optimisations"):
            store.execute(f"DELETE FROM {table} WHERE at < ?", store.now() - _RUNS_ARE_KEPT)


def looks_at(store: Store, skill: str, tasks: Collection[str]) -> int:
    """How many verdicts rest on most of these tasks. Adding a few cases does not reset it."""
    earlier = store.column("SELECT cases FROM eval_looks WHERE skill = ?", skill)
    return sum(2 * len(set(json.loads(cases)) & set(tasks)) >= len(tasks) for cases in earlier)


def saved_look(store: Store, skill: str, batch: str) -> dict[str, Any] | None:
    result = store.value(
        "SELECT result FROM eval_looks WHERE skill = ? AND batch = ?", skill, batch
    )
    return json.loads(result) if result else None


def save_look(
    store: Store, skill: str, batch: str, tasks: Collection[str], result: Mapping[str, object]
) -> None:
    row = {"skill": skill, "batch": batch, "cases": json.dumps(sorted(tasks)), "at": store.now()}
    with store.decision():
        store.put("eval_looks", row | {"result": json.dumps(result)})


def registration_of(store: Store, skill: str) -> Registration | None:
    row = store.row("SELECT * FROM eval_registrations WHERE skill = ?", skill)
    if row is None:
        return None
    return Registration(row["cases_hash"], row["runner_hash"], json.loads(row["options"]))


def register(store: Store, skill: str, registration: Registration) -> None:
    row = registration._asdict() | {"options": json.dumps(registration.options)}
    with store.decision():
        store.put("eval_registrations", row | {"skill": skill, "actor": actor(), "at": store.now()})


def unregister(store: Store, skill: str) -> bool:
    with store.decision():
        return bool(store.execute("DELETE FROM eval_registrations WHERE skill = ?", skill))


def rejected_edits(store: Store, skill: str) -> dict[str, dict[str, str]]:
    """By fingerprint, oldest first."""
    rows = store.rows(
        "SELECT fingerprint, edit FROM rejected_edits WHERE skill = ? ORDER BY rowid", skill
    )
    return {fingerprint: json.loads(edit) for fingerprint, edit in rows}


def reject_edit(store: Store, skill: str, fingerprint: str, edit: Mapping[str, str]) -> None:
    row = {"skill": skill, "fingerprint": fingerprint, "edit": json.dumps(edit), "at": store.now()}
    store.put("rejected_edits", row)


def unfinished_optimisation(store: Store, skill: str, inputs: str) -> dict[str, Any] | None:
    progress = store.value(
        "SELECT progress FROM optimisations WHERE skill = ? AND inputs = ? AND NOT finished",
        *(skill, inputs),
    )
    return json.loads(progress) if progress else None


def save_optimisation(
    store: Store, skill: str, inputs: str, progress: Mapping[str, Any], *, finished: bool = False
) -> None:
    row = {"id": progress["id"], "skill": skill, "inputs": inputs, "progress": json.dumps(progress)}
    store.put("optimisations", row | {"finished": finished, "at": store.now()})


def drafts_path(store: Store, project: str) -> str:
    """Where a project's harvested cases go by default: outside the repository and its agents."""
    name = hashlib.sha256(project.encode(errors="replace")).hexdigest()[:12]
    return f"{store.home.state}/cases/{name}.json"


def purge_project(store: Store, project: str) -> None:
    """Erase the cases harvested from a project, and what agents wrote about its skills."""
    with store.decision():
        for table in ("eval_runs", "optimisations", "rejected_edits"):
            store.execute(f"DELETE FROM {table} WHERE instr(skill, ?) = 1", f"{project}\n")
    remove(drafts_path(store, project))
