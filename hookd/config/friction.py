"""The `[friction]` table: what each signal adds to a session's score."""

from dataclasses import dataclass, field

from hookd.config.section import Section


@dataclass(frozen=True)
class FrictionSettings(Section):
    correction: float = field(default=3.0, metadata={"ge": 0})
    interrupt: float = field(default=2.0, metadata={"ge": 0})
    rejection: float = field(default=2.0, metadata={"ge": 0})
    tool_error: float = field(default=0.25, metadata={"ge": 0})
    tool_error_cap: float = field(default=2.0, metadata={"ge": 0})
    """The most that all of a session's tool errors add together."""
    plan_factor: float = field(default=0.1, metadata={"ge": 0, "le": 1})
    """The share of its weight that sending back a plan or a question keeps."""
    commit_discount: float = field(default=0.5, metadata={"ge": 0, "le": 1})
    """The share taken off friction that came before the last successful commit."""
    threshold: float = field(default=6.0, metadata={"gt": 0})
    """A session that scores this much or more is a high-friction session."""
