"""Read a Claude Code transcript, of any version."""

from dataclasses import dataclass, field
from functools import cached_property

from hookd.harnesses.claude.prompts import is_harness_row, is_headless, typed_words
from hookd.harnesses.claude.skimming import Skimmer
from hookd.harnesses.claude.tools import INTERRUPT_MARKERS, call_of, failure_of, feedback_of
from hookd.harnesses.reader import MAX_NAME, MAX_PATH, Reader, Slot, State
from hookd.harnesses.rows import Row, checksum, moment, table, tables, text, text_parts
from hookd.harnesses.session import Channel, Session
from hookd.harnesses.wrappers import own_words

_SKILL_BODY = "Base directory for this skill:"
_BOOKKEEPING = ("summary", "file-history-snapshot", "queue-operation")
_MAX_QUEUED = 32
_UUID_LENGTH = 32


@dataclass(slots=True)
class ClaudeState(State):
    unanswered_parent: int = 0
    """A checksum of the last prompt's parent, until the agent replies."""
    waiting: list[list[int]] = field(default_factory=list)
    """The place, line and checksum of each message typed mid-turn."""
    delivered: list[list[int]] = field(default_factory=list)
    """Those that left the queue, and may yet get a row of their own."""
    delivered_at: float = 0.0


class ClaudeReader(Reader):
    name = "claude"
    state_type = ClaudeState
    state: ClaudeState
    _enqueued: tuple[str, Channel, float] = ("", "queued", 0.0)
    _timed_place = -1

    @staticmethod
    def recognises(row: Row) -> bool:
        kind = row.get("type")
        if kind in ("user", "assistant"):
            return "message" in row and "messageId" not in row
        return "parentUuid" in row or kind in _BOOKKEEPING or bool(kind and "sessionId" in row)

    def read(self, row: Row) -> None:
        kind = row.get("type")
        if kind in ("user", "assistant"):
            self._read_turn(row)
        elif kind == "attachment":
            self._read_attachment(row)
        elif kind == "queue-operation":
            self._read_queue(row)
        elif "role" in table(row.get("message")):
            self.state.has_strange_rows = True

    @cached_property
    def _skimmer(self) -> Skimmer:
        return Skimmer(self)

    def skim(self, block: bytes, start: int, end: int, base: int) -> int:
        state = self.state
        is_awaiting = state.delivered or "skill" in state.places
        if self.all_calls or is_awaiting or not (state.cwd and state.started_at):
            return start
        start, replied = self._skimmer.skim(block, start, end, base)
        if replied:
            state.stop, state.unanswered_parent = "none", 0
        return start

    def take_part(self) -> Session:
        if self._skimmer.last_turn > self._timed_place:
            self.set_time(self.replay(self._skimmer.last_turn).state.now)
        return super().take_part()

    def set_time(self, value: object) -> None:
        self._timed_place = self.place
        super().set_time(value)

    def words_for(self, slot: Slot) -> str:
        return super().words_for(slot) or (self._enqueued[0] if slot == "previous" else "")

    def _read_turn(self, row: Row) -> None:
        state = self.state
        content = table(row.get("message")).get("content")
        if not isinstance(content, str | list):
            state.skipped_lines += 1
            return
        self.set_time(row.get("timestamp"))
        if not state.has_conversation:
            state.has_conversation = True
            state.session_id = text(row.get("sessionId"))[:MAX_NAME]
            if row.get("isSidechain"):
                state.mode = "subagent"
            elif is_headless(row):
                state.mode = "headless"
        state.cwd = state.cwd or text(row.get("cwd"))[:MAX_PATH]
        if row["type"] == "assistant":
            self._read_reply(row, content)
        else:
            self._read_user(row, content)

    def _read_reply(self, row: Row, content: object) -> None:
        state = self.state
        state.unanswered_parent = 0
        if row["message"].get("model") == "<synthetic>":
            return
        # The reply that was under way when the queue was emptied can be written after that.
        if state.delivered and state.now >= state.delivered_at:
            self._flush_delivered()
        if "skill" in state.places:
            self._add_skill(row, self.recall("skill"))
        is_own = not self._is_inline_subagent(row)
        if is_own:
            self.agent_went_on("\n".join(text_parts(content)))
        for block in tables(content):
            if block.get("type") == "tool_use":
                call = call_of(block)
                if is_own:
                    self.agent_called(call.kind)
                self.open_call(text(block.get("id"))[:MAX_NAME], call)
                if call.name == "Skill":
                    arguments = table(block.get("input"))
                    self.keep("skill", text(arguments.get("skill") or arguments.get("command")))

    def _read_user(self, row: Row, content: object) -> None:
        results = [block for block in tables(content) if block.get("type") == "tool_result"]
        for number, block in enumerate(results):
            self._read_result(row, block, f"{self._key(row)}:{number}")
        parts = text_parts(content)
        if not parts:
            return
        if parts[0].startswith(_SKILL_BODY):
            folder = parts[0][len(_SKILL_BODY) : MAX_PATH].partition("\n")[0].strip()
            self._add_skill(row, folder.replace("\\", "/").rstrip("/").rpartition("/")[2], folder)
        elif not self._is_inline_subagent(row) and not is_harness_row(row):
            self._read_typed(row, parts, bool(results))

    def _read_typed(self, row: Row, parts: list[str], with_result: bool) -> None:
        state, key = self.state, self._key(row)
        marker = parts[0]
        if marker.startswith(INTERRUPT_MARKERS[0]):
            if state.stop != "explained" or "for tool use" not in marker:
                self.interrupt(key)
            parts = [marker.partition("]")[2], *parts[1:]]
        channel: Channel = "queued" if row.get("promptSource") == "queued" else "prompt"
        words, channel = typed_words(row, parts, "feedback" if with_result else channel)
        if not words or (state.mode == "interactive" and is_headless(row)):
            return
        if state.mode == "headless" and row.get("entrypoint") and not is_headless(row):
            state.mode = "interactive"
        self._strike_from_queue(words)
        self._flush_delivered()
        # An old version's resumed file opens with rows that bear the earlier session's id.
        if (named := text(row.get("sessionId"))) and self.path.endswith(f"/{named}.jsonl"):
            state.session_id = named
        if not with_result:
            # Esc before the first token leaves no marker: the next prompt takes the same parent.
            parent = checksum(text(row.get("parentUuid")))
            if parent and parent == state.unanswered_parent and checksum(key) not in state.counted:
                self.interrupt(key)
            state.unanswered_parent = parent
        self.add_message(key, words, channel)

    def _read_result(self, row: Row, block: Row, key: str) -> None:
        state = self.state
        call = self.close_call(text(block.get("tool_use_id"))[:MAX_NAME])
        output = "\n".join(text_parts(block.get("content")))
        if not block.get("is_error"):
            self.finish_call(key, call, "ok", output)
            return
        if call.name == "Skill":
            state.places.pop("skill", None)
        outcome = failure_of(row, output)
        feedback = own_words([feedback_of(row, output)]) if outcome == "rejected" else ""
        if outcome == "rejected" and state.mode == "subagent":
            # Without these signs, it is the echo of an interrupt that the parent's file counts.
            outcome = outcome if feedback or row.get("toolDenialByPerson") else "unknown"
        if feedback and state.stop == "explained":
            if feedback.startswith(self.recall("previous")):
                feedback = ""
            else:
                state.stop = "none"
        self.finish_call(key, call, outcome, output)
        if feedback and state.mode != "headless":
            self.add_message(key, feedback, "feedback")

    def _read_attachment(self, row: Row) -> None:
        attachment = table(row.get("attachment"))
        if attachment.get("type") != "queued_command" or self._is_inline_subagent(row):
            return
        words, channel = typed_words(attachment, text_parts(attachment.get("prompt")), "queued")
        self._strike_from_queue(words)
        if attachment.get("commandMode", "prompt") == "prompt" and not is_harness_row(attachment):
            self.set_time(row.get("timestamp"))
            self.add_message(self._key(row), words, channel)

    def _read_queue(self, row: Row) -> None:
        """Follow the queue, because older versions keep no other trace of a mid-turn message."""
        state, operation = self.state, row.get("operation")
        if operation == "enqueue":
            words, channel = typed_words(row, text_parts(row.get("content")), "queued")
            # A bare command here may be a built-in one, such as /model.
            if words and (channel != "command" or " " in words):
                self._enqueued = (words, channel, moment(row.get("timestamp")))
                state.waiting.append([self.place, state.line, checksum(words)])
                del state.waiting[:-_MAX_QUEUED]
        elif operation == "dequeue":
            del state.waiting[:1]
        elif operation == "remove" and state.waiting and "reason" not in row:
            # The row does not say which message left, but the agent is given all of them at once.
            state.delivered = (state.delivered + state.waiting)[-_MAX_QUEUED:]
            state.waiting, state.delivered_at = [], moment(row.get("timestamp"))
        elif operation in ("remove", "popAll"):
            # Taken back for editing, or a version that writes an attachment for each delivery.
            state.waiting = []

    def _strike_from_queue(self, words: str) -> None:
        for queue in (self.state.delivered, self.state.waiting):
            for entry in queue:
                if entry[2] == checksum(words):
                    queue.remove(entry)
                    return

    def _flush_delivered(self) -> None:
        state = self.state
        delivered, state.delivered = state.delivered, []
        for place, line, mark in delivered:
            words, channel, at = self.replay(place)._enqueued
            if message := self.add_message(f"queued:{at}:{mark:08x}", words, channel):
                message.line, message.at = line, at or message.at
                state.places["previous"] = place

    def _add_skill(self, row: Row, name: str, folder: str = "") -> None:
        self.state.places.pop("skill", None)
        if name:
            self.add_act(self._key(row), "skill", name, path=folder)

    def _is_inline_subagent(self, row: Row) -> bool:
        return bool(row.get("isSidechain")) and self.state.mode != "subagent"

    def _key(self, row: Row) -> str:
        state, uuid = self.state, text(row.get("uuid"))[:MAX_NAME]
        if not uuid:
            return f"{state.session_id}:{state.line}:{state.now}"
        # Converters and anonymisers number their rows, and such an id recurs in other sessions.
        return uuid if len(uuid) >= _UUID_LENGTH else f"{uuid}:{moment(row.get('timestamp'))}"
