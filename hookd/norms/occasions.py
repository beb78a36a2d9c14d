"""When a rule applies: its trigger in words, and the prompts that call for it."""

from functools import cache
from itertools import combinations

from hookd.core.terms import terms
from hookd.norms.languages import language_of
from hookd.norms.languages.language import Language
from hookd.norms.lexicon import wordings
from hookd.norms.signatures import signature, terms_of
from hookd.norms.vocabulary import FAMILIES, FAMILY_OF, WORK_CONCEPTS, table

ANY_TASK = "in any task"

# Each trigger with the concepts and families that point to it. Git's five come first.
_OCCASIONS = table("""
    when committing: commit, coauthor, amend, conventional, noverify, signoff, addall;
    when pushing: push, forcepush; when working on a pull request: pr;
    when merging: merge, squash, integrating; when working with branches: branch, main, worktree;
    when releasing: release, changelog; when deploying: deploy, production, staging;
    when working with tests: test, addtest, js-tests, py-tests, mock, e2e, tdd, assertion, coverage;
    when installing or running packages: install, dependency, js-packages, py-packages, lockfile;
    when linting or formatting: lint, format, prettier, js-lint, py-lint, py-format;
    when changing the database: migration, orms; when building: build, bundlers, jvm-build;
    when writing comments: comment, docstring; when writing documentation: docs, readme;
    when naming things: name, casing; when reviewing: review; when delegating: subagent;
    when writing code: indentation, quotation, semicolon, anytype, typehint, import, exporting,
        type, consolelog, printstatement, logger, hardcode, tsignore, unwrap, panic, fstring,
        paths, duplicate, modules
""")
_IN_GIT = frozenset(list(_OCCASIONS)[:5])
# What a prompt says when the occasion is at hand, where that is not its first concept alone.
_ASKED_FOR = table("""
    when pushing: push, pr; when committing: commit, pr; when merging: merge, rebase;
    when working with branches: branch, commit, push; when releasing: release, changelog;
    when installing or running packages: install, dependency;
    when linting or formatting: lint, format;
    when writing documentation: docs, readme; when writing code: implement, refactor, function
""")
_MAX_PAIRED = 5
_TOO_COMMON = frozenset(("ask", "name", "type", "tool", "main", "answer", "concise", "spaces"))


def trigger_of(signature: str) -> str:
    # "Run the tests before committing" is about committing, however much it says of tests.
    for signs in ("<@", "+-@<>"):
        named = terms_of(signature, signs)
        named |= {FAMILY_OF[term] for term in named if term in FAMILY_OF}
        fitting = [each for each, concepts in _OCCASIONS.items() if not named.isdisjoint(concepts)]
        others = set(fitting) - _IN_GIT - {"when writing code"}
        if len(others) + (not _IN_GIT.isdisjoint(fitting)) > 1:
            break  # to name one of several occasions would narrow the rule
        if fitting:
            return fitting[0]
    return ANY_TASK


def trigger_cues(trigger: str, action: str) -> list[str]:
    """What a prompt must hold to concern the norm, for `core.terms.triggered`."""
    language = language_of(action)
    marked = signature(action)
    # "Run the tests before committing" is called for by a commit, not by talk of tests.
    named = terms_of(marked, "<") or terms_of(marked)
    alone = (named & WORK_CONCEPTS) - _TOO_COMMON
    alone.update(*(FAMILIES[FAMILY_OF[term]] for term in alone & FAMILY_OF.keys()))
    alone.update(term for term in named if term.isascii() and any(c in term for c in "./_-"))
    groups = [[term] for term in alone - _TOO_COMMON]
    if trigger in _OCCASIONS:
        groups += [[term] for term in _ASKED_FOR.get(trigger, _OCCASIONS[trigger][:1])]
    elif trigger != ANY_TASK:
        occasion = terms_of(signature(trigger)) - {"edit"}
        groups += [[term] for term in (occasion & WORK_CONCEPTS) - _TOO_COMMON]
        groups += _pairs(occasion)
    groups += _pairs(named - alone) if len(named - alone) > 1 or not alone else []
    return sorted({cue for group in groups for cue in _spoken(group, language) if cue})


def _pairs(named: set[str]) -> list[list[str]]:
    longest = sorted(named, key=lambda term: (-len(term), term))[:_MAX_PAIRED]
    return [list(pair) for pair in combinations(longest, min(2, len(longest)))]


def _spoken(group: list[str], language: Language) -> list[str]:
    """The cues for every way of saying all the terms of a group."""
    cues: list[set[str]] = [set()]
    for term in group:
        cues = [cue | way for cue in cues for way in _ways(term, language)]
    return [" ".join(sorted(cue)) for cue in cues]


def _ways(term: str, language: Language) -> list[set[str]]:
    if term not in _wordings(language):
        # A plain term is a stem already, and a second stemming could shorten it.
        return [{term} if term.isalnum() else terms(term)]
    # "Check in" would come down to "check", which says too little.
    ways = ((way, terms(way)) for way in _wordings(language)[term])
    return [found for way, found in ways if len(found) >= len(way.split())]


_wordings = cache(wordings)
