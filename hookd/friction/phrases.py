"""Find many phrases in a list of words in one pass. Unlike a large regex, it is quick to build.

A phrase is a row of slots, with spaces between them:

    a|b_c   the word a, or the words b c         [a|b]   the same, but it may be left out
    fail*   a word that starts so                *ed     a word that ends so
    ~ ~~    up to three words, or up to six      @       any one word
    ^ $     the text's start, and its end        . ?     any edge of a clause; a question mark
    _       a path or an identifier

Chinese and Japanese count each character as a word.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from hookd.friction.words import EDGES, NAME, UNSPACED_FROM

_ANY_WORD = "@"
_ANY_EDGE = "."
_WORDS_IN_A_GAP = 3
_LONGEST_STEM = 16
_LONGEST_ENDING = 5


class Found(NamedTuple):
    name: str
    start: int
    end: int


class _Node:
    __slots__ = ("after", "names")

    def __init__(self) -> None:
        self.after: dict[str, list[_Node]] = {}
        self.names: tuple[str, ...] = ()


class PhraseTable:
    def __init__(self, phrases: Iterable[tuple[str, str]]) -> None:
        """Take pairs of a name and a phrase."""
        self._root = _Node()
        self._affixes: set[str] = set()
        self._keys = lru_cache(maxsize=8192)(self._keys_of)
        # Phrases that begin alike share their first nodes.
        reached: dict[str, list[_Node]] = {}
        for name, phrase in phrases:
            ends, beginning = [self._root], ""
            for slot in phrase.split():
                beginning += " " + slot
                ends = reached[beginning] = reached.get(beginning) or self._extend(ends, slot)
            for node in ends:
                node.names += (name,)

    def find(self, words: Sequence[str]) -> list[Found]:
        """Every match, overlapping ones too, in the order of their ends."""
        found = []
        active: list[tuple[_Node, int]] = []
        for at, word in enumerate(words):
            keys = self._keys(word)
            active.append((self._root, at))
            active = [
                (following, start)
                for node, start in active
                for key in keys
                if key in node.after
                for following in node.after[key]
            ]
            for node, start in active:
                for name in node.names:
                    found.append(Found(name, start, at + 1))
        return found

    def _extend(self, ends: list[_Node], slot: str) -> list[_Node]:
        """The nodes at which a phrase may stand after one more slot."""
        if slot[0] == "~":
            gap = [self._join(ends, _ANY_WORD)]
            while len(gap) < _WORDS_IN_A_GAP * len(slot):
                gap.append(self._join(gap[-1:], _ANY_WORD))
            return ends + gap
        target = self._join(ends, slot.strip("[]"))
        return [*ends, target] if slot[0] == "[" else [target]

    def _join(self, ends: list[_Node], choices: str) -> _Node:
        target = _Node()
        for choice in choices.split("|"):
            keys = list(choice) if choice == NAME or choice >= UNSPACED_FROM else choice.split("_")
            if "*" in choice:
                self._affixes.update(keys)
            head = target
            while len(keys) > 1:
                before = _Node()
                before.after[keys.pop()] = [head]
                head = before
            for node in ends:
                node.after.setdefault(keys[0], []).append(head)
        return target

    def _keys_of(self, word: str) -> tuple[str, ...]:
        if word in EDGES:
            return (word,) if word == _ANY_EDGE else (word, _ANY_EDGE)
        affixes = [f"{word[:size]}*" for size in range(2, min(len(word), _LONGEST_STEM) + 1)]
        affixes += [
            f"*{word[-size:]}" for size in range(2, min(len(word) - 3, _LONGEST_ENDING) + 1)
        ]
        return (word, _ANY_WORD, *(affix for affix in affixes if affix in self._affixes))
