"""What the readers of all formats share: the state of a conversation, and the counting rules.

The state holds no words, only the places of the lines that have them. So a cursor cannot leak,
and a line need not be decoded until something asks for its words.
"""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple, Self

from hookd.harnesses.commits import made_commit
from hookd.harnesses.rows import Row, checksum, moment, text
from hookd.harnesses.session import (
    Act,
    ActKind,
    CallKind,
    Channel,
    Message,
    Mode,
    Outcome,
    Session,
    ToolCall,
)

CONTEXT_CHARACTERS = 400
MAX_OPEN_CALLS = 64
MAX_NAME = 200
MAX_PATH = 4096

_DETAIL_CHARACTERS = 2000
_REMEMBERED_IDS = 400
_CALLS_AFTER_A_STOP = 3
_ITEM_WEIGHT = 1000

Slot = Literal["said", "previous", "remote", "skill"]


class Call(NamedTuple):
    name: str
    kind: CallKind = "other"
    command: str = ""
    paths: tuple[str, ...] = ()


UNKNOWN_CALL = Call("")


def call_from(name: str, arguments: Row, kinds: dict[str, CallKind]) -> Call:
    """A call whose arguments are a table, as in Claude Code and Gemini CLI."""
    kind = kinds.get(name, "other")
    command = text(arguments.get("command")) if kind == "shell" else ""
    path = arguments.get("file_path") or arguments.get("notebook_path")
    path = text(path or arguments.get("absolute_path"))
    return Call(name, kind, command, (path,) if path else ())


@dataclass(slots=True)
class State:
    """All that is carried from one line to the next. A place is a line's byte offset."""

    harness: str = ""
    session_id: str = ""
    mode: Mode = "interactive"
    cwd: str = ""
    commit: str = ""
    started_at: float = 0.0
    now: float = 0.0
    latest_act_at: float = 0.0
    line: int = 1
    skipped_lines: int = 0
    has_conversation: bool = False
    has_strange_rows: bool = False
    message_count: int = 0
    stop: Literal["none", "interrupt", "rejection", "explained"] = "none"
    """How the person stopped the agent, until either of them goes on."""
    agent_did: list[CallKind] = field(default_factory=list)
    calls_to_report: int = 0
    places: dict[Slot, int] = field(default_factory=dict)
    open_calls: dict[str, int] = field(default_factory=dict)
    counted: list[int] = field(default_factory=list)
    """Checksums of the latest ids, since harnesses write rows again."""


