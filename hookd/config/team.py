"""Settings for team."""

from dataclasses import dataclass

from hookd.config.section import Section


@dataclass(frozen=True)
class TeamSettings(Section):
    pass
