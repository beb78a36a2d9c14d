"""A reader's position and state as a short string, valid only for the bytes that it has read."""

import os
import zlib
from typing import Any, NamedTuple

import orjson

from hookd.harnesses.reader import Reader

READER_VERSION = 1
"""Raise it whenever the same transcript would be read differently."""

_SAMPLE_BYTES = 4096


class Cursor(NamedTuple):
    format: str
    offset: int
    fingerprint: int
    state: dict[str, Any]


def write_cursor(reader: Reader, offset: int, fingerprint: int) -> str:
    body = orjson.dumps([reader.name, offset, fingerprint, reader.state])
    return f"{_seal(body)}{body.decode()}"


def read_cursor(cursor: str) -> Cursor | None:
    """None for one that is empty, damaged or another version's: reading then starts over."""
    seal, bracket, rest = cursor.partition("[")
    body = (bracket + rest).encode(errors="replace")
    return Cursor(*orjson.loads(body)) if seal == _seal(body) else None


def fingerprint_of_ends(descriptor: int, length: int) -> int:
    """A checksum of the start and the end of the file's first `length` bytes."""
    size = min(length, _SAMPLE_BYTES)
    return zlib.crc32(os.pread(descriptor, size, 0) + os.pread(descriptor, size, length - size))


def fingerprint_of_all(descriptor: int) -> int:
    fingerprint = offset = 0
    while piece := os.pread(descriptor, 64 * _SAMPLE_BYTES, offset):
        fingerprint = zlib.crc32(piece, fingerprint)
        offset += len(piece)
    return fingerprint


def _seal(body: bytes) -> str:
    return f"{READER_VERSION}.{zlib.crc32(body):08x}"
