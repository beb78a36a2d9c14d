"""A transcript in neutral terms. Nothing outside this package knows a vendor's format."""

from dataclasses import dataclass, field
from typing import Literal

Mode = Literal["interactive", "headless", "subagent"]
CallKind = Literal["shell", "edit", "read", "plan", "question", "other"]
Outcome = Literal["ok", "error", "rejected", "interrupted", "denied", "unknown"]
Channel = Literal["prompt", "queued", "feedback", "command"]
ActKind = Literal["interrupt", "rejection", "policy_denial", "tool_error", "commit", "skill"]


@dataclass(slots=True)
class ToolCall:
    """One call by the agent, reported once, when its outcome is known."""

    line: int
    at: float
    name: str
    kind: CallKind
    command: str = ""
    paths: tuple[str, ...] = ()
    outcome: Outcome = "ok"


@dataclass(slots=True)
class Message:
    """Words sent to the top-level agent, with the harness's wrappers removed."""

    id: str
    """The same in every file that holds a copy of this message, and unique otherwise."""
    line: int
    at: float
    text: str
    channel: Channel = "prompt"
    """Feedback is typed into a permission dialog and is not counted as a prompt."""
    index: int = 0
    """How many messages came before it in the session."""
    after: Literal["none", "interrupt", "rejection"] = "none"
    agent_said: str = ""
    """The last 400 characters of the agent's latest text."""
    agent_did: tuple[CallKind, ...] = ()
    """The kinds of the agent's last three calls since the previous message."""
    previous_text: str = ""
    """The first 400 characters of the previous message."""
    attributable: bool = True
    """False where the format cannot show that a person typed this, rather than a program."""


@dataclass(slots=True)
class Act:
    """Something that happened and is counted. Its id follows the rule for a message's."""

    id: str
    line: int
    at: float
    kind: ActKind
    detail: str = ""
    """The command or tool concerned, the start of the error, or the skill's name."""
    call_kind: CallKind | None = None
    path: str = ""
    """For a skill, the folder that it was loaded from, where the transcript says."""


@dataclass(slots=True)
class Session:
    """What one stretch of a transcript holds. The header describes the whole file so far."""

    harness: str
    session_id: str
    """For a subagent's file, the id of its parent."""
    mode: Mode = "interactive"
    cwd: str = ""
    remote: str = ""
    commit: str = ""
    """The commit checked out at the start, where the transcript says."""
    started_at: float = 0.0
    ended_at: float = 0.0
    skipped_lines: int = 0
    """In the whole file so far, not in this stretch alone."""
    messages: list[Message] = field(default_factory=list)
    acts: list[Act] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    cursor: str = ""
    """Where to go on reading, with the reader's state. It holds none of the transcript's words."""
    from_start: bool = True
    """True when this stretch begins the file, so that whatever was read before is void."""
