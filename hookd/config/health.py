"""The `[health]` table: when hookd counts as unhealthy, and who is told."""

from dataclasses import dataclass, field

from hookd.config.section import Section

_URL = {"pattern": r"^(https?://\S+)?$"}


@dataclass(frozen=True)
class HealthSettings(Section):
    failures_allowed: int = field(default=2, metadata={"ge": 0})
    """One more in a row, and the pass is failing."""
    grace_minutes: float = field(default=10.0, metadata={"gt": 0, "le": 10_080})
    """How late a pass may be, and how long an event may wait."""
    desktop: bool = True
    command: str = ""
    webhook_url: str = field(default="", metadata=_URL)
    ping_url: str = field(default="", metadata=_URL)
