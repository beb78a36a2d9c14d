"""Keeps words in quotation marks or backticks from being read as the person's own."""

import re
from functools import lru_cache

QUOTATION = re.compile(r'"[^"\n]*"|“[^“”\n]*”|«[^«»\n]*»|「[^「」\n]*」|`[^`\n]*`')


@lru_cache(maxsize=4)  # every cue asks for the same clause in turn
def masked(text: str) -> str:
    """The text at the same length, in lower case, with each quotation blanked out."""
    return lowered(QUOTATION.sub(lambda match: "_" * len(match[0]), text))


def lowered(text: str) -> str:
    """At the same length. Searching this is several times quicker than ignoring case."""
    return text.replace("İ", "i").lower()


def split_outside_quotes(pattern: re.Pattern[str], text: str) -> list[str]:
    pieces, start = [], 0
    for match in pattern.finditer(masked(text)):
        pieces.append(text[start : match.start()])
        start = match.end()
    return [piece for piece in (*pieces, text[start:]) if piece]
