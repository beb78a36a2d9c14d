"""Read a Codex rollout, of any version."""

import os
from dataclasses import dataclass, field
from typing import Literal

from hookd.harnesses.codex import tools
from hookd.harnesses.codex.skimming import irrelevant_lines
from hookd.harnesses.reader import MAX_NAME, MAX_PATH, Call, Reader, State
from hookd.harnesses.rows import Row, checksum, table, tables, text, text_parts
from hookd.harnesses.session import Channel, Outcome
from hookd.harnesses.wrappers import own_words

_ENVELOPES = ("session_meta", "event_msg", "response_item", "turn_context", "compacted")
_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_OUTPUTS = ("function_call_output", "custom_tool_call_output")
_REQUEST_HEADING = "## My request for Codex:"
_HARNESS_TEXT = (
    "PLEASE IMPLEMENT THIS PLAN:",
    "# AGENTS.md instructions",
    "## Code review guidelines:",
    "Automation: ",
    "Another language model started to solve this problem",
)
_REMEMBERED = 32


@dataclass(slots=True)
class CodexState(State):
    scope: str = ""
    """The turn's id, or else the thread's. Both survive being copied into a fork."""
    first_own_ordinal: int = 0
    has_items: bool = False
    """Whether commands run from a script get rows of their own."""
    in_review: bool = False
    turn: Literal["", "started", "prompted"] = ""
    plan: Literal["", "proposed", "declined"] = ""
    """A plan is declined when the next turn stays in plan mode. Nothing else records that."""
    aborted_turn: str = ""
    last_prompt: list[int] = field(default_factory=list)
    """Its checksum and whether it came as an item, until the agent answers."""
    closed: list[int] = field(default_factory=list)
    """Checksums of the latest finished calls, each of which can have two endings."""
    aliases: dict[str, str] = field(default_factory=dict)
    """From a running process, or a call that polls it, to the call that started it."""


