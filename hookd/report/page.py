"""The report as one HTML page, with no script and nothing to fetch."""

from collections import Counter
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from hookd import __version__
from hookd.core.times import DAY, iso, local
from hookd.norms.confidence import HIGH, MEANINGS, MEDIUM
from hookd.report import facts, trend
from hookd.safety.text import printable
from hookd.skills.proposals import list_proposals
from hookd.store.database import Store
from hookd.store.heartbeats import history

_TIMELINE_DAYS = 7


def render(store: Store, project: str | None, threshold: float) -> str:
    stories = facts.stories(store, project)
    projects = facts.weeks_by_project(store, project)
    weeks = [
        facts.total(list(same), same[0].start) for same in zip(*projects.values(), strict=True)
    ]
    repeats, corrections, end = facts.trends(store, project, stories)
    runs = [run for run in history(store) if run.started_at > store.now() - _TIMELINE_DAYS * DAY]
    proposals = list_proposals(store, closed_too=True)
    return (
        _environment()
        .get_template("report.html")
        .render(
            version=__version__,
            now=store.now(),
            project=project,
            threshold=threshold,
            repeats=repeats,
            corrections=corrections,
            end=end,
            weeks=weeks,
            projects=projects,
            stories=stories,
            recurring=sorted((s for s in stories if s.repeats), key=lambda s: -len(s.repeats)),
            judged=sorted(
                (s for s in stories if s.adherence["followed"] or s.adherence["broken"]),
                key=lambda s: (-s.adherence["broken"], -s.adherence["followed"]),
            ),
            adherence=sum((story.adherence for story in stories), Counter()),
            proposals=[each for each in proposals if project in (None, each.place.project)],
            runs=runs,
        )
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("hookd.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters |= {"day": lambda at: iso(at)[:10], "local": local, "count": "{:,}".format}
    environment.globals |= {
        "total": facts.total,
        "limits": trend,
        "meanings": MEANINGS,
        "bounds": (MEDIUM, HIGH),
        "staircase": _staircase,
    }
    return environment


def _staircase(ledger: list[dict[str, Any]], until: float) -> str:
    """An SVG path of confidence over time, in a box of 100 by 100."""
    start = ledger[0]["at"]
    span = max(until - start, ledger[-1]["at"] - start, 1)
    steps = [
        f"H{2 + 94 * (step['at'] - start) / span:.1f}V{100 - 100 * step['confidence']:.0f}"
        for step in ledger
    ]
    return f"M0 100{''.join(steps)}H100"
