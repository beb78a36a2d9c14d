"""Find the cues in a text, with the phrases of its language.

A file in cues/ has a `[class]` line, then that class's phrases, parted by "; " or by lines. Two
sections are not classes: `[spelling]` rewrites words before they are matched, and `[ordinary]`
lists common words, which help to tell one language from another.
"""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hookd.friction.classes import EXCUSES
from hookd.friction.phrases import Found, PhraseTable
from hookd.friction.words import EDGES, folded, words_of

CUES = Path(__file__).with_name("cues")

_ENGLISH = "en"
_OTHER_LATIN = ("de", "es", "fr", "pt")
_SCRIPTS = {"ja": "[\u3041-\u30fa]", "zh": "[\u4e00-\u9fff]", "ru": "[а-я]{2}"}
_SPELLING = "spelling"
_ORDINARY = "ordinary"
_SYNTAX = str.maketrans(dict.fromkeys("|_*[]=", " "))


class Reading(NamedTuple):
    language: str
    words: list[str]
    cues: list[Found]


def read(text: str) -> Reading:
    words = words_of(text)
    language = _language_of(words)
    # Whoever writes in another script mixes English in, and its words cannot be mistaken there.
    languages = (language, _ENGLISH) if language in _SCRIPTS else (language,)
    for spelling in map(_spelling, languages):
        words = [part for word in words for part in spelling.get(word, (word,))]
    found = [cue for table in map(_table, languages) for cue in table.find(words)]
    excused = {
        at
        for name, start, end in found
        if name in EXCUSES
        for at in range(start, end)
        if words[at] not in EDGES
    }
    cues = [
        cue for cue in found if cue.name in EXCUSES or excused.isdisjoint(range(cue.start, cue.end))
    ]
    return Reading(language, words, cues)


@cache
def sections(language: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in folded((CUES / f"{language}.txt").read_text(encoding="utf-8")).splitlines():
        if line.startswith("[") and line.endswith("]"):
            entries = found[line[1:-1]] = []
        elif line and not line.startswith("#"):
            entries += line.split("; ")
    return found


def _language_of(words: list[str]) -> str:
    joined = "".join(words)
    if not joined.isascii():
        for language, script in _SCRIPTS.items():
            if re.search(script, joined):
                return language
    distinct = {word for word in words if word.isalpha()}
    english = len(distinct & _vocabulary(_ENGLISH))
    if 3 * english >= 2 * len(distinct):
        return _ENGLISH
    known = {language: len(distinct & _vocabulary(language)) for language in _OTHER_LATIN}
    best = max(known, key=known.__getitem__)
    return best if known[best] > english else _ENGLISH


@cache
def _vocabulary(language: str) -> frozenset[str]:
    text = " ".join(" ".join(entries) for entries in sections(language).values())
    return frozenset(text.translate(_SYNTAX).split())


@cache
def _spelling(language: str) -> dict[str, list[str]]:
    pairs = (entry.split("=") for entry in sections(language)[_SPELLING])
    return {written: meant.split("_") for written, meant in pairs}


@cache
def _table(language: str) -> PhraseTable:
    return PhraseTable(
        (name, phrase)
        for name, phrases in sections(language).items()
        if name not in (_SPELLING, _ORDINARY)
        for phrase in phrases
    )
