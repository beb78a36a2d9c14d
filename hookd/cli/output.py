"""Everything that is printed passes through here, so that users' text stays text."""

import json
import os
import shutil
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple, TextIO

import click

from hookd.safety.text import printable

_GAP = "  "
_ITEMS_PER_WRITE = 100
_NARROWEST_COLUMN = 16


class Styled(NamedTuple):
    text: str
    style: str
    """A colour's name, `bold` or `dim`."""


Piece = str | Styled


def _plain(piece: Piece) -> str:
    return printable(piece if isinstance(piece, str) else piece.text)


@cache
def _has_colour(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR")


def _paint(text: str, piece: Piece) -> str:
    if isinstance(piece, str) or not _has_colour(sys.stdout):
        return text
    if piece.style in ("bold", "dim"):
        return click.style(
            text, bold=piece.style == "bold" or None, dim=piece.style == "dim" or None
        )
    return click.style(text, fg=piece.style)


def say(*pieces: Piece) -> None:
    """Print the pieces as one line, with nothing between them."""
    click.echo("".join(_paint(_plain(piece), piece) for piece in pieces))


def warn(text: str) -> None:
    click.echo(printable(text), err=True)


def print_json(document: object) -> None:
    click.echo(json.dumps(document, indent=2))


def print_json_array(documents: Iterable[bytes]) -> None:
    """Print items that are JSON already, one to a line."""
    stream, items, separator = sys.stdout.buffer, iter(documents), b"\n"
    stream.write(b"[")
    while batch := list(islice(items, _ITEMS_PER_WRITE)):
        stream.write(separator + b",\n".join(batch))
        separator = b",\n"
    stream.write(b"\n]\n")
    stream.flush()


def about_file(path: str, reason: str) -> str:
    return reason if path in reason else f"{path}: {reason}"


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


@lru_cache(512)
def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")
        for letter in text
    )


def _wrap(text: str, width: int) -> list[str]:
    lines = []
    while _width(text[: width + 1]) > width:
        end = width
        while _width(text[:end]) > width:
            end -= 1
        space = text.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(text[:end])
        text = text[end:].lstrip()
    return [*lines, text]


def print_table(headings: Sequence[str], rows: Iterable[Sequence[Piece]]) -> None:
    """Print aligned columns. At a terminal the last one wraps, or goes below where it is narrow.

    rich's table needs a millisecond a row, and fifty to import.
    """
    table: list[Sequence[Piece]] = [*rows]
    if headings:
        table.insert(0, [Styled(heading, "dim") for heading in headings])
    if not table:
        return
    texts = [[" ".join(_plain(cell).split()) for cell in row] for row in table]
    widths = [max(map(_width, column)) for column in list(zip(*texts, strict=True))[:-1]]
    indent = sum(widths) + len(_GAP) * len(widths)
    columns = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    stacked = columns - indent < 2 * _NARROWEST_COLUMN
    margin = len(_GAP) if stacked else indent
    lines = []
    for row, cells in zip(table, texts, strict=True):
        lead = "".join(
            _paint(text, piece) + " " * (width - _width(text)) + _GAP
            for piece, text, width in zip(row, cells, widths, strict=False)
        )
        if stacked:
            lines.append(lead.rstrip())
            lead = _GAP
        for part in _wrap(cells[-1], max(columns - margin, _NARROWEST_COLUMN)):
            lines.append((lead + _paint(part, row[-1])).rstrip())
            lead = " " * margin
    click.echo("\n".join(lines))
