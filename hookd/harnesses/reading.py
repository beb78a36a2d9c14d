"""Read any transcript into Sessions. The format is told by content."""

import os
import re
import stat
from collections.abc import Iterator
from functools import partial

from hookd.harnesses.claude.transcript import ClaudeReader
from hookd.harnesses.codex.transcript import CodexReader
from hookd.harnesses.cursor import (
    READER_VERSION,
    Cursor,
    fingerprint_of_all,
    fingerprint_of_ends,
    read_cursor,
    write_cursor,
)
from hookd.harnesses.errors import NotATranscriptError, UnreadableTranscriptError
from hookd.harnesses.gemini import document
from hookd.harnesses.gemini.transcript import GeminiReader
from hookd.harnesses.lines import TYPICAL_LINE_BYTES, Block, blocks, rows_at
from hookd.harnesses.neutral import NeutralReader
from hookd.harnesses.reader import Reader
from hookd.harnesses.rows import MAX_ROW_BYTES, decode_line
from hookd.harnesses.session import Session

__all__ = [
    "READER_VERSION",
    "NotATranscriptError",
    "UnreadableTranscriptError",
    "read_parts",
    "read_session",
]

_READERS: dict[str, type[Reader]] = {
    reader.name: reader for reader in (NeutralReader, CodexReader, GeminiReader, ClaudeReader)
}
_PART_WEIGHT = 2 * 1024 * 1024
_PART_FILE_BYTES = 64 * 1024 * 1024
_MATCHES_NO_FILE = -1
_LINES_TO_TELL_THE_FORMAT = 1000
_TRANSCRIPT_NAME = (
    r"(?:rollout-.*|agent-\w+|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl"
    r"|session-\d{4}-\d\d-\d\dT.*\.jsonl?"
)


def read_session(path: str) -> Session:
    """The whole file as one Session."""
    parts = list(read_parts(path))
    whole = parts[-1]
    # A reader remembers only so many ids, so a copy far from its original is dropped here.
    messages = {each.id: each for part in parts[::-1] for each in part.messages[::-1]}
    acts = {each.id: each for part in parts[::-1] for each in part.acts[::-1]}
    whole.messages = [each for part in parts for each in part.messages if messages[each.id] is each]
    whole.acts = [each for part in parts for each in part.acts if acts[each.id] is each]
    whole.calls = [call for part in parts for call in part.calls]
    whole.from_start = True
    return whole


def read_parts(path: str, cursor: str = "", *, calls: bool = True) -> Iterator[Session]:
    """The file from `cursor` on, in at least one part, each of bounded size.

    With `calls=False`, only rejected or interrupted shell calls are listed, and the three shell
    calls after each. That is much faster, since most lines then need no decoding.
    """
    path = os.fspath(path)
    try:
        # Opening a pipe would otherwise wait for a writer.
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
        try:
            if not stat.S_ISREG(os.fstat(descriptor).st_mode):
                raise NotATranscriptError(f"{path} is not a regular file.")
            read = _read_document if document.is_document(path, descriptor) else _read_lines
            yield from read(path, descriptor, read_cursor(cursor), calls)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise UnreadableTranscriptError(
            f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions."
        ) from error


def _read_document(
    path: str, descriptor: int, saved: Cursor | None, calls: bool
) -> Iterator[Session]:
    """Older Gemini CLI rewrites one document, so any change means reading all of it again."""
    fingerprint = fingerprint_of_all(descriptor)
    if saved and (saved.offset, saved.fingerprint) == (0, fingerprint):
        reader = GeminiReader(path, lambda _: [], GeminiReader.state_type(**saved.state), calls)
        yield _part(reader, 0, fingerprint, from_start=False)
        return
    reader = GeminiReader(path, lambda _: [], None, calls)
    from_start = True
    for line, row in document.rows(descriptor):
        if reader.weight > _PART_WEIGHT:
            yield _part(reader, 0, _MATCHES_NO_FILE, from_start)
            from_start = False
        reader.place = reader.state.line = line
        if row is None:
            reader.state.skipped_lines += 1
        else:
            reader.read(row)
    _require_conversation(reader)
    yield _part(reader, 0, fingerprint, from_start)


