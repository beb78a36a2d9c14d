"""What the report shows, gathered from the store."""

import json
from collections import Counter
from datetime import datetime
from typing import Any, NamedTuple

from hookd.core.times import DAY
from hookd.report.trend import WINDOW_DAYS, Trend, Window
from hookd.store.database import Store
from hookd.store.norms import Norm, all_norms

WEEK = 7 * DAY
_A_MONDAY = 4 * DAY
_MOST_WEEKS = 52
_SAYING_IT = ("stated", "repeated", "scolded", "shown")
_IN_SCOPE = "project = coalesce(?1, project)"
_WITH_A_PERSON = f"mode = 'interactive' AND {_IN_SCOPE}"


class Week(NamedTuple):
    start: float
    sessions: int = 0
    prompts: int = 0
    corrections: int = 0
    points: float = 0.0

    @property
    def friction(self) -> float:
        return self.points / self.sessions if self.sessions else 0.0


class Story(NamedTuple):
    """A norm with its past."""

    norm: Norm
    evidence: list[dict[str, Any]]
    ledger: list[dict[str, Any]]
    repeats: list[float]
    """When it had to be said again, once for each later session."""
    adherence: Counter[str]


def total(weeks: list[Week], start: float = 0.0) -> Week:
    return Week._make([start, *(sum(week[column] for week in weeks) for column in range(1, 5))])


def weeks_by_project(store: Store, project: str | None) -> dict[str, list[Week]]:
    """The same run of weeks for each project, the busiest project first."""
    rows = store.rows(
        "SELECT project, ?2 + ?3 * CAST((started_at - ?2) / ?3 AS INTEGER) AS start, count(*),"
        " sum(human_prompts), sum(corrections), sum(score)"
        f" FROM sessions WHERE {_WITH_A_PERSON} GROUP BY 1, 2",
        *(project, _A_MONDAY, WEEK),
    )
    if not rows:
        return {}
    last = max(row["start"] for row in rows)
    count = min(_MOST_WEEKS, round((last - min(row["start"] for row in rows)) / WEEK) + 1)
    empty = [Week(last - WEEK * ago) for ago in reversed(range(count))]
    projects: dict[str, list[Week]] = {}
    for name, *week in rows:
        if (ago := round((last - week[0]) / WEEK)) < count:
            projects.setdefault(name, list(empty))[-1 - ago] = Week(*week)
    return dict(sorted(projects.items(), key=lambda item: (-total(item[1]).sessions, item[0])))


def stories(store: Store, project: str | None) -> list[Story]:
    adherence: dict[str, Counter[str]] = {}
    for norm_id, result, count in store.rows(
        f"SELECT norm, result, count(*) FROM deliveries WHERE {_IN_SCOPE} GROUP BY 1, 2", project
    ):
        adherence.setdefault(norm_id, Counter())[result] = count
    pasts = {row["id"]: row for row in store.rows("SELECT id, evidence, ledger FROM norms")}
    told = []
    for norm in all_norms(store):
        if norm.id in pasts and (project in (None, norm.project) or norm.scope == "global"):
            evidence, ledger = (json.loads(pasts[norm.id][name]) for name in ("evidence", "ledger"))
            counts = adherence.get(norm.id, Counter())
            told.append(Story(norm, evidence, ledger, _repeats(norm, evidence), counts))
    return told


def _repeats(norm: Norm, evidence: list[dict[str, Any]]) -> list[float]:
    firsts: dict[str | None, dict[str, Any]] = {}
    for item in evidence if norm.status != "rejected" else ():
        if item["kind"] in _SAYING_IT or not firsts:
            firsts.setdefault(item["session"], item)
    return [datetime.fromisoformat(item["at"]).timestamp() for item in list(firsts.values())[1:]]


def trends(store: Store, project: str | None, told: list[Story]) -> tuple[Trend, Trend, float]:
    """Repeats and corrections in the last four weeks of work against the four before, and its end.

    The weeks end at the latest session, so that a holiday does not look like progress.
    """
    end = store.value(f"SELECT max(ended_at) FROM sessions WHERE {_WITH_A_PERSON}", project) or 0
    moments = [
        at for story in told if project in (None, story.norm.project) for at in story.repeats
    ]
    repeats, corrections = [], []
    for until in (end - WINDOW_DAYS * DAY, end):
        since = until - WINDOW_DAYS * DAY
        prompts, corrected = store.rows(
            "SELECT total(human_prompts), total(corrections) FROM sessions"
            f" WHERE {_WITH_A_PERSON} AND ended_at > ?2 AND ended_at <= ?3",
            *(project, since, until),
        )[0]
        repeats.append(Window(int(prompts), sum(since < at <= until for at in moments)))
        corrections.append(Window(int(prompts), int(corrected)))
    return Trend(*repeats), Trend(*corrections), end
