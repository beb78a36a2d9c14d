"""Whether two wordings are one rule, opposite rules, or only about the same thing."""

from collections.abc import Mapping

from hookd.norms.comparison import Relation, Side, in_one_order, relation, sides, spare_words
from hookd.norms.instruction_files import statements
from hookd.norms.occasions import trigger_cues
from hookd.norms.signatures import signature
from hookd.norms.vocabulary import MILESTONES

__all__ = ["Index", "covered", "opposed", "same", "signature", "trigger_cues"]


def same(a: str, b: str) -> bool:
    return relation(a, b) == "same"


def opposed(a: str, b: str) -> bool:
    return relation(a, b) == "opposed"


_Shelf = dict[str, list[tuple[frozenset[str], str]]]
"""Under a word, the words and the signature of each rule."""


class Index:
    """Finds the rules that match a signature without looking at the others.

    Rules match only where their concepts are equal and one's words include the other's. So a rule
    is filed under its concepts, and there under each of its words, to be found by a shorter
    wording, and once under its rarest, to be found by a longer one. A key may be added with
    several signatures.
    """

    def __init__(self) -> None:
        self._keys: dict[str, list[str]] = {}
        self._shelves: dict[frozenset[str], tuple[_Shelf, _Shelf]] = {}

    def add(self, key: str, signature: str) -> None:
        if signature in self._keys:
            self._keys[signature].append(key)
            return
        self._keys[signature] = [key]
        for side in sides(signature):
            by_each, by_rarest = self._shelves.setdefault(side.concepts, ({}, {}))
            entry = (side.words, signature)
            by_rarest.setdefault(_rarest(side.words, by_each), []).append(entry)
            for word in side.words:
                by_each.setdefault(word, []).append(entry)
            if len(side.words) <= spare_words(side):
                by_each.setdefault("", []).append(entry)

    def same(self, signature: str) -> list[str]:
        return self._related(signature, "same")

    def opposed(self, signature: str) -> list[str]:
        return self._related(signature, "opposed")

    def _related(self, signature: str, wanted: Relation) -> list[str]:
        near = self._near(signature)
        matching = [known for known in sorted(near) if relation(known, signature) == wanted]
        return list({key: None for known in matching for key in self._keys[known]})

    def _near(self, signature: str) -> set[str]:
        found = set()
        for side in sides(signature):
            if side.concepts not in self._shelves:
                continue
            by_each, by_rarest = self._shelves[side.concepts]
            words, fewest = side.words, len(side.words) - spare_words(side)
            for others, known in by_each.get(_rarest(words, by_each), ()):
                if words <= others:
                    found.add(known)
            for word in (*words, ""):
                for others, known in by_rarest.get(word, ()):
                    if len(others) >= fewest and others <= words:
                        found.add(known)
        return found


def _rarest(words: frozenset[str], shelf: _Shelf) -> str:
    rarest, fewest = "", 0
    for word in words:
        if word not in shelf:
            return word
        if not rarest or len(shelf[word]) < fewest:
            rarest, fewest = word, len(shelf[word])
    return rarest


def covered(signatures: Mapping[str, str], document: str) -> set[str]:
    """The keys of the norms that an instruction file already states."""
    stating: dict[str, list[tuple[Side, bool]]] = {}
    for text, is_list in statements(document) if signatures else ():
        for side in sides(signature(text)):
            for term in side.concepts | side.words:
                stating.setdefault(term, []).append((side, is_list))
    found = set()
    for key, known in signatures.items():
        for norm in sides(known)[:1]:
            lines = min(
                (stating.get(t, []) for t in norm.concepts | norm.words), key=len, default=[]
            )
            if any(_states(line, norm, is_list) for line, is_list in lines):
                found.add(key)
    return found


def _states(line: Side, norm: Side, is_list: bool) -> bool:
    """A line may say more than the norm, but not so much more that it is about something else."""
    said, needed = line.concepts | line.words, norm.concepts | norm.words
    if len(needed) > 1 and norm.wanted:
        spare = len(needed) + 2 * is_list
    else:
        # More words narrow a ban or a bare choice, unless they are further items of a list.
        is_item = is_list and not norm.wanted and not needed <= MILESTONES
        spare = 3 if is_item else len(needed) // 2
    return (
        line.wanted == norm.wanted
        and needed <= said
        and len(said - needed) <= spare
        and norm.choices <= line.choices
        and norm.numbers <= line.numbers
        and in_one_order(line, norm)
    )
