"""Decides whether an instruction is a standing rule, and how surely."""

from typing import NamedTuple

from hookd.norms.clauses import Clause
from hookd.norms.model import FindingKind
from hookd.norms.signatures import signature, terms_of
from hookd.norms.vocabulary import (
    CHECKS,
    EVERYDAY,
    FAMILIES,
    HABIT_CONCEPTS,
    MILESTONES,
    WORK_CONCEPTS,
)

# How much each cue makes an instruction read like a rule.
_WEIGHTS = {
    "standing": 0.55,
    "everywhere": 0.55,
    "memo": 0.55,
    "universal": 0.45,
    "noted": 0.45,
    "obligation": 0.3,
    "recall": 0.3,
    "future": 0.25,
    "scold": 0.3,
    "recurring": 0.3,
    "general": 0.3,
    "local": 0.25,
    "convention": 0.25,
    "elliptical": 0.05,
    "preference": 0.35,
    "duty": 0.15,
    "insistence": 0.15,
    "habit": 0.25,
    "reminder": 0.2,
    "prohibition": 0.2,
    "occasion": 0.15,
    "contrast": 0.2,
    "choice": 0.15,
    "practice": 0.2,
    "custom": 0.15,
    "gate": 0.15,
    "correction": 0.05,
    "particular": -0.3,
    "product": -0.3,
    "task": -0.2,
    "errand": -0.15,
    "wordy": -0.15,
    "hedge": -0.1,
    "declared": -0.15,
}
_LOOKED_FOR = (
    *("universal", "prohibition", "contrast", "choice", "occasion", "recurring", "general"),
    *("particular", "product", "task", "errand", "obligation", "definite", "insistence"),
)
_EXPLICIT = frozenset(("standing", "everywhere", "memo"))
_MANNER = frozenset(("prohibition", "contrast", "choice", "occasion", "recurring", "universal"))
_NORMATIVE = (_MANNER - {"occasion"}).union(
    _EXPLICIT,
    ("noted", "future", "scold", "general", "obligation", "recall", "gate"),
    ("convention", "preference", "habit", "reminder", "duty", "insistence"),
)
_ROUTINE = MILESTONES | CHECKS - {"changelog"} | {"branch", "main", "ci", "install", "edit"}
_GUARDED = frozenset(("generated", "lockfile", "secret", "dotenv"))
_WAYS_TO_ANSWER = frozenset(FAMILIES["tongue"] + FAMILIES["length"])
_CHECKERS = (CHECKS - {"ask", "review"}).union(
    ("check", "prettier", "gofmt", "rustfmt", "clippy"),
    *(FAMILIES[name] for name in ("js-tests", "py-tests", "js-lint", "py-lint", "py-types")),
)
_STATED_FROM = 0.35
_WORDY = 9  # terms
_MAX_TERMS = 24


class Verdict(NamedTuple):
    kind: FindingKind
    signature: str
    sure: bool
    promise: float


def judge(clause: Clause, is_correction: bool, is_brief: bool) -> Verdict | None:
    """`is_brief` tells a short remark from a message that sets out a piece of work."""
    cues = _form(clause)
    if cues is None:
        return None
    marked = signature(clause.action, clause.language)
    terms = terms_of(marked)
    if not terms or len(terms) > _MAX_TERMS:
        return None
    if "complaint" in cues:
        return Verdict("scolded", marked, False, 0.0) if is_correction else None
    cues.update(cue for cue in _LOOKED_FOR if clause.has(cue))
    # A link points at the matter in hand, unless the wording says that it holds for good.
    if "://" in clause.action and not cues & {"universal", *_EXPLICIT}:
        cues.add("particular")
    cues |= _subject(marked, terms, clause.language.spaced)
    if is_correction:
        cues.add("correction")
    return _verdict(cues, marked, terms, is_brief)


def _verdict(cues: set[str], marked: str, terms: set[str], is_brief: bool) -> Verdict | None:
    if cues & {"universal", *_EXPLICIT} or {"scold", "occasion"} <= cues:
        cues -= {"task", "errand"}
    promise = round(min(0.85, max(0.0, sum(w for c, w in _WEIGHTS.items() if c in cues))), 2)
    if _is_unmistakable(cues, is_brief):
        return Verdict("stated", marked, True, max(0.9, promise))
    if "routine" in cues and not cues & {"universal", "habit", "scold", "general", *_EXPLICIT}:
        return None
    if cues & _EXPLICIT and "declared" not in cues:
        return Verdict("stated", marked, False, max(promise, _STATED_FROM))
    if cues & _NORMATIVE and promise >= _STATED_FROM + (0 if is_brief else 0.15):
        return Verdict("stated", marked, False, promise)
    if "scold" in cues:
        return Verdict("scolded", marked, False, 0.0)
    if is_brief and _may_recur(cues, terms):
        return Verdict("repeated", marked, False, promise)
    return None


