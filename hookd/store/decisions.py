"""What the person decides about norms. Each decision is a ledger entry that names its actor."""

import hashlib
import json
from collections.abc import Iterator

from hookd.core.actor import actor
from hookd.core.checks import parse_check
from hookd.core.errors import HookdError
from hookd.norms.extraction import trigger_for
from hookd.norms.matching import Index, signature
from hookd.norms.standing import WORDING_DECISIONS
from hookd.safety.redaction import redact
from hookd.safety.text import printable
from hookd.store.database import Store
from hookd.store.norms import Norm, get_norm
from hookd.store.projects import mark_stale

MAX_ACTION = 400
MAX_TRIGGER = 120


def clean_wording(text: str, what: str, limit: int) -> str:
    """One redacted line, as it may be stored and delivered."""
    text = " ".join(text.split())
    if len(text) > limit:
        raise HookdError(
            f"The {what} has {len(text):,} characters, and the limit is {limit}.",
            "A norm is one instruction. Split it, or write a skill.",
        )
    if not any(letter.isalnum() for letter in text):
        raise HookdError(f"The {what} has no words.")
    return printable(redact(text))


def clean_check(text: str) -> dict[str, str]:
    """A check as it may be stored. Redacting one would leave it matching nothing."""
    text = " ".join(text.split())
    if redact(text) != text:
        raise HookdError("The check holds a secret, and hookd stores none.", "Leave that part out.")
    return parse_check(text)


def add_norm(
    store: Store,
    project: str,
    action: str,
    *,
    trigger: str = "",
    check: dict[str, str] | None = None,
    origin: str = "added",
    source: str = "",
    known: Index | None = None,
) -> str:
    """Add a norm to a project (or to GLOBAL), or support the one that already says the same.

    `origin` sets where it starts: `added` high, `team` medium, `imported` low until it is
    confirmed. `source` says where it came from, and is shown as its evidence. A caller that
    adds many passes the project's `index_of` as `known`.
    """
    action = clean_wording(action, "action", MAX_ACTION)
    trigger = clean_wording(trigger, "trigger", MAX_TRIGGER) if trigger.strip() else ""
    with store.decision():
        norm_id = _existing(store, project, action, known or index_of(store, project))
        is_new = norm_id is None
        if norm_id is None:
            seed = f"{project}\n{action}\n{store.now()}"
            norm_id = hashlib.sha256(seed.encode()).hexdigest()[:10]
            store.execute(
                "INSERT INTO anchors (id, project, origin, trigger, action) VALUES (?, ?, ?, ?, ?)",
                *(norm_id, project, origin, trigger or trigger_for(action), action),
            )
        else:
            anchor(store, norm_id)
        if not is_new and origin == "added":
            _reword(store, norm_id, trigger, action)
        _record(store, norm_id, origin, redact(source) or action)
        # Text from elsewhere must not change how the person's own norm is checked.
        if check and (is_new or origin == "added"):
            _record(store, norm_id, "check", json.dumps(check))
    return norm_id


def _existing(store: Store, project: str, action: str, known: Index) -> str | None:
    for row in store.rows(
        "SELECT id FROM anchors WHERE project = ? AND action = ?", project, action
    ):
        return str(row["id"])
    return min(known.same(signature(action)), default=None)


def index_of(store: Store, project: str) -> Index:
    index = Index()
    for row in store.rows("SELECT id, signature FROM norms WHERE project = ?", project):
        index.add(row["id"], row["signature"])
    return index


def anchor(store: Store, norm_id: str) -> None:
    """Make a learned norm's id last, whatever history is read later."""
    store.execute(
        "INSERT INTO anchors (id, project, origin, trigger, action)"
        " SELECT id, project, origin, trigger, action FROM norms WHERE id = ?"
        " ON CONFLICT DO UPDATE SET trigger = excluded.trigger, action = excluded.action"
        " WHERE NOT EXISTS (SELECT 1 FROM decisions WHERE norm = excluded.id"
        " AND kind IN (SELECT value FROM json_each(?)))",
        *(norm_id, json.dumps(WORDING_DECISIONS)),
    )