class CodexReader(Reader):
    name = "codex"
    state_type = CodexState
    state: CodexState

    @staticmethod
    def recognises(row: Row) -> bool:
        return (row.get("type") in _ENVELOPES and "payload" in row) or _is_bare_header(row)

    def read(self, row: Row) -> None:
        state, kind = self.state, row.get("type")
        payload, ordinal = table(row.get("payload")), row.get("ordinal")
        if isinstance(ordinal, int) and ordinal < state.first_own_ordinal:
            return
        if kind == "session_meta" or _is_bare_header(row):
            self._read_header(payload or row, row.get("timestamp"))
        elif kind == "event_msg":
            self._read_event(payload, row.get("timestamp"))
        elif kind == "response_item":
            self._read_response(payload, row.get("timestamp"))
        elif kind == "message":
            self._read_bare_message(row)
        elif "payload" not in row:
            self._read_response(row, None)

    def skim(self, block: bytes, start: int, end: int, base: int) -> int:
        if self.state.has_conversation and not self.all_calls:
            count, start = irrelevant_lines(block, start, end)
            self.state.line += count
        return start

    def _read_header(self, meta: Row, timestamp: object) -> None:
        state = self.state
        state.scope = text(meta.get("id"))[:MAX_NAME]
        if state.session_id:
            return
        self.set_time(timestamp)
        state.session_id = state.scope
        source, git = meta.get("source"), table(meta.get("git"))
        spawn = table(table(table(source).get("subagent")).get("thread_spawn"))
        parent = meta.get("session_id") if meta.get("session_id") != state.scope else None
        parent = parent or meta.get("parent_thread_id") or spawn.get("parent_thread_id")
        # A thread that an agent opened for the person to carry on is marked too, but has no parent.
        if isinstance(source, dict) or (parent and meta.get("thread_source") == "subagent"):
            state.mode = "subagent"
            state.session_id = text(parent)[:MAX_NAME] or state.scope
        elif source in ("exec", "mcp") or meta.get("originator") == "codex_exec":
            state.mode = "headless"
        if isinstance(first := meta.get("subagent_history_start_ordinal"), int):
            state.first_own_ordinal = min(max(first, 0), 2**53)
        state.has_items = meta.get("history_mode") == "paginated"
        state.cwd = text(meta.get("cwd"))[:MAX_PATH]
        state.commit = text(git.get("commit_hash"))[:MAX_NAME]
        self.keep("remote", text(git.get("repository_url")))

    def _read_event(self, event: Row, timestamp: object) -> None:
        state, kind = self.state, text(event.get("type"))
        if kind == "task_started":
            state.scope = text(event.get("turn_id"))[:MAX_NAME] or state.scope
            state.turn = "started"
            is_planning = event.get("collaboration_mode_kind") == "plan"
            state.plan = "declined" if state.plan and is_planning else ""
        elif kind in ("entered_review_mode", "exited_review_mode"):
            state.in_review = kind == "entered_review_mode"
        elif kind == "turn_aborted":
            self.set_time(timestamp)
            state.in_review = False
            state.aborted_turn = text(event.get("turn_id"))[:MAX_NAME]
            if event.get("reason", "interrupted") == "interrupted":
                self.interrupt(self._key(state.message_count))
        elif kind == "item_completed":
            item = table(event.get("item"))
            # The command that an interrupt stopped is reported turns later, as if it had ended.
            if not state.aborted_turn or event.get("turn_id") != state.aborted_turn:
                self._read_item(text(item.get("type")), item, timestamp)
        else:
            self._read_item(kind, event, timestamp)

    def _read_item(self, kind: str, item: Row, timestamp: object) -> None:
        """Each fact has a current name, and an older one as an event."""
        if kind in ("UserMessage", "user_message"):
            self.set_time(timestamp)
            self._read_prompt(item)
        elif kind in ("AgentMessage", "agent_message", "Plan"):
            self.set_time(timestamp)
            content = item.get("content") or item.get("message") or item.get("text")
            self.agent_went_on("\n".join(text_parts(content)))
            self.state.last_prompt = []
            self.state.plan = "proposed" if kind == "Plan" else self.state.plan
        elif kind in ("CommandExecution", "exec_command_end"):
            self.set_time(timestamp)
            if item.get("source") not in ("user_shell", "unified_exec_interaction"):
                outcome = tools.outcome_of_exit(item.get("exit_code"))
                self._read_ending(item, tools.shell_call(item.get("command")), outcome)
        elif kind in ("FileChange", "patch_apply_end"):
            self.set_time(timestamp)
            failed = item.get("status") == "failed" or item.get("success") is False
            call = Call("apply_patch", "edit", paths=tuple(table(item.get("changes"))))
            self._read_ending(item, call, "error" if failed else "ok")

    def _read_prompt(self, item: Row) -> None:
        state = self.state
        words = own_words(text_parts(item.get("content") or item.get("message")))
        if words.startswith(_HARNESS_TEXT) or state.in_review:
            words = ""
        elif words.startswith("#") and _REQUEST_HEADING in words:
            words = own_words([words.rpartition(_REQUEST_HEADING)[2]])
        mark, is_item = checksum(words), int("content" in item)
        if state.last_prompt == [mark, 1 - is_item]:
            return  # The same prompt, in its other form.
        state.last_prompt = [mark, is_item]
        key = self._key(text(item.get("id"))[:MAX_NAME] or f"{state.message_count}:{mark:08x}")
        if state.plan == "declined" and state.mode == "interactive":
            self.finish_call(key, Call("Plan", "plan"), "rejected")
        state.plan = ""
        channel: Channel = "queued" if state.turn == "prompted" else "prompt"
        # Without its header, this could be a subagent's file.
        if self.add_message(key, words, channel, attributable=bool(state.session_id)):
            state.turn = state.turn and "prompted"
        for part in tables(item.get("content")):
            if part.get("type") == "skill":
                self._add_skill(os.path.dirname(text(part.get("path"))), text(part.get("name")))

    def _read_bare_message(self, row: Row) -> None:
        """The first versions wrote no events, so their messages are all there is."""
        kind = "UserMessage" if row.get("role") == "user" else "AgentMessage"
        if row.get("role") in ("user", "assistant"):
            self._read_item(kind, row, None)

    def _read_ending(self, item: Row, call: Call, outcome: Outcome) -> None:
        state = self.state
        call_id = text(item.get("call_id") or item.get("id"))[:MAX_NAME]
        if item.get("status") == "declined":
            outcome = "rejected"
        elif outcome == "unknown" and item.get("exit_code") is None:
            return  # It never ran, and the call's output says why.
        if call_id and checksum(call_id) in state.closed:
            return
        if call_id not in state.open_calls:
            self.agent_called(call.kind)
            state.has_items = state.has_items or call.kind == "shell"
        self._close(call_id)
        output = text(item.get("aggregated_output")) or text(item.get("stderr"))
        self._finish(call_id, call, outcome, output)

    def _read_response(self, payload: Row, timestamp: object) -> None:
        kind = payload.get("type")
        if kind in _CALLS:
            self.set_time(timestamp)
            self._read_call(text(payload.get("call_id"))[:MAX_NAME], payload)
        elif kind in _OUTPUTS:
            self.set_time(timestamp)
            self._read_output(text(payload.get("call_id"))[:MAX_NAME], tools.output_of(payload))
        elif payload.get("role") == "assistant":
            self.state.has_strange_rows = True  # It matters only if no event says the same.

    def _read_call(self, call_id: str, payload: Row) -> None:
        state, arguments = self.state, tools.arguments_of(payload)
        call = tools.call_of(payload, arguments)
        state.last_prompt = []
        if call.name == "write_stdin":
            if isinstance(process := arguments.get("session_id"), int | str):
                self._alias(call_id, state.aliases.get(str(process), ""))
            return
        if call.name == tools.SCRIPT and (state.has_items or call.kind == "edit"):
            self.agent_went_on()
        else:
            self.agent_called(call.kind)
        self.open_call(call_id, call)

    def _read_output(self, call_id: str, output: str) -> None:
        state = self.state
        call_id = state.aliases.pop(call_id, call_id)
        if call_id not in state.open_calls:
            return
        if process := tools.running_process(output):
            self._alias(process, call_id)
            return
        outcome, body = tools.result_of(output)
        call = self._close(call_id)
        if call.name == tools.SCRIPT and outcome in ("ok", "unknown"):
            if state.has_items or call.kind == "edit":
                return
            outcome = "unknown"  # A script completes even when its commands fail.
        if outcome != "interrupted" or state.stop != "rejection":
            self._finish(call_id, call, outcome, body)

    def _close(self, call_id: str) -> Call:
        self.state.closed = [*self.state.closed[-_REMEMBERED:], checksum(call_id)]
        return self.close_call(call_id)

    def _alias(self, name: str, call_id: str) -> None:
        aliases = self.state.aliases
        aliases[name] = call_id
        if len(aliases) > _REMEMBERED:
            del aliases[next(iter(aliases))]

    def _finish(self, call_id: str, call: Call, outcome: Outcome, output: str) -> None:
        self.finish_call(self._key(call_id or self.state.line), call, outcome, output)
        if outcome in ("ok", "unknown"):
            for folder in tools.skills_read(call.command):
                self._add_skill(folder, os.path.basename(folder))

    def _add_skill(self, folder: str, name: str) -> None:
        if folder and not folder.startswith(("~", "$")):
            folder = os.path.join(self.state.cwd, folder)
        if name:
            self.add_act(self._key(f"{checksum(name):08x}"), "skill", name, path=folder)

    def _key(self, name: str | int) -> str:
        return f"{self.state.scope or self.state.started_at}:{name}"


def _is_bare_header(row: Row) -> bool:
    return "type" not in row and {"id", "timestamp", "instructions"} <= row.keys()
