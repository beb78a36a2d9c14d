"""Finds the rules and instructions in a person's message."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hookd.core.terms import is_ideographic
from hookd.harnesses.session import Message
from hookd.norms.clauses import LASTING, Clause, clauses, joined
from hookd.norms.judging import Verdict, judge
from hookd.norms.model import Finding
from hookd.norms.occasions import trigger_of
from hookd.norms.sentences import Sentence, is_document, sentences
from hookd.norms.signatures import signature
from hookd.safety.redaction import excerpt, redact

EXTRACTOR_VERSION = 3

_MAX_READ = 40_000
_MAX_QUOTE = 300
_MAX_FINDINGS = 12
_BRIEF = 400  # characters of the person's own prose
_MAX_REMARK_LINES = 2  # a longer list of steps is usually a saved prompt
_SLASH_COMMAND = re.compile(r"/[\w:-]+\s+")
_MEMORY_SHORTCUT = re.compile(r"# ?(?=[^\W\d].*\Z)")


class _Said(NamedTuple):
    clause: Clause
    sentence: Sentence


def trigger_for(action: str) -> str:
    return trigger_of(signature(action))


def find(message: Message, is_correction: bool) -> list[Finding]:
    text = _readable(message.text)
    earlier = message.previous_text
    judged = _judged(text, earlier, is_correction)
    if not judged:
        return []
    # A secret is known by the words around it, so the message is redacted whole and read again.
    clean, clean_earlier = redact(text), redact(earlier)
    if (clean, clean_earlier) != (text, earlier):
        judged = _judged(clean, clean_earlier, is_correction)
    found: dict[str, Finding] = {}
    for (clause, sentence), verdict in judged[:_MAX_FINDINGS]:
        finding = Finding(
            verdict.kind,
            message.id,
            message.line,
            message.at,
            trigger_of(verdict.signature),
            _capitalised(clause.action),
            _quote(clean, sentence),
            verdict.signature,
            sure=verdict.sure,
            promise=verdict.promise,
            doubt=sentence.doubt or ("" if message.attributable else "unattributable"),
            everywhere="everywhere" in clause.cues,
        )
        found.setdefault(verdict.signature, finding)
    return list(found.values())


def _readable(text: str) -> str:
    """Of a huge message, whole lines from the start: a cut line could end inside a secret."""
    if len(text) > _MAX_READ:
        text = text[:_MAX_READ].rpartition("\n")[0]
    return text.replace("’", "'").strip().lstrip("\ufeff")


def _judged(text: str, earlier: str, is_correction: bool) -> list[tuple[_Said, Verdict]]:
    """What the text teaches, the surest first."""
    if is_document(text):
        return []
    frame: frozenset[str] = frozenset()
    if prefix := _SLASH_COMMAND.match(text):
        text = text[prefix.end() :]
    elif prefix := _MEMORY_SHORTCUT.match(text):
        text, frame = text[prefix.end() :], frozenset(("local",))
    found = sentences(text)
    is_brief = sum(len(sentence.text) for sentence in found if not sentence.doubt) <= _BRIEF
    is_checklist = len({sentence.line for sentence in found}) > _MAX_REMARK_LINES
    judged = []
    for said in _instructions(found, earlier, frame):
        verdict = judge(said.clause, is_correction, is_brief and not said.sentence.doubt)
        if verdict and verdict.kind == "repeated" and is_checklist:
            continue
        # Other people's words are worth a look only where they plainly are a rule.
        if verdict and (verdict.sure or not said.sentence.doubt):
            judged.append((said, verdict))
    return sorted(judged, key=lambda each: (bool(each[0].sentence.doubt), -each[1].promise))


def _instructions(found: list[Sentence], earlier: str, frame: frozenset[str]) -> list[_Said]:
    said: list[_Said] = []
    for sentence in found:
        for clause in clauses(sentence.text, frame):
            if not clause.action and sentence.text.endswith((":", "：")) and not sentence.doubt:
                frame |= clause.cues & LASTING  # "From now on:" heads a list
            elif clause.has("pointer") and not sentence.doubt:
                said = said or list(_last_instruction(earlier))
                for pointed in said[-1:]:
                    pointed.clause.cues.add("memo" if pointed.clause.is_directive else "reminder")
            elif said and (both := _joined(said[-1], _Said(clause, sentence))):
                said[-1] = both
            elif clause.action:
                said.append(_Said(clause, sentence))
    return said


def _joined(first: _Said, second: _Said) -> _Said | None:
    if first.sentence.line is not second.sentence.line or first.sentence is second.sentence:
        return None
    if first.sentence.doubt != second.sentence.doubt:
        return None
    clause = joined(first.clause, second.clause)
    return _Said(clause, first.sentence) if clause else None


def _last_instruction(earlier: str) -> Iterator[_Said]:
    """What "add that to AGENTS.md" means when it is a message of its own."""
    found = [_Said(c, sentence) for sentence in sentences(earlier) for c in clauses(sentence.text)]
    for said in reversed(found):
        verdict = judge(said.clause, is_correction=True, is_brief=True)
        if verdict and verdict.kind == "stated":
            yield said
            return


def _quote(text: str, sentence: Sentence) -> str:
    if len(text) <= _MAX_QUOTE and sentence.text[:20] in text:
        return " ".join(text.split())
    start = sentence.line.find(sentence.text) if len(sentence.line) > _MAX_QUOTE else 0
    return excerpt(sentence.line[max(0, start) :], _MAX_QUOTE)


def _capitalised(action: str) -> str:
    first, space, rest = action.partition(" ")
    if first.upper() in ("ALWAYS", "NEVER", "DON'T", "DONT", "USE", "NO"):
        first = first.lower().replace("dont", "don't")
    # A name such as `pnpm` or `os.path` keeps its case.
    is_word = first.replace("'", "").replace("-", "").isalpha() and first.islower()
    is_word = is_word and not any(map(is_ideographic, action))
    return (first.capitalize() if is_word else first) + space + rest
