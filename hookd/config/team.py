"""The `[team]` table: when a shared norm becomes a team norm, and how syncing behaves."""

from dataclasses import dataclass, field

from hookd.config.section import Section


@dataclass(frozen=True)
class TeamSettings(Section):
    min_confidence: float = field(default=0.9, metadata={"ge": 0, "le": 1})
    min_upvotes: int = field(default=5, metadata={"ge": 0})
    min_contributors: int = field(default=2, metadata={"ge": 1})
    min_age_days: int = field(default=14, metadata={"ge": 0, "le": 3650})
    sync_every_minutes: float = field(default=30.0, metadata={"ge": 1, "le": 10_080})
    timeout_seconds: float = field(default=30.0, metadata={"gt": 0, "le": 600})
    offline_hours: float = field(default=24.0, metadata={"ge": 0})
    """How long a team may be out of reach before the background pass counts as failing."""
