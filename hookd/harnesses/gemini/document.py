"""Stream the one JSON document that older Gemini CLI wrote, as the rows that newer ones write."""

import os
import re
from collections.abc import Iterator
from typing import TextIO

from hookd.harnesses.errors import NotATranscriptError, UnreadableTranscriptError
from hookd.harnesses.rows import MAX_ROW_BYTES, Row, decode_line, decode_row

_SAMPLE_BYTES = 4096
_CHUNK_CHARACTERS = 256 * 1024
_MESSAGES = r'"messages"\s*:\s*\['
_SPREAD_OVER_LINES = rb"(?:\xef\xbb\xbf)?\s*(?:\[|\{[ \t\r]*\n)"


def is_document(path: str, descriptor: int) -> bool:
    """Whether to read the file here. Any other JSON document is refused unread."""
    head = os.pread(descriptor, _SAMPLE_BYTES, 0)
    is_spread = bool(re.match(_SPREAD_OVER_LINES, head)) and not path.endswith(".jsonl")
    if b'"messages"' in head and (match := re.search(_MESSAGES.encode(), head)):
        header = _header(head[: match.end()])
        if "sessionId" in header and "type" not in header:
            return is_spread or b"\n{" not in head
    if is_spread and b'"projectHash"' in head:
        raise UnreadableTranscriptError(f"{path} is a damaged Gemini CLI transcript.")
    if is_spread:
        raise NotATranscriptError(f"{path} is JSON, but not a transcript.")
    return False


def rows(descriptor: int) -> Iterator[tuple[int, Row | None]]:
    """The header and then each message with its line, or None for one that cannot be read."""
    with open(
        descriptor, encoding="utf-8-sig", errors="replace", newline="", closefd=False
    ) as file:
        window = _Window(file)
        start = re.search(_MESSAGES, window.text)
        if not start:
            yield 1, None
            return
        yield 1, _trailing_kind(descriptor) | _header(window.text[: start.end()].encode())
        window.advance(start.end())
        while (first := window.skip_separators()) != "]":
            line = window.line
            row = window.take_row() if first else None
            yield line, row
            if row is None and not window.skip_to_next_message():
                return


def _header(opening: bytes) -> Row:
    found, _ = decode_line(opening + b"]}")
    return found[0] if found else {}


def _trailing_kind(descriptor: int) -> Row:
    start = max(os.fstat(descriptor).st_size - _SAMPLE_BYTES, 0)
    is_subagent = re.search(rb'\n  "kind": "subagent"', os.pread(descriptor, _SAMPLE_BYTES, start))
    return {"kind": "subagent"} if is_subagent else {}


class _Window:
    """The stretch of the file around the message being read."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.text = file.read(_CHUNK_CHARACTERS)
        self.at = 0
        self.line = 1

    def advance(self, to: int) -> None:
        self.line += self.text.count("\n", self.at, to)
        self.at = to

    def skip_separators(self) -> str:
        """The next character that matters, or nothing at the end of the file."""
        while not (match := re.compile(r"[^\s,]").search(self.text, self.at)):
            self.advance(len(self.text))
            if not self._grow():
                return ""
        self.advance(match.start())
        return match[0]

    def take_row(self) -> Row | None:
        while True:
            try:
                row, end = decode_row(self.text, self.at)
            except ValueError:
                is_whole = self.text.find("\n    {", self.at) >= 0
                if is_whole or len(self.text) - self.at >= MAX_ROW_BYTES or not self._grow():
                    return None
            else:
                self.advance(end)
                return row

    def skip_to_next_message(self) -> bool:
        """Gemini CLI indents its messages by four spaces, and everything in them by more."""
        while (start := self.text.find("\n    {", self.at)) < 0:
            self.advance(max(self.at, len(self.text) - len("\n    ")))
            if not self._grow():
                return False
        self.advance(start + 1)
        return True

    def _grow(self) -> bool:
        more = self._file.read(max(_CHUNK_CHARACTERS, len(self.text) - self.at))
        self.text, self.at = self.text[self.at :] + more, 0
        return bool(more)