def _read_lines(path: str, descriptor: int, saved: Cursor | None, calls: bool) -> Iterator[Session]:
    if saved and saved.fingerprint != fingerprint_of_ends(descriptor, saved.offset):
        saved = None
    kind = _READERS[saved.format] if saved else _format_of(path, descriptor)
    state = kind.state_type(**saved.state) if saved else None
    reader = kind(path, partial(rows_at, descriptor), state, calls)
    offset = part_start = saved.offset if saved else 0
    from_start = saved is None
    for block in blocks(descriptor, offset):
        is_full = reader.weight > _PART_WEIGHT or offset - part_start > _PART_FILE_BYTES
        if is_full and reader.state.has_conversation:
            yield _part(reader, offset, fingerprint_of_ends(descriptor, offset), from_start)
            from_start, part_start = False, offset
        offset += _read_block(reader, block)
    _require_conversation(reader)
    yield _part(reader, offset, fingerprint_of_ends(descriptor, offset), from_start)


def _read_block(reader: Reader, block: Block) -> int:
    """Read the block, and return how many of its bytes are dealt with."""
    state, (base, length, data) = reader.state, block
    if not data:
        state.skipped_lines += 1
        state.line += 1
        return length
    start = 0
    while (start := reader.skim(data, start, length, base)) < length:
        end = data.find(b"\n", start, length) + 1
        rows, is_damaged = decode_line(data[start : end or length])
        if not end and (is_damaged or not rows):
            break  # The harness is still writing this line.
        state.skipped_lines += is_damaged
        reader.place = base + start
        for row in rows:
            reader.read(row)
        state.line += bool(end)
        start = end or length
    return start


def _format_of(path: str, descriptor: int) -> type[Reader]:
    foreign = damaged = 0
    for line in _first_lines(descriptor):
        rows, is_damaged = decode_line(line) if line else ([], True)
        for row in rows:
            for reader in _READERS.values():
                if reader.recognises(row):
                    return reader
        foreign += bool(rows)
        damaged += is_damaged and not (line.startswith(b"{") and not line.endswith(b"\n"))
        if foreign + damaged >= _LINES_TO_TELL_THE_FORMAT:
            break
    name = os.path.basename(path)
    if not foreign + damaged and os.fstat(descriptor).st_size > MAX_ROW_BYTES:
        damaged = 1
    if not foreign + damaged:
        raise NotATranscriptError(f"{path} is not a transcript yet: it has no complete line.")
    if re.fullmatch(_TRANSCRIPT_NAME, name) or (damaged and name.endswith(".jsonl")):
        raise UnreadableTranscriptError(f"{path} has no line in a known transcript format.")
    raise NotATranscriptError(f"{path} is not a transcript: no line is in a known format.")


def _first_lines(descriptor: int) -> Iterator[bytes]:
    """Each line, or nothing in place of one that is too long."""
    for _, length, data in blocks(descriptor, 0, TYPICAL_LINE_BYTES):
        start = 0
        while start < length:
            end = data.find(b"\n", start, length) + 1 or length
            yield data[start:end]
            start = end


def _require_conversation(reader: Reader) -> None:
    state = reader.state
    if state.has_conversation:
        return
    if state.skipped_lines or state.has_strange_rows:
        raise UnreadableTranscriptError(
            f"{reader.path} looks like a {state.harness} transcript, but no message can be read."
        )
    if not isinstance(reader, NeutralReader):
        raise NotATranscriptError(f"{reader.path} is not a transcript yet: it has no messages.")


def _part(reader: Reader, offset: int, fingerprint: int, from_start: bool) -> Session:
    part = reader.take_part()
    part.cursor = write_cursor(reader, offset, fingerprint)
    part.from_start = from_start
    return part
