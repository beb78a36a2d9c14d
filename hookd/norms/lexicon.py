"""Reads a text as concepts, plain terms and the grammar words between them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from hookd.core.terms import fold, is_ideographic, pairs, stem
from hookd.norms.languages import named
from hookd.norms.languages.language import Language
from hookd.norms.vocabulary import FAMILY_OF, HABITS, PRACTICES, SYNONYMS, table

Token = tuple[str, str]
"""A grammatical role and "", or "term" and the term."""

_IDEOGRAPHS = "\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"[^\W{_IDEOGRAPHS}]"
_WORD = (
    rf"(?:(?<!\w)(?:--?|\.))?{_LETTER}+(?:[-./']{_LETTER}+)*|[,;:()—，、；：（）。]|\.(?!\S)| - "
)
_MARKS = frozenset((*",;:()—，、；：（）。.", " - "))
_LONGEST_PHRASE = 4


def wordings(language: Language) -> dict[str, list[str]]:
    """Every concept with the ways to say it, the English ones included."""
    english: dict[str, list[str]] = {member: [] for member in FAMILY_OF}
    english |= SYNONYMS | PRACTICES | HABITS
    own = table(language.concepts)
    return {name: [name, *ways, *own.get(name, ())] for name, ways in english.items()}


class Lexicon:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._grammar = {
            tuple(fold(phrase).split()): (role, "")
            for role, phrases in table(language.grammar).items()
            for phrase in phrases
        }
        self._concepts = {
            _stems(fold(phrase).split()): ("term", name)
            for name, phrases in wordings(language).items()
            for phrase in phrases
        }
        self._openers = {stem(key[0]) for key in self._grammar if len(key) > 1}
        self._openers |= {key[0] for key in self._concepts if len(key) > 1}
        known = {key[0] for key in (*self._grammar, *self._concepts) if is_ideographic(key[0][0])}
        longest_first = "|".join(sorted(known, key=lambda word: (-len(word), word)))
        unknown = f"(?:(?!{longest_first})[\u3400-\u9fff])+|[ァ-ー]+"
        self._words = re.compile(f"{longest_first}|{unknown}|{_WORD}" if known else _WORD)

    def tokens(self, text: str) -> Iterator[Token]:
        words = self._words.findall(self._language.respelled(fold(text)))
        at = 0
        while at < len(words):
            size, found = self._read(words[at : at + _LONGEST_PHRASE])
            yield from found
            at += size

    def _read(self, words: list[str]) -> tuple[int, list[Token]]:
        word = words[0]
        if word in _MARKS:
            return 1, [("mark", "")]
        longest = len(words) if _stem(word) in self._openers else 1
        for size in range(longest, 0, -1):
            phrase = words[:size]
            if known := self._grammar.get(tuple(phrase)) or self._concepts.get(_stems(phrase)):
                return size, [known]
        if is_ideographic(word[0]):
            return 1, [("term", pair) for pair in pairs(word)]
        return 1, [("term", _stem(word.removesuffix("'s")))]


_stem = lru_cache(maxsize=8192)(stem)


def _stems(words: list[str]) -> tuple[str, ...]:
    """`force-pushing` and `force pushes` give the same. A flag stays whole."""
    if len(words) == 1 and "-" not in words[0]:
        return (_stem(words[0]),)
    parts = ([word] if word.startswith("-") else word.split("-") for word in words)
    return tuple(_stem(part) for each in parts for part in each)


@cache
def lexicon(language: Language) -> Lexicon:
    return Lexicon(language)


def term_for(word: str) -> str:
    """The term that an English word becomes, or "" for one that is left out."""
    return next(lexicon(named("english")).tokens(word))[1]