class Reader:
    """A subclass turns its format's rows into calls of the methods here."""

    name: ClassVar[str]
    state_type: ClassVar[type[State]] = State

    def __init__(
        self, path: str, rows_at: Callable[[int], list[Row]], state: State | None, all_calls: bool
    ) -> None:
        self.path = path
        self.state = state or self.state_type(harness=self.name)
        self.all_calls = all_calls
        self.place = 0
        self.weight = 0
        """Roughly the bytes that the next part holds."""
        self.rows_at = rows_at
        self._words: dict[Slot, tuple[int, str]] = {}
        self._calls: dict[str, tuple[int, Call]] = {}
        self._messages: list[Message] = []
        self._acts: list[Act] = []
        self._finished: list[ToolCall] = []

    @staticmethod
    def recognises(row: Row) -> bool:
        raise NotImplementedError

    def read(self, row: Row) -> None:
        raise NotImplementedError

    def skim(self, block: bytes, start: int, end: int, base: int) -> int:
        """Pass over whole lines that need no decoding, and return where the next one starts."""
        return start

    def take_part(self) -> Session:
        state = self.state
        stem = os.path.splitext(os.path.basename(self.path))[0]
        part = Session(
            harness=state.harness,
            session_id=state.session_id or stem.encode(errors="replace").decode(),
            mode=state.mode,
            cwd=state.cwd,
            remote=self.recall("remote"),
            commit=state.commit,
            started_at=state.started_at,
            ended_at=max(state.started_at, state.now, state.latest_act_at),
            skipped_lines=state.skipped_lines,
            messages=self._messages,
            acts=self._acts,
            calls=self._finished,
        )
        self._messages, self._acts, self._finished = [], [], []
        self.weight = 0
        return part

    def replay(self, place: int) -> Self:
        """A fresh reader that has read just one earlier line, to ask for that line's words."""
        fresh = type(self)(self.path, lambda _: [], None, False)
        fresh.place = place
        for row in self.rows_at(place):
            fresh.read(row)
        return fresh

    def keep(self, slot: Slot, words: str, place: int | None = None) -> None:
        place = self.place if place is None else place
        self.state.places[slot] = place
        self._words[slot] = (place, words)

    def recall(self, slot: Slot) -> str:
        place = self.state.places.get(slot)
        if place is None:
            return ""
        if slot not in self._words or self._words[slot][0] != place:
            self._words[slot] = (place, self.replay(place).words_for(slot))
        return self._words[slot][1]

    def words_for(self, slot: Slot) -> str:
        return self._words.get(slot, (0, ""))[1]

    def set_time(self, value: object) -> None:
        if at := moment(value):
            self.state.now = at
            self.state.started_at = self.state.started_at or at

    def agent_went_on(self, words: str = "") -> None:
        self.state.has_conversation = True
        self.state.stop = "none"
        if words := words.strip():
            self.keep("said", words[-CONTEXT_CHARACTERS:])

    def agent_called(self, kind: CallKind) -> None:
        self.agent_went_on()
        self.note_call(kind)

    def note_call(self, kind: CallKind) -> None:
        self.state.agent_did = [*self.state.agent_did[-2:], kind]

    def open_call(self, call_id: str, call: Call) -> None:
        self.state.open_calls[call_id] = self.place
        self._calls[call_id] = (self.place, call)
        if len(self.state.open_calls) > MAX_OPEN_CALLS:
            self.drop_oldest_call()

    def drop_oldest_call(self) -> None:
        oldest = next(iter(self.state.open_calls))
        del self.state.open_calls[oldest]
        self._calls.pop(oldest, None)

    def close_call(self, call_id: str) -> Call:
        place = self.state.open_calls.pop(call_id, None)
        known = self._calls.pop(call_id, None)
        if place is None:
            return UNKNOWN_CALL
        if known is None or known[0] != place:
            known = self.replay(place)._calls.get(call_id)
        return known[1] if known else UNKNOWN_CALL

    def finish_call(self, key: str, call: Call, outcome: Outcome, output: str = "") -> None:
        """Report a call, and count what its outcome means."""
        state = self.state
        if outcome == "rejected" and state.mode == "headless":
            outcome = "denied"
        subject = call.command or call.name
        if outcome in ("ok", "error", "unknown") and self.shows_commit(call, outcome, output):
            self.add_act(key, "commit", subject, call.kind)
        if outcome == "error":
            self.add_act(key, "tool_error", output.strip() or subject, call.kind)
        elif outcome == "denied":
            self.add_act(key, "policy_denial", subject, call.kind)
        elif outcome == "interrupted":
            self.interrupt(key, call)
        elif outcome == "rejected":
            self.reject(key, call)
        if call is not UNKNOWN_CALL and self._is_wanted(call, outcome):
            self.weight += _ITEM_WEIGHT + len(call.command) + sum(map(len, call.paths))
            self._finished.append(ToolCall(state.line, state.now, *call, outcome))

    def shows_commit(self, call: Call, outcome: Outcome, output: str) -> bool:
        return made_commit(call.command, output, outcome == "ok")

    def _is_wanted(self, call: Call, outcome: Outcome) -> bool:
        if call.kind == "shell" and outcome in ("rejected", "interrupted"):
            self.state.calls_to_report = _CALLS_AFTER_A_STOP
            return True
        if call.kind == "shell" and self.state.calls_to_report:
            self.state.calls_to_report -= 1
            return True
        return self.all_calls

    def reject(self, key: str, call: Call) -> None:
        """One "No" cancels every call that was waiting, and each may be worded as a rejection."""
        subject = call.command or call.name
        if self.state.stop == "none" and self.add_act(key, "rejection", subject, call.kind):
            self.state.stop = "rejection"

    def interrupt(self, key: str, call: Call = UNKNOWN_CALL) -> None:
        """Count an interrupt, unless it is the echo of a stop that was just counted.

        A subagent's file only echoes its parent's, and nobody sits at a headless run.
        """
        state = self.state
        if state.mode == "interactive" and state.stop in ("none", "explained"):
            kind = None if call is UNKNOWN_CALL else call.kind
            if self.add_act(key, "interrupt", call.command or call.name, kind):
                state.stop = "interrupt"

    def add_act(
        self,
        key: str,
        kind: ActKind,
        detail: str = "",
        call_kind: CallKind | None = None,
        path: str = "",
    ) -> bool:
        state, act_id = self.state, f"{key}:{kind}"
        if not self._is_new(act_id):
            return False
        detail = detail[:_DETAIL_CHARACTERS]
        self.weight += _ITEM_WEIGHT + len(detail)
        self._acts.append(
            Act(act_id, state.line, state.now, kind, detail, call_kind, path[:MAX_PATH])
        )
        return True

    def add_message(
        self, key: str, words: str, channel: Channel = "prompt", *, attributable: bool = True
    ) -> Message | None:
        state = self.state
        state.has_conversation = True
        if not words or (state.mode == "subagent" and channel != "feedback"):
            return None
        if not self._is_new(key):
            return None
        message = Message(
            id=key,
            line=state.line,
            at=state.now,
            text=words,
            channel=channel,
            index=state.message_count,
            after="none" if state.stop == "explained" else state.stop,
            agent_said=self.recall("said"),
            agent_did=tuple(state.agent_did),
            previous_text=self.recall("previous")[:CONTEXT_CHARACTERS],
            attributable=attributable and state.mode != "headless",
        )
        self._messages.append(message)
        self.weight += _ITEM_WEIGHT + len(words)
        self.keep("previous", words[:CONTEXT_CHARACTERS])
        state.message_count += 1
        state.agent_did = []
        state.stop = "explained" if channel == "feedback" and state.stop != "none" else "none"
        return message

    def _is_new(self, key: str) -> bool:
        state, mark = self.state, checksum(key)
        if mark in state.counted:
            return False
        state.counted.append(mark)
        del state.counted[:-_REMEMBERED_IDS]
        state.latest_act_at = max(state.latest_act_at, state.now)
        return True
