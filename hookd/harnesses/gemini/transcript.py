"""Read a Gemini CLI transcript. Rewinds and removals are not applied: they erase interrupts."""

import os
from dataclasses import dataclass, field

from hookd.harnesses.gemini import folders, history, tools
from hookd.harnesses.reader import CONTEXT_CHARACTERS, MAX_NAME, MAX_PATH, Reader, State
from hookd.harnesses.rows import Row, checksum, table, tables, text, text_parts, texts
from hookd.harnesses.wrappers import own_words

_HARNESS_TEXT = (
    "System: Potential loop detected",
    "System: Please continue",
    "[System: ",
    "You have exceeded the maximum number of turns. You have one final chance",
    "This is the Gemini CLI. We are setting up",
    "Here is the user's editor context",
    "Here is a summary of changes in the user's editor context",
    "\nYou are an AI agent that brings the power of Gemini",
    "I ran the following shell command:",
    "User has manually exited Plan Mode",
    "- **Workspace Directories:**",
)
_ATTACHED_FILES = "--- Content from referenced files ---"
_BLOCKED = "Agent execution blocked: "
_REMEMBERED = 128


@dataclass(slots=True)
class GeminiState(State):
    project_hash: str = ""
    written: list[int] = field(default_factory=list)
    """Checksums of the latest replies and finished calls, which are written again and again."""
    is_restarting: bool = False
    """After a resume or a compression. Only the next rows tell which, so a prompt is held."""
    held: list[int] = field(default_factory=list)
    """That prompt's place and line."""
    retry: int | None = None
    """A checksum of the reason for which a hook is about to force another turn."""


