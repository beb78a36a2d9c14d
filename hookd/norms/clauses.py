"""Splits a sentence into instructions, and words each so that it stands alone."""

import re
from typing import NamedTuple

from hookd.norms.languages import language_of
from hookd.norms.languages.language import Language
from hookd.norms.quotation import masked, split_outside_quotes
from hookd.norms.signatures import signature, terms_of
from hookd.norms.vocabulary import EVERYDAY, FAMILIES, FAMILY_OF, HABITS

_SETTLED = frozenset((*FAMILIES, *HABITS, "main"))
# These frame every instruction of their sentence, not only the first.
LASTING = frozenset(("standing", "everywhere", "memo", "scold", "local", "recall"))
_COMMA = re.compile(", ")
_TAG = re.compile(r"(?i), (?:ok|okay|got it|understood|understand)\?$")
_HERE = re.compile(
    r"(?i),? (?:around |over )?(?:here|hier|aqu[ií]|ici|здесь|тут)(?=$|[,;])| hier(?= )"
)


class Clause(NamedTuple):
    action: str
    cues: set[str]
    language: Language

    def has(self, cue: str) -> bool:
        return bool(self.language.cue(cue).search(masked(self.action)))

    @property
    def is_directive(self) -> bool:
        return self.has("directive")


def clauses(sentence: str, inherited: frozenset[str] = frozenset()) -> list[Clause]:
    language = language_of(sentence)
    lasting = set(inherited)
    found: list[Clause] = []
    preamble = ""
    pieces = split_outside_quotes(language.cue("boundary"), sentence)
    for at, piece in enumerate(pieces, 1):
        text, cues = _instruction(piece, language)
        lasting |= cues & LASTING
        if at < len(pieces) and _is_preamble(Clause(text, cues, language)):
            preamble = text + (", " if language.spaced else "，")
            continue
        if sentence.endswith(("?", "？")) and at == len(pieces) and not _TAG.search(sentence):
            cues.add("asking")
        if (shorter := _HERE.sub("", text)) != text and _means_project(
            Clause(text, cues, language)
        ):
            text = shorter
            cues.add("local")
        clause = Clause(preamble + text, cues | lasting, language)
        preamble = ""
        if found and (both := joined(found[-1], clause)):
            found[-1] = both
        else:
            found.append(clause)
    return found


def _instruction(piece: str, language: Language) -> tuple[str, set[str]]:
    """An instruction may follow a remark, as in "looks good, run the linter before you commit"."""
    whole = Clause(*language.instruction(piece), language)
    remark, *rest = split_outside_quotes(_COMMA, piece) or [""]
    if not rest or whole.cues or whole.is_directive or whole.has("declared"):
        return whole.action, whole.cues
    opening = Clause(remark, set(), language)
    after = Clause(*language.instruction(piece[len(remark) :]), language)
    limits = ("temporary", "preamble", "question")
    chosen = after if after.is_directive and not any(map(opening.has, limits)) else whole
    return chosen.action, chosen.cues


def _means_project(clause: Clause) -> bool:
    """Whether "here" is the project, as in "never use npm here", or a place in the code."""
    if "convention" in clause.cues or clause.has("universal"):
        return True
    terms = terms_of(signature(clause.action, clause.language))
    return bool(terms) and terms <= FAMILY_OF.keys() - EVERYDAY


def _is_preamble(clause: Clause) -> bool:
    return clause.has("preamble") and not clause.is_directive


def _on_one_subject(first: Clause, second: Clause) -> bool:
    """ "Use pnpm" and "never use emojis" are two rules, since no one chooses between them."""
    subjects = [
        {FAMILY_OF.get(term, term) for term in terms_of(signature(each.action, each.language))}
        for each in (first, second)
    ]
    if all(subject & _SETTLED for subject in subjects):
        return bool(subjects[0] & subjects[1])
    return True


def joined(first: Clause, second: Clause) -> Clause | None:
    """One rule from its two halves: "don't use npm" and "use pnpm", in either order."""
    if not (first.action and second.action and first.language is second.language):
        return None
    if not (second.has("replacement") or first.has("replacement")) or not first.is_directive:
        return None
    if first.has("contrast") or first.has("prohibition") == second.has("prohibition"):
        return None
    ban, remedy = (first, second) if first.has("prohibition") else (second, first)
    if not (remedy.has("replacement") and ban.has("disuse")) and not remedy.has("contrast"):
        return None
    if not _on_one_subject(first, second) or (_is_passing(ban) and _is_lasting(remedy)):
        return None
    comma = ", " if first.language.spaced else "，"
    rest = second.action[0].lower() + second.action[1:]
    cues = first.cues | second.cues | ({"universal"} if second.has("universal") else set())
    return Clause(first.action + comma + rest, cues, first.language)


def _is_passing(clause: Clause) -> bool:
    """Such as "don't do that", which must not take the rule that follows it down with it."""
    limits = ("dangling", "particular", "temporary")
    return "complaint" in clause.cues or any(map(clause.has, limits))


def _is_lasting(clause: Clause) -> bool:
    return bool(clause.cues & {"convention", *LASTING}) or clause.has("universal")