def _record(store: Store, norm_id: str, kind: str, detail: str = "") -> None:
    store.execute(
        "INSERT INTO decisions VALUES (?, ?, ?, ?, ?)", norm_id, kind, detail, store.now(), actor()
    )
    mark_stale(store, store.column("SELECT project FROM anchors WHERE id = ?", norm_id))


def _with_merged(store: Store, norm: Norm) -> Iterator[str]:
    """A decision on a global norm holds for the project norms that it stands for."""
    for norm_id in store.column("SELECT id FROM norms WHERE ?1 IN (id, merged_into)", norm.id):
        anchor(store, norm_id)
        yield norm_id


def decide(store: Store, norm: Norm, kind: str, detail: str = "") -> None:
    """Record `confirmed`, `rejected`, `check`, or either half of a switch such as `pinned`."""
    with store.decision():
        for norm_id in _with_merged(store, norm):
            _record(store, norm_id, kind, detail)


def demote(store: Store, norm: Norm, here: str) -> None:
    """A norm that was added as global has no project to go back to, so it stays `here`."""
    with store.decision():
        store.execute("UPDATE anchors SET project = ? WHERE id = ? AND project = ''", here, norm.id)
        mark_stale(store, [norm.project])
        decide(store, norm, "demoted")


def trigger_after_edit(norm: Norm, action: str) -> str:
    """A trigger that was worked out from the old action follows the new one."""
    return trigger_for(action) if norm.trigger == trigger_for(norm.action) else norm.trigger


def edit(store: Store, norm: Norm, *, trigger: str = "", action: str = "") -> None:
    action = clean_wording(action or norm.action, "action", MAX_ACTION)
    trigger = clean_wording(trigger or trigger_after_edit(norm, action), "trigger", MAX_TRIGGER)
    with store.decision():
        for norm_id in _with_merged(store, norm):
            _reword(store, norm_id, trigger, action)
            _record(store, norm_id, "edited", action)


def _reword(store: Store, norm_id: str, trigger: str, action: str) -> None:
    store.execute(
        "UPDATE anchors SET trigger = coalesce(nullif(?2, ''), trigger), action = ?3,"
        " earlier_actions = iif(action = ?3, earlier_actions,"
        " json_insert(earlier_actions, '$[#]', action)) WHERE id = ?1",
        *(norm_id, trigger, action),
    )


def forget(store: Store, norm: Norm) -> None:
    """Erase a norm. The next refresh erases the findings that it rested on."""
    with store.decision():
        for norm_id in list(_with_merged(store, norm)):
            member = get_norm(store, norm_id)
            earlier = store.value("SELECT earlier_actions FROM anchors WHERE id = ?", norm_id)
            support = store.rows(
                "SELECT f.act_id, f.signature FROM norms, json_each(norms.evidence) AS item,"
                " (SELECT transcript, line, quote, act_id, signature FROM findings"
                "  WHERE project = ?2"
                "  UNION SELECT transcript, line, quote, act_id, signature FROM lessons) AS f"
                " WHERE norms.id = ?1 AND json_extract(item.value, '$.kind') != 'contrary'"
                " AND f.transcript = json_extract(item.value, '$.transcript')"
                " AND f.line = json_extract(item.value, '$.line')"
                " AND f.quote = json_extract(item.value, '$.quote')",
                *(norm_id, member.project),
            )
            signatures = {member.signature, *map(signature, json.loads(earlier))}
            store.execute(
                "INSERT INTO tombstones VALUES (?, ?, ?, ?)",
                member.project,
                json.dumps(sorted(signatures)),
                json.dumps([tuple(row) for row in support]),
                store.now(),
            )
            for table, column in (("anchors", "id"), ("deliveries", "norm"), ("coverage", "norm")):
                store.execute(f"DELETE FROM {table} WHERE {column} = ?", norm_id)
            mark_stale(store, [member.project])
