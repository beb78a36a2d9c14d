"""Settings for what reaches the agent, and for how long things are kept."""

from dataclasses import dataclass, field

from hookd.config.section import Section


@dataclass(frozen=True)
class DeliverySettings(Section):
    # Claude Code and Codex cut a hook's text at 10,000 characters, and an offer may come too.
    budget: int = field(default=2000, metadata={"ge": 400, "le": 7000})
    suggest_candidates: bool = True
    offer_lessons: bool = True


@dataclass(frozen=True)
class RetentionSettings(Section):
    message_days: int = field(default=90, metadata={"ge": 1})
    session_days: int = field(default=730, metadata={"ge": 1})
