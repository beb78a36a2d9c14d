"""Read a file of lines in blocks, never holding more than one row's limit."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from hookd.harnesses.rows import MAX_ROW_BYTES, Row, decode_line

_BLOCK_BYTES = 256 * 1024
TYPICAL_LINE_BYTES = 8 * 1024


class Block(NamedTuple):
    """`data[:length]` is whole lines, or the unfinished last one. Without data: a line too long."""

    offset: int
    length: int
    data: bytes


def blocks(descriptor: int, offset: int, size: int = _BLOCK_BYTES) -> Iterator[Block]:
    while data := os.pread(descriptor, size, offset):
        length = data.rfind(b"\n") + 1
        if not length:
            data = _line_at(descriptor, offset, _BLOCK_BYTES)
            length = len(data)
        if length > MAX_ROW_BYTES:
            data, length = b"", _distance_to_newline(descriptor, offset)
        if not length:
            return
        yield Block(offset, length, data)
        if data and not data.endswith(b"\n", 0, length):
            return
        offset += length


def rows_at(descriptor: int, offset: int) -> list[Row]:
    return decode_line(_line_at(descriptor, offset, TYPICAL_LINE_BYTES))[0]


def _line_at(descriptor: int, offset: int, step: int) -> bytes:
    """The line, or enough of it to show that it is too long."""
    pieces = []
    length = 0
    while length <= MAX_ROW_BYTES and (piece := os.pread(descriptor, step, offset + length)):
        end = piece.find(b"\n") + 1
        pieces.append(piece[:end] if end else piece)
        if end:
            break
        length += len(piece)
    return b"".join(pieces)


def _distance_to_newline(descriptor: int, offset: int) -> int:
    """The length of the line, or 0 while it is unfinished."""
    length = 0
    while piece := os.pread(descriptor, _BLOCK_BYTES, offset + length):
        if end := piece.find(b"\n") + 1:
            return length + end
        length += len(piece)
    return 0
