"""Whether two wordings are one rule, opposite rules, or only about the same thing."""

from collections.abc import Mapping

from hookd.norms.comparison import Relation, Side, in_one_order, relation, sides, spare_words
from hookd.norms.instruction_files import statements
from hookd.norms.occasions import trigger_cues
from hookd.norms.signatures import signature, terms_of
from hookd.norms.vocabulary import FAMILY_OF, MILESTONES

__all__ = ["Index", "covered", "opposed", "same", "signature", "similarity", "trigger_cues"]


def same(a: str, b: str) -> bool:
    return relation(a, b) == "same"


def opposed(a: str, b: str) -> bool:
    return relation(a, b) == "opposed"


def similarity(a: str, b: str) -> float:
    """From 0 to 1, how much two rules are about the same thing, whichever side they take."""
    left, right = ({FAMILY_OF.get(term, term) for term in terms_of(each)} for each in (a, b))
    return len(left & right) / max(1, len(left | right))


class Index:
    """Finds the rules that match a signature without looking at the others.

    Rules match only where their concepts are equal and one's words include the other's, so a rule
    is filed under its concepts and each of its words. A key may be added with several signatures.
    """

    def __init__(self) -> None:
        self._keys: dict[str, list[str]] = {}
        self._shelves: dict[frozenset[str], dict[str, list[str]]] = {}

    def add(self, key: str, signature: str) -> None:
        if signature in self._keys:
            self._keys[signature].append(key)
            return
        self._keys[signature] = [key]
        for side in sides(signature):
            shelf = self._shelves.setdefault(side.concepts, {})
            for word in side.words:
                shelf.setdefault(word, []).append(signature)
            if len(side.words) <= spare_words(side):
                shelf.setdefault("", []).append(signature)

    def same(self, signature: str) -> list[str]:
        return self._related(signature, "same")

    def opposed(self, signature: str) -> list[str]:
        return self._related(signature, "opposed")

    def near(self, signature: str) -> list[tuple[str, str]]:
        """The keys and signatures that are worth comparing with this one."""
        found: dict[str, None] = {}
        for side in sides(signature):
            if shelf := self._shelves.get(side.concepts):
                spare = spare_words(side)
                # Whatever lacks at most `spare` of the words has one of any `spare + 1`.
                filed = sorted([shelf.get(word, ()) for word in side.words], key=len)[: spare + 1]
                if len(side.words) <= spare:
                    filed.append(shelf.get("", ()))
                for each in filed:
                    for known in each:
                        if _may_match(side, known):
                            found[known] = None
        return [(key, known) for known in sorted(found) for key in self._keys[known]]

    def _related(self, signature: str, wanted: Relation) -> list[str]:
        near = self.near(signature)
        return list({key: None for key, known in near if relation(known, signature) == wanted})


def _may_match(side: Side, known: str) -> bool:
    return any(side.words <= other.words or other.words <= side.words for other in sides(known))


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
