"""Which norms reached which session, and what came of it."""

import json
from collections.abc import Sequence

from hookd.norms.extraction import trigger_for
from hookd.norms.matching import trigger_cues
from hookd.norms.observation import Watch
from hookd.store.database import Store
from hookd.store.decisions import anchor
from hookd.store.projects import mark_stale

_SESSIONS_THAT_MAKE_A_HABIT = 3


def record_given(
    store: Store, session: str, project: str, norm_ids: Sequence[str], at: float, since: float
) -> bool:
    """Returns whether the session had not been given them all before."""
    is_news = False
    for norm_id in norm_ids:
        if store.execute(
            "INSERT OR IGNORE INTO deliveries (session, norm, project, at, since)"
            " SELECT ?, id, ?, ?, ? FROM norms WHERE id = ?",
            *(session, project, at, since, norm_id),
        ):
            anchor(store, norm_id)
            is_news = True
    return is_news


def record_given_to_subagents(store: Store, session: str, norm_ids: Sequence[str]) -> None:
    store.execute_many(
        "UPDATE deliveries SET to_subagents = 1 WHERE session = ? AND norm = ?",
        [(session, norm_id) for norm_id in norm_ids],
    )


def watches_for(store: Store, session: str, in_subagent: bool) -> list[Watch]:
    watches = []
    for row in store.rows(
        "SELECT norm, tool_check, trigger, action, since, primed FROM deliveries"
        " JOIN norms ON norms.id = norm WHERE session = ? AND to_subagents >= ?",
        *(session, in_subagent),
    ):
        check = json.loads(row["tool_check"] or "null")
        # What has to run first may have been run by the parent, which this file does not show.
        if in_subagent and (not check or check["kind"] == "before"):
            continue
        has_occasion = row["trigger"] != trigger_for("")
        cues = trigger_cues(row["trigger"], row["action"]) if has_occasion else []
        watches.append(Watch(row["norm"], check, cues, row["since"], bool(row["primed"])))
    return watches


def record_observed(store: Store, session: str, watches: Sequence[Watch]) -> None:
    for watch in watches:
        store.execute(
            "UPDATE deliveries SET checked = ?, observed = ?, primed = ?,"
            " came_up = came_up OR ?, followed = followed OR ?, broken = broken OR ?"
            " WHERE session = ? AND norm = ?",
            *(bool(watch.check), bool(watch.check or watch.cues), watch.primed),
            *(watch.came_up, watch.followed, watch.broken, session, watch.norm),
        )
    # A global norm's ledger is kept with the project that it came from.
    mark_stale(
        store,
        store.column(
            "SELECT DISTINCT norms.project FROM deliveries JOIN norms ON norms.id = norm"
            " WHERE session = ? AND (came_up OR followed OR broken)",
            session,
        ),
    )


def keeps_being_broken(store: Store, norm_id: str) -> bool:
    broken = store.value("SELECT count(*) FROM deliveries WHERE norm = ? AND broken", norm_id)
    return bool(broken >= _SESSIONS_THAT_MAKE_A_HABIT)
