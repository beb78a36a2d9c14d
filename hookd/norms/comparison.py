"""How two signatures relate."""

from functools import lru_cache
from typing import Literal, NamedTuple

from hookd.norms.vocabulary import FAMILY_OF, WORK_CONCEPTS

Relation = Literal["same", "opposed", "different", "compatible"]
_NOTHING: frozenset[str] = frozenset()


class Side(NamedTuple):
    """What a rule asks for, or what it rules out, together with its setting."""

    wanted: bool
    concepts: frozenset[str]
    """A choice within a family appears here as the family."""
    words: frozenset[str]
    choices: frozenset[str]
    numbers: frozenset[str]
    later: frozenset[str]
    """Where the rule puts two things in order, the second."""


@lru_cache(maxsize=16384)
def sides(signature: str) -> tuple[Side, ...]:
    """One side or two, the wanted one first."""
    marked: dict[str, list[str]] = {"+": [], "-": [], "@": [], "<": [], ">": []}
    for each in signature.split():
        marked[each[0]].append(each[1:])
    setting = marked["@"] + marked["<"] + marked[">"]
    found = []
    for sign in "+-":
        if marked[sign] or (sign == "+" and setting and not marked["-"]):
            later = marked["<"] or (marked[">"] and marked[sign])
            found.append(_side(sign == "+", frozenset(marked[sign] + setting), later))
    return tuple(found)


def _side(wanted: bool, terms: frozenset[str], later: list[str]) -> Side:
    concepts = terms & WORK_CONCEPTS
    words = terms - concepts
    choices = numbers = _NOTHING
    if not concepts.isdisjoint(FAMILY_OF):
        choices = concepts.intersection(FAMILY_OF)
        concepts = frozenset(FAMILY_OF.get(concept, concept) for concept in concepts)
    if words and min(words) < ":":
        numbers = frozenset(word for word in words if word.replace(".", "").isdigit())
        words -= numbers
    return Side(wanted, concepts, words, choices, numbers, frozenset(later) if later else _NOTHING)


def relation(a: str, b: str) -> Relation:
    """`compatible` is for rules with nothing to compare, such as "use pnpm" and "never use npm"."""
    left, right = sides(a), sides(b)
    if a == b:
        return "same" if left else "different"
    if any(_contradict(one, other) for one in left for other in right):
        return "opposed"
    for one in left:
        for other in right:
            if one.wanted == other.wanted:
                return "same" if _agree(one, other) else "different"
    return "compatible"


def spare_words(side: Side) -> int:
    """How many of its words a shorter wording of the same rule may lack."""
    return (len(side.concepts) + len(side.words)) // 3


def _agree(a: Side, b: Side) -> bool:
    # Words may be added but never swapped: "edit migrations" is not "delete migrations".
    short, long = (a, b) if len(a.words) <= len(b.words) else (b, a)
    return (
        a.concepts == b.concepts
        and short.words <= long.words
        and len(long.words) - len(short.words) <= spare_words(long)
        and (a.choices <= b.choices or b.choices <= a.choices)
        and not _differ(a.numbers, b.numbers)
        and in_one_order(a, b)
    )


def _contradict(a: Side, b: Side) -> bool:
    if a.wanted != b.wanted:
        # A narrower rule is an exception to the wider one, unless they share a good deal.
        shared = len(a.concepts) + len(a.words & b.words)
        return (a.words == b.words or shared >= 3) and _agree(a, b)
    if not a.wanted or a.concepts != b.concepts or a.words != b.words:
        return False
    if not in_one_order(a, b):
        return False
    rivals = {FAMILY_OF[choice] for choice in a.choices - b.choices}
    rivals -= {FAMILY_OF[choice] for choice in a.choices & b.choices}
    return bool(rivals) or _differ(a.numbers, b.numbers)


def in_one_order(a: Side, b: Side) -> bool:
    return not (a.later and b.later and a.later.isdisjoint(b.later))


def _differ(a: frozenset[str], b: frozenset[str]) -> bool:
    return bool(a and b and a != b)
