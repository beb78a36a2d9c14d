"""hookd's own transcript format, for any harness that has no reader."""

from typing import cast, get_args

from hookd.harnesses.errors import UnreadableTranscriptError
from hookd.harnesses.reader import MAX_NAME, MAX_PATH, Call, Reader
from hookd.harnesses.rows import Row, checksum, text, texts
from hookd.harnesses.session import CallKind, Mode, Outcome
from hookd.harnesses.wrappers import own_words

FORMAT = "hookd/1"

_MODES, _OUTCOMES, _CALL_KINDS = get_args(Mode), get_args(Outcome), get_args(CallKind)


class NeutralReader(Reader):
    name = "neutral"

    @staticmethod
    def recognises(row: Row) -> bool:
        return row.get("type") == "session" and text(row.get("format")).startswith("hookd/")

    def read(self, row: Row) -> None:
        if self.recognises(row):
            self._read_header(row)
            return
        self.set_time(row.get("at"))
        if self.state.now and self._read_event(row):
            self.state.has_conversation = True
        else:
            self.state.skipped_lines += 1

    def _read_header(self, row: Row) -> None:
        state = self.state
        if state.session_id:
            return
        if row["format"] != FORMAT:
            raise UnreadableTranscriptError(f"{self.path} is not in the format {FORMAT}.")
        if not text(row.get("id")) or row.get("mode", "interactive") not in _MODES:
            raise UnreadableTranscriptError(
                f"{self.path} has a header without an id, or with an unknown mode.",
                f"Give it an id, and one of the modes {', '.join(_MODES)} or none.",
            )
        state.session_id = row["id"][:MAX_NAME]
        state.harness = text(row.get("harness"))[:MAX_NAME] or self.name
        state.mode = row.get("mode", "interactive")
        state.cwd = text(row.get("cwd"))[:MAX_PATH]
        state.commit = text(row.get("commit"))[:MAX_NAME]
        self.keep("remote", text(row.get("remote")))

    def _read_event(self, row: Row) -> bool:
        kind, words, name = row.get("type"), row.get("text"), text(row.get("name"))
        key = self._key(row)
        if kind == "human" and isinstance(words, str):
            self.add_message(key, own_words([words]))
        elif kind == "agent":
            self.agent_went_on(text(words))
        elif kind == "tool" and row.get("outcome", "ok") in _OUTCOMES:
            call = _call(row)
            self.agent_called(call.kind)
            self.finish_call(key, call, row.get("outcome", "ok"), text(words))
        elif kind == "interrupt":
            self.interrupt(key)
        elif kind == "commit":
            self.add_act(key, "commit")
        elif kind == "skill" and name:
            self.add_act(key, "skill", name, path=text(row.get("path")))
        else:
            return False
        return True

    def shows_commit(self, call: Call, outcome: Outcome, output: str) -> bool:
        """Commits have rows of their own here."""
        return False

    def _key(self, row: Row) -> str:
        state = self.state
        if own_id := text(row.get("id")):
            return f"{state.harness}:{own_id[:MAX_NAME]}"
        content = checksum(f"{state.now} {text(row.get('text'))} {text(row.get('command'))}")
        return f"{state.session_id}:{state.line}:{content:08x}"


def _call(row: Row) -> Call:
    name, command, paths = text(row.get("name")), text(row.get("command")), texts(row.get("paths"))
    kind = "shell" if command else "edit" if paths else "other"
    for stated in (name.lower(), text(row.get("kind"))):
        kind = stated if stated in _CALL_KINDS else kind
    return Call(name or kind, cast(CallKind, kind), command, tuple(paths))
