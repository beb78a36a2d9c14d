"""Settings for evals."""

from dataclasses import dataclass

from hookd.config.section import Section


@dataclass(frozen=True)
class EvalsSettings(Section):
    pass
