"""The `[daemon]` table: how often the passes run, and for how long they may."""

from dataclasses import dataclass, field

from hookd.config.section import Section


@dataclass(frozen=True)
class DaemonSettings(Section):
    sweep_every_minutes: float = field(default=15.0, metadata={"gt": 0, "le": 10_080})
    maintain_every_minutes: float = field(default=60.0, metadata={"gt": 0, "le": 10_080})
    ingest_limit_minutes: float = field(default=5.0, metadata={"gt": 0, "le": 10_080})
    """One batch of events that takes longer is hung."""
    pass_limit_minutes: float = field(default=30.0, metadata={"gt": 0, "le": 10_080})
    """Any other pass that takes longer is hung."""
    backups: int = field(default=2, metadata={"ge": 1, "le": 30})
    """How many daily backups are kept."""
