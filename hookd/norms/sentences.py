"""Splits a message into sentences, and tells the person's own from those they quote or paste."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from hookd.core.terms import is_ideographic
from hookd.norms.languages import language_of
from hookd.norms.quotation import QUOTATION, lowered, split_outside_quotes

FENCE = re.compile(r'```|~~~|"""$')
BULLET = re.compile(r"(?:[-*•+]|\d{1,2}[.)])\s+(?:\[[ x]\]\s+)?")

_MAX_TYPED = 1500  # characters of prose; more is seldom typed
_MAX_SENTENCE = 400
_ENDS_OF_A_PASTE = 10  # lines
_END = re.compile(r"(?<=[.!?])(?<!\be\.g\.)(?<!\bi\.e\.)(?<!\bvs\.)(?<! \.)\s+|(?<=[。！？])")
_QUOTE_MARKS = '"“”«»「」'
_HEADING = re.compile(r"(?m)^ {0,3}#{1,4} \S")
_OUTPUT = re.compile(
    r"[$+#⎿●⏺│|/{}\[]|at \S+ \(|\d{4}-\d\d-\d\d|\S+:\d+|(?i:error|warning|hint|fatal|npm \w+)[:!]"
)
_TAG = re.compile(r"<(/?)[a-zA-Z][\w-]*(?: [^<>]*)?>")


class Sentence(NamedTuple):
    text: str
    line: str
    doubt: str


def split_sentences(text: str) -> list[str]:
    return split_outside_quotes(_END, text)


def is_document(text: str) -> bool:
    """A plan, a specification or a prompt template, whose orders are for one piece of work."""
    return len(text) > 300 and len(_HEADING.findall(text)) >= 2


def sentences(text: str) -> list[Sentence]:
    lines = list(_lines(text))
    is_long = sum(len(line) for line, doubt in lines if not doubt) > _MAX_TYPED
    doubted = [at for at, (_, doubt) in enumerate(lines) if doubt or is_long]
    # People put their point before or after a paste, never in the middle of a long one.
    middle = set(doubted[_ENDS_OF_A_PASTE:-_ENDS_OF_A_PASTE])
    return [
        Sentence(sentence, line, doubt or inner_doubt or ("pasted" if is_long else ""))
        for at, (line, doubt) in enumerate(lines)
        if at not in middle
        for part, inner_doubt in _parts(line)
        for sentence in split_sentences(part)
        if len(sentence) <= _MAX_SENTENCE
    ]


def _lines(text: str) -> Iterator[tuple[str, str]]:
    in_fence = in_tag = False
    introduced = ""
    for raw in text.splitlines():
        line = " ".join(raw.replace("**", "").removesuffix("\\").split())
        if FENCE.match(line) and line.count("```") < 2:
            in_fence, introduced = not in_fence, ""
        elif tag := _TAG.match(line):
            in_tag = not tag[1] and "</" not in line
        elif line.startswith(">"):
            introduced = ""
            yield line.lstrip("> "), "quoted"
        elif line and not _OUTPUT.match(line):
            bullet = BULLET.match(line)
            line = line[bullet.end() :] if bullet else line
            is_pasted = in_fence or in_tag or line.startswith("```")
            yield line, "pasted" if is_pasted else introduced
            if not (is_pasted or introduced) and _report_starts(line) is not None:
                introduced = "quoted"


def _report_starts(line: str) -> int | None:
    """Where someone else's words begin, as after "the reviewer wrote:"."""
    if ":" not in line and "：" not in line:
        return None
    report = language_of(line).cue("reported").search(lowered(line[:_MAX_SENTENCE]))
    return report.end() if report else None


def _parts(line: str) -> Iterator[tuple[str, str]]:
    """The line, with any quoted sentences apart from the words around them."""
    start = _report_starts(line)
    if start is not None:
        yield line[:start], ""
        yield line[start:].strip(":： " + _QUOTE_MARKS), "quoted"
        return
    quotations = [match for match in QUOTATION.finditer(line) if _is_sentence(match[0])]
    if quotations and _is_dictated(line[: quotations[0].start()]):
        yield line[: quotations[0].start()] + line[quotations[0].start() :].strip(_QUOTE_MARKS), ""
        return
    # The cues of Chinese and Japanese are found anywhere in a clause, even inside a quotation.
    yield line, "quoted" if any(is_ideographic(match[0][-2]) for match in quotations) else ""
    for match in quotations:
        yield match[0][1:-1], "quoted"


def _is_sentence(quotation: str) -> bool:
    if quotation[0] == "`":
        return False
    return quotation.count(" ") >= 2 or sum(map(is_ideographic, quotation)) >= 4


def _is_dictated(before: str) -> bool:
    """Whether a quotation is the person's own rule, as after "Add to AGENTS.md:"."""
    if len(before) > _MAX_SENTENCE:
        return False
    rest, cues = language_of(before).instruction(before + " x")
    return rest == "x" and "memo" in cues
