"""Settings for daemon."""

from dataclasses import dataclass

from hookd.config.section import Section


@dataclass(frozen=True)
class DaemonSettings(Section):
    pass