def _form(clause: Clause) -> set[str] | None:
    """The cues so far, or None for what is no instruction, or none that lasts or stands alone."""
    cues = set(clause.cues)
    if not clause.is_directive:
        is_rule = cues & {"memo", "noted", "recall"} or clause.has("declared")
        if not is_rule and "standing" not in cues:
            return None
        cues.add("declared")
        if clause.has("sweeping"):
            cues.add("sweeping")
        elif not is_rule:
            cues.add("hedge")  # "from now on" can also open a forecast
    if "asking" in cues and not cues & {"request", "complaint", "scold"}:
        return None
    if clause.has("question") or clause.has("temporary") or clause.has("dangling"):
        return None
    return cues


def _subject(marked: str, terms: set[str], spaced: bool) -> set[str]:
    """The cues that come from what the instruction is about."""
    wanted, unwanted, later = (terms_of(marked, sign) for sign in "+-<")
    others = {term for term in terms - WORK_CONCEPTS if not term.isdigit()}
    is_guarded = "main" in unwanted and bool(terms & MILESTONES)
    is_guarded |= bool(unwanted & _GUARDED) or {"edit", "manual"} <= unwanted
    facts = {
        "practice": not terms.isdisjoint(WORK_CONCEPTS),
        "custom": is_guarded or bool(terms & HABIT_CONCEPTS - (EVERYDAY if others else set())),
        "guarded": is_guarded,
        "plain": len(others - {"edit", "delete"}) <= 1,
        "settled": not others and (len(terms) > 1 or terms <= _WAYS_TO_ANSWER),
        "check": bool(wanted & (_CHECKERS - {"check"} | {"docs", "readme", "addtest"})),
        "gate": bool(later & MILESTONES and wanted & _CHECKERS and len(others) <= 1)
        or (wanted == {"ask"} and bool(later - {"implement", "proceed", "continu", "start"})),
        "wordy": len(terms) > (_WORDY if spaced else 2 * _WORDY),
    }
    facts["routine"] = terms <= _ROUTINE and not (facts["gate"] or facts["custom"])
    return {name for name, holds in facts.items() if holds}


def _is_unmistakable(cues: set[str], is_brief: bool) -> bool:
    if cues & {"particular", "hedge"}:
        return False
    if cues & _EXPLICIT:
        is_manner = {"contrast", "choice"} <= cues
        return is_manner or bool(cues & {"practice", "memo"}) or "product" not in cues
    if cues & {"product", "wordy"} and not {"universal", "practice"} <= cues:
        return False
    if "universal" in cues:
        return "practice" in cues or (is_brief and "declared" not in cues)
    if "declared" in cues:
        return {"obligation", "custom", "plain"} <= cues or {"recall", "local", "sweeping"} <= cues
    if "convention" in cues and cues & {"local", "contrast", "recall"}:
        return True
    if "future" in cues and cues & _MANNER:
        return True
    if "practice" not in cues:
        return False
    if (cues & {"scold", "local"} and cues & _MANNER) or "habit" in cues:
        return True
    return is_brief and _is_customary(cues)


def _is_customary(cues: set[str]) -> bool:
    """With no word of permanence, the subject itself must be one that people have rules about."""
    if "gate" in cues or {"recurring", "check"} <= cues:
        return "request" not in cues
    if not {"custom", "plain"} <= cues:
        return False
    if cues & {"prohibition", "convention", "preference"}:
        return "guarded" in cues or "definite" not in cues
    if "errand" in cues and "contrast" not in cues:
        return False
    return "choice" in cues and bool(cues & {"contrast", "correction", "settled", "reminder"})


def _may_recur(cues: set[str], terms: set[str]) -> bool:
    if cues & {"particular", "product", "declared", "wordy"}:
        return False
    if cues & _MANNER or "reminder" in cues:
        return True
    return "task" not in cues and (len(terms) > 1 or "changelog" in terms)
