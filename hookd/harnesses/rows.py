"""Decode a transcript's lines, and read fields whose types nobody promised."""

import json
import re
import zlib
from datetime import UTC, datetime
from typing import Any

import orjson

Row = dict[str, Any]

MAX_ROW_BYTES = 16 * 1024 * 1024

_LENIENT = json.JSONDecoder(strict=False)
_PADDING = r"[\s\x00\ufeff]*"
_ROW_START = r'\{"(?:parentUuid|timestamp|type":"(?:queue-operation|human))"'
_MAX_RESTARTS = 4
_YEAR_5000 = 95_617_584_000


def decode_line(line: bytes) -> tuple[list[Row], bool]:
    """The rows on one line, and whether any of it had to be given up."""
    try:
        row = orjson.loads(line)
    except orjson.JSONDecodeError:
        return _salvage(line.decode(errors="replace"))
    return ([row], False) if isinstance(row, dict) else ([], True)


def decode_row(source: str, start: int) -> tuple[Row, int]:
    """The object at `start` and where it ends, with half characters replaced; or ValueError."""
    try:
        row, end = _LENIENT.raw_decode(source, start)
        if re.search(r"\\u[dD][89a-fA-F]", source[start:end]):
            row = json.loads(
                re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(row, ensure_ascii=False))
            )
    except RecursionError:
        raise ValueError("nested too deeply") from None
    if not isinstance(row, dict):
        raise ValueError("not an object")
    return row, end


def _salvage(line: str) -> tuple[list[Row], bool]:
    """Read what two writers or a crash left: rows glued together, or a torn one before a whole."""
    padding, row_start = re.compile(_PADDING), re.compile(_ROW_START)
    rows = []
    position = failures = 0
    while failures < _MAX_RESTARTS:
        gap = padding.match(line, position)
        position = gap.end() if gap else position
        if position == len(line):
            break
        try:
            row, position = decode_row(line, position)
            rows.append(row)
        except ValueError:
            failures += 1
            restart = row_start.search(line, position + 1)
            position = restart.start() if restart else len(line)
    return rows, failures > 0 or (not rows and "\x00" in line)


def text(value: object) -> str:
    return value if isinstance(value, str) else ""


def table(value: object) -> Row:
    return value if isinstance(value, dict) else {}


def tables(value: object) -> list[Row]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def texts(value: object) -> list[str]:
    return [each for each in value if isinstance(each, str)] if isinstance(value, list) else []


def text_parts(content: object) -> list[str]:
    """The texts of a content field, which is a string or a list of parts in every harness."""
    if isinstance(content, str):
        return [content]
    return [part["text"] for part in tables(content) if isinstance(part.get("text"), str)]


def moment(value: object) -> float:
    """Epoch seconds from ISO 8601 (UTC unless it says), seconds or milliseconds; else 0."""
    if isinstance(value, str):
        try:
            parsed = datetime.fromisoformat(value)
        except ValueError:
            return 0.0
        value = (parsed if parsed.tzinfo else parsed.replace(tzinfo=UTC)).timestamp()
    elif isinstance(value, bool) or not isinstance(value, int | float):
        return 0.0
    elif _YEAR_5000 <= value < 1000 * _YEAR_5000:
        value /= 1000
    return float(value) if 0 < value < _YEAR_5000 else 0.0


def checksum(words: str) -> int:
    return zlib.crc32(words.encode())
