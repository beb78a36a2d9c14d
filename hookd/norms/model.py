"""What is found in sessions, and the norms that it adds up to."""

from dataclasses import dataclass, field
from typing import Literal

FindingKind = Literal["stated", "repeated", "shown", "lesson", "scolded"]


@dataclass(slots=True)
class Finding:
    """Something in one session that may bear on a norm.

    `stated` and `lesson` make a norm alone. `repeated` and `shown` do so only together with their
    like from other sessions. `scolded` makes none, but supports the norm that was broken.
    """

    kind: FindingKind
    act_id: str
    line: int
    at: float
    trigger: str
    action: str
    quote: str
    signature: str
    """What matching needs of the wording, worked out once."""
    sure: bool = False
    """An unmistakable standing rule that makes sense alone."""
    promise: float = 0.0
    """From 0 to 1, how much it reads like a rule. It orders the review."""
    doubt: str = ""
    """Why the words may not be the person's own: quoted, pasted or unattributable."""
    everywhere: bool = False
    """The person said that it holds in all their projects."""
    session: str = ""
    transcript: str = ""


@dataclass(slots=True)
class Anchor:
    """A norm whose id must last, because a person decided on it or a session was given it."""

    id: str
    signatures: tuple[str, ...]
    """Its present wording first, then the earlier ones."""
    at: float
    """When the person last stood behind it by command, or 0."""


@dataclass(slots=True)
class Group:
    """The findings that make one norm."""

    id: str
    wording: Finding | None
    """The finding that puts it best. None for an anchor that nothing supports."""
    support: list[Finding] = field(default_factory=list)
    contrary: list[Finding] = field(default_factory=list)
    superseded_by: str | None = None
