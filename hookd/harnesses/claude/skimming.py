"""Pass over the lines of a Claude Code transcript that need no decoding, which is most of them.

A line is passed over only if it opens exactly as the harness writes such a row, and holds no
sign of a second row or block. Anything else is decoded, so a new layout costs time, not accuracy.
Quotes inside JSON strings are escaped, so no transcript's text can imitate these patterns.
"""

import re

from hookd.harnesses.claude.tools import KINDS
from hookd.harnesses.reader import MAX_OPEN_CALLS, Reader

_RESULT_OPENS = (
    rb'"role":"user","content":\[\{"tool_use_id":"([\w-]{1,99}+)","type":"tool_result","content":'
)
_MODEL = rb'(?:"model":"[^<"][^"]*+",)?+'
_REPLY_OPENS = (
    rb'%b"id":"[^"]*+","type":"message","role":"assistant",%b"content":\[\{"type":"(?:'
    rb'tool_use","id":"([\w-]{1,99}+)","name":"([\w.-]++)"'
    # The text must be seen not to be blank.
    rb'|text","text":"(?:\\n| )*+([!#-\[\]-~\xc3-\xe0\xe4-\xf4])'
    rb'|(thinking)")'
) % (_MODEL, _MODEL)
_HEAD = re.compile(
    rb'\{"(?:parentUuid":[^,]*+,"isSidechain":(?:false|(true))[^{]*+\{(?:'
    rb'(?<="message":\{)(?:%b|%b)'
    rb'|(?<="type":"progress","data":\{)'
    rb'|(?<="attachment":\{)"type":"(?!queued_command))'
    rb'|parentUuid":[^,]*+,"isSidechain":\w++(?:,"\w++":"[^"]*+")*?,"type":"system"'
    rb'|type":"queue-operation","operation":"enqueue",[^{<]*+(?<="content":")<task-notification>'
    rb'|type":"(?!user"|assistant"|attachment"|queue-operation"))' % (_RESULT_OPENS, _REPLY_OPENS)
)
_SIDECHAIN, _RESULT, _CALL_ID, _CALL, _TEXT = range(1, 6)
_SECOND_ROW_OR_BLOCK = re.compile(
    rb'\{"(?:parentUuid"(?<!\n\{"parentUuid")|type":"queue-op(?<!\n\{"type":"queue-op)|(?<=\}\{")'
    rb'|(?<=\},\{")(?:type":"t(?:ext|ool_)|tool_use_id"|text"))'
)
_KINDS = {name.encode(): kind for name, kind in KINDS.items()}
_ERROR = b'"is_error":true'
_CLOSING_BRACE = ord("}")


class Skimmer:
    def __init__(self, reader: Reader) -> None:
        self.last_turn = -1
        """The place of the latest reply or result, if that was passed over."""
        self._reader = reader
        self._harmless: dict[str, int] = {}
        """The places of the open calls whose success means nothing."""
        self._block = b""
        self._doubt = -1
        self._is_damaged = False

    def skim(self, block: bytes, start: int, end: int, base: int) -> tuple[int, bool]:
        """Where the next line to decode starts, and whether the agent replied before it."""
        state, harmless = self._reader.state, self._harmless
        open_calls, did, find, head = state.open_calls, state.agent_did, block.find, _HEAD.match
        end = self._sure_until(block, start, end)
        wants_results = bool(state.calls_to_report)
        is_subagent = state.mode == "subagent"
        lines, replied = 0, False
        while (stop := find(b"\n", start, end)) > 0 and block[stop - 1] == _CLOSING_BRACE:
            if not (match := head(block, start, stop)):
                break
            found = match.lastindex
            if found and found > _SIDECHAIN:
                if match[_SIDECHAIN] and not is_subagent:
                    break
                if found == _RESULT:
                    call_id = match[_RESULT].decode()
                    is_harmless = harmless.pop(call_id, -1) == open_calls.get(call_id)
                    if wants_results or not is_harmless or find(_ERROR, start, stop) > 0:
                        break
                    del open_calls[call_id]
                elif found == _CALL:
                    name = match[_CALL]
                    kind = _KINDS.get(name, "other")
                    if name == b"Skill" or (kind == "shell" and find(b" commit", start, stop) > 0):
                        break
                    call_id = match[_CALL_ID].decode()
                    open_calls[call_id] = harmless[call_id] = base + start
                    did.append(kind)
                    if len(open_calls) > MAX_OPEN_CALLS:
                        self._reader.drop_oldest_call()
                elif found == _TEXT:
                    state.places["said"] = base + start
                replied = replied or found != _RESULT
                self.last_turn = base + start
            lines += 1
            start = stop + 1
        del did[:-3]
        state.line += lines
        return start, replied

    def _sure_until(self, block: bytes, start: int, end: int) -> int:
        """Searching the block once is far quicker than searching each line."""
        if block is not self._block:
            # A crash leaves NUL bytes where the data never reached the disk.
            self._block, self._doubt, self._is_damaged = block, -1, 0 in block
            if len(self._harmless) > MAX_OPEN_CALLS:
                self._harmless.clear()
        if self._is_damaged:
            return start
        if self._doubt < start:
            doubt = _SECOND_ROW_OR_BLOCK.search(block, start + 1, end)
            self._doubt = doubt.start() if doubt else end
        return self._doubt
