"""Reduces a wording to what it asks for, what it rules out, and when.

A signature is a sorted list of marked terms: `+` wanted, `-` unwanted, `@` the setting, `<` what
the rule comes before, `>` what it comes after. "Never commit without running the tests" and "Test
before you commit" are both `+test <commit`.
"""

from collections.abc import Iterable
from functools import cache

from hookd.norms.languages import language_of
from hookd.norms.languages.language import Language
from hookd.norms.lexicon import Token, lexicon, term_for
from hookd.norms.vocabulary import CHECKS, FAMILY_OF, IMPLIED, MILESTONES, WORK_CONCEPTS

_MAX_CHARACTERS = 600
_SIGNS = {"do": "+", "not": "-", "instead": "-", "when": "@", "before": "<", "after": ">"}
_OPENING = frozenset(("instead", "when", "before", "after", "without", "unless"))


def signature(action: str, language: Language | None = None) -> str:
    text = action[:_MAX_CHARACTERS]
    parser = _Parser()
    parser.read(list(lexicon(language or language_of(text)).tokens(text)))
    marked = _marked(parser.stretches, parser.only)
    _drop_implied(marked)
    _share_setting(marked)
    return " ".join(sorted(sign + term for sign, terms in marked.items() for term in terms))


def terms_of(signature: str, signs: str = "+-@<>") -> set[str]:
    return {each[1:] for each in signature.split() if each[0] in signs}


class _Stretch:
    """Neighbouring terms that play one role."""

    __slots__ = ("role", "terms")

    def __init__(self, role: str) -> None:
        self.role = role
        self.terms: set[str] = set()


class _Parser:
    def __init__(self) -> None:
        self.stretches = [_Stretch("do")]
        self.only = False
        self._clause = 0  # the first stretch of the present clause

    def read(self, tokens: list[Token]) -> None:
        last_or = max((at for at, token in enumerate(tokens) if token[0] == "or"), default=-1)
        for at, (role, term) in enumerate(tokens):
            if role == "term":
                self.stretches[-1].terms.add(term)
            elif role == "reason" and any(stretch.terms for stretch in self.stretches):
                return
            elif role == "mark" and at < last_or and tokens[at + 1][0] in ("term", "or"):
                continue  # a comma in "never use npm, yarn or bun"
            elif role != "filler":
                self._turn(role)

    def _turn(self, role: str) -> None:
        last = self.stretches[-1]
        if role in ("mark", "but") or (role == "verb" and self._is_leading()):
            self._new_clause()
        elif role == "skip" and last.role == "not" and not last.terms:
            last.role = "do"
        elif role in ("not", "skip"):
            self.stretches.append(_Stretch("not"))
        elif role in _OPENING:
            self.stretches.append(_Stretch(role))
        elif role == "banned":
            for stretch in self.stretches[self._clause :]:
                stretch.role = "not" if stretch.role == "do" else stretch.role
            self.stretches.append(_Stretch("not"))
        elif role.endswith("-behind"):  # Chinese and Japanese put these after their subject
            last.role = role.removesuffix("-behind")
            self._new_clause()
        elif role == "only":
            self.only = True

    def _is_leading(self) -> bool:
        """Whether the clause is so far a preamble, as in "before committing run the tests"."""
        *earlier, last = self.stretches[self._clause :]
        return last.role in _OPENING and bool(last.terms) and not any(s.terms for s in earlier)

    def _new_clause(self) -> None:
        self._clause = len(self.stretches)
        self.stretches.append(_Stretch("do"))


def _marked(stretches: list[_Stretch], only: bool) -> dict[str, set[str]]:
    roles: dict[str, set[str]] = {role: set() for role in (*_SIGNS, "without", "unless")}
    for stretch in stretches:
        roles[stretch.role] |= stretch.terms
    condition = roles["without"] | roles["unless"]
    if roles["not"] & MILESTONES and not roles["before"] & MILESTONES:
        condition |= roles["before"]
    if roles["not"] and (roles["without"] or condition & WORK_CONCEPTS):
        return {"+": condition | roles["do"], "-": set(), "@": roles["when"], "<": roles["not"]}
    if only and (condition := roles["when"] | roles["after"]) & CHECKS:
        return {"+": condition, "-": set(), "@": set(), "<": roles["do"]}
    if roles["without"] and not roles["not"]:
        return {"+": set(), "-": roles["without"], "@": roles["do"] | roles["when"]}
    marked: dict[str, set[str]] = {sign: set() for sign in _SIGNS.values()}
    for role, sign in _SIGNS.items():
        marked[sign] |= roles[role]
    marked["-"] |= roles["without"]
    if marked["-"] - marked["+"]:
        marked["-"] -= marked["+"]
    return marked


@cache
def _implied(concept: str) -> frozenset[str]:
    return frozenset(map(term_for, IMPLIED[concept]))


def _families(terms: Iterable[str]) -> set[str]:
    return {FAMILY_OF[term] for term in terms if term in FAMILY_OF}


def _drop_implied(marked: dict[str, set[str]]) -> None:
    named = marked["+"] | marked["-"]
    for concept in (named | _families(named)) & IMPLIED.keys():
        # A lone word on the other side is the rival, as in "rebase, don't merge".
        rival = marked["-"] if len(marked["-"]) == 1 and marked["+"] else None
        for sign, terms in marked.items():
            if terms is not rival and not (sign == "<" and concept not in FAMILY_OF.values()):
                terms -= _implied(concept)


def _share_setting(marked: dict[str, set[str]]) -> None:
    """In "write comments in English, not Russian", both halves are about comments."""
    if _families(marked["+"]) & _families(marked["-"]):
        for sign in "+-":
            setting = {term for term in marked[sign] if term not in FAMILY_OF and term[0] > "9"}
            marked[sign] -= setting
            marked["@"] |= setting
