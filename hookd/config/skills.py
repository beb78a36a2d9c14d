"""Settings for skills."""

from dataclasses import dataclass, field

from hookd.config.section import Section


@dataclass(frozen=True)
class SkillsSettings(Section):
    evolve_every_days: float = field(default=0, metadata={"ge": 0})
    reviewer: str = ""
    reviewer_model: str = ""
    scanner_command: str = ""
    auto_apply: bool = False
    auto_apply_per_week: int = field(default=3, metadata={"ge": 0})