class GeminiReader(Reader):
    name = "gemini"
    state_type = GeminiState
    state: GeminiState

    @staticmethod
    def recognises(row: Row) -> bool:
        if row.get("type") in ("user", "gemini"):
            return "id" in row and "content" in row and "message" not in row
        return "$set" in row or _is_header(row)

    def read(self, row: Row) -> None:
        state = self.state
        if _is_header(row):
            self._read_header(row)
        elif "$set" in row:
            self._read_update(table(row["$set"]))
        elif "removeIds" in table(row.get("$patch")):
            state.is_restarting, state.held = False, []
        elif "type" in row:
            self._read_message(row)

    def _read_header(self, row: Row) -> None:
        state = self.state
        if not state.session_id:
            self.set_time(row.get("startTime"))
            state.session_id = text(row["sessionId"])[:MAX_NAME]
            state.project_hash = text(row.get("projectHash"))[:MAX_NAME]
            directories = texts(row.get("directories"))
            state.cwd = folders.from_marker(self.path)
            state.cwd = state.cwd or folders.from_hash(state.project_hash, directories)
            if row.get("kind") == "subagent":
                state.mode = "subagent"
                state.cwd = state.cwd or "".join(directories[:1])[:MAX_PATH]
                above, parent = os.path.split(os.path.dirname(os.path.abspath(self.path)))
                if os.path.basename(above) == "chats":
                    state.session_id = parent.encode(errors="replace").decode()
        for message in tables(row.get("messages")):
            self._read_message(message)

    def _read_update(self, update: Row) -> None:
        state = self.state
        if "sessionId" in update:
            state.is_restarting = True
        elif "messages" in update:
            # The history as it now stands: nothing new, but it opens with the session's context.
            state.is_restarting, state.held = False, []
            for message in tables(update["messages"])[:1]:
                self._find_cwd(text_parts(message.get("content")))
        elif state.held:
            self._end_restart()

    def _read_message(self, row: Row) -> None:
        state, kind, content = self.state, row.get("type"), row.get("content")
        if kind == "user" and state.is_restarting:
            if not state.held and text_parts(content):
                state.held = [self.place, state.line]
        elif kind == "user":
            self._read_prompt(row)
        elif kind == "gemini":
            self._read_reply(row)
        elif text(content).startswith("Request cancelled."):
            self._end_restart()
            self.set_time(row.get("timestamp"))
            self.interrupt(self._key(row))
        elif text(content).startswith(_BLOCKED):
            state.retry = checksum(text(content).removeprefix(_BLOCKED).strip())
        elif kind not in ("info", "warning", "error"):
            state.has_strange_rows = True

    def _end_restart(self) -> None:
        state = self.state
        held, state.held, state.is_restarting = state.held, [], False
        if held:
            now = self.place, state.line
            self.place, state.line = held
            for row in self.rows_at(self.place):
                if row.get("type") == "user":
                    self._read_prompt(row)
            self.place, state.line = now

    def _read_prompt(self, row: Row) -> None:
        state = self.state
        if not isinstance(row.get("content"), str | list):
            state.skipped_lines += 1
            return
        parts = text_parts(row["content"])
        self._find_cwd(parts)
        sent = _typed(parts)
        if not sent or any("functionResponse" in part for part in tables(row["content"])):
            return
        shown = _typed(text_parts(row.get("displayContent")))
        retry, state.retry = state.retry, None
        is_stand_in = shown != sent and shown[:CONTEXT_CHARACTERS] == self.recall("previous")
        if retry is not None and (retry == checksum(sent) or is_stand_in):
            return
        self.set_time(row.get("timestamp"))
        # Only `gemini -p` glues a hook's context in front of the prompt.
        is_glued = parts[0].startswith("<hook_context>") and bool(_typed(parts[:1]))
        if state.mode == "interactive" and is_glued and not state.message_count:
            state.mode = "headless"
        # A headless run has just one prompt, and leaves it out of the history.
        has_person = state.message_count > 0 or history.was_typed_in(self.path, state.session_id)
        self.add_message(
            self._key(row),
            shown or sent,
            "command" if shown.startswith("/") and shown != sent else "prompt",
            attributable=has_person and not is_glued,
        )

    def _read_reply(self, row: Row) -> None:
        state, key = self.state, self._key(row)
        content = row.get("content")
        # The model's own text is a string. Lists are copies of history and canned replies.
        if state.is_restarting and not isinstance(content, str):
            return
        self._end_restart()
        self.set_time(row.get("timestamp"))
        if isinstance(content, str) and self._is_first_sight(f"{key}:{len(content)}"):
            self.agent_went_on(content)
        finished = [
            (f"{key}:{text(entry.get('id'))[:MAX_NAME] or number}", entry, *tools.result_of(entry))
            for number, entry in enumerate(tables(row.get("toolCalls")))
            if entry.get("status") in tools.FINAL_STATUSES
        ]
        # A refusal cancels its siblings, so it must be seen before they pass for an interrupt.
        finished.sort(key=lambda each: each[2] == "interrupted")
        for call_key, entry, outcome, output in finished:
            if not self._is_first_sight(call_key):
                continue
            call, arguments = tools.call_of(entry), table(entry.get("args"))
            state.has_conversation = True
            self.set_time(entry.get("timestamp"))
            self.note_call(call.kind)
            self.finish_call(call_key, call, outcome, output)
            if outcome == "rejected" and state.mode != "headless":
                self.add_message(call_key, own_words([tools.plan_feedback(output)]), "feedback")
            if call.name == "activate_skill" and outcome == "ok":
                name = text(arguments.get("name"))
                self.add_act(call_key, "skill", name, path=tools.skill_folder(entry))
            if not state.cwd:
                state.cwd = folders.from_hash(state.project_hash, texts([*arguments.values()]))

    def _find_cwd(self, parts: list[str]) -> None:
        if not self.state.cwd and parts and parts[0].startswith(("<session_context>", "This is")):
            self.state.cwd = folders.from_context(parts[0])

    def _is_first_sight(self, key: str) -> bool:
        written, mark = self.state.written, checksum(key)
        if mark in written:
            return False
        written.append(mark)
        del written[:-_REMEMBERED]
        return True

    def _key(self, row: Row) -> str:
        return f"{self.state.session_id}:{text(row.get('id'))[:MAX_NAME] or self.state.line}"


def _is_header(row: Row) -> bool:
    return "sessionId" in row and "type" not in row and ("projectHash" in row or "messages" in row)


def _typed(parts: list[str]) -> str:
    words = own_words([part for part in parts if not part.startswith(_HARNESS_TEXT)])
    return words.partition(_ATTACHED_FILES)[0].strip()
