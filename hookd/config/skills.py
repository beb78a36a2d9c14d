"""Settings for skills."""

from dataclasses import dataclass

from hookd.config.section import Section


@dataclass(frozen=True)
class SkillsSettings(Section):
    pass
