"""Settings for health."""

from dataclasses import dataclass

from hookd.config.section import Section


@dataclass(frozen=True)
class HealthSettings(Section):
    pass
