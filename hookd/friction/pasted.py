"""Tell what a person typed from what they pasted: output, logs and code."""

import re
from typing import NamedTuple

# People put their point before or after a paste, never in the middle of a long one.
_HEAD = 1200
_TAIL = 500

_MACHINE_START = re.compile(
    r"[$❯➜>│┃⎿✗✘×✓✔⨯●⏺{}<\]^═─]|\[(?![Ii]mage|[Pp]asted)|--- |===|at \S+ ?[(:]|\d+:\d\d"
    r"|\d{4}[-/]\d\d|\d+ +[|│]|[^\s@]++@\S++.{0,40}(?<=[$%#]) |\S+:\d+[: ]"
    r"|(?:GET|POST|PUT|File) [\"/h]"
    r"|(?:\w*(?:Error|Exception)|error|ERROR|fatal|panic|[Ww]arning|WARN|INFO|DEBUG|FAIL\w*)[:\[]"
    r"|Uncaught |Traceback |npm (?:ERR|error)|FAIL|exit status"
)
_SYMBOL = re.compile(r"[{}\[\]<>=|\\/_:;()\"\d]")
_FAILURE = re.compile(
    r"(?P<none>\b(?:0|no) (?:error|fail|warning))"
    r"|error\b|exception\b|traceback|fail(?:ed|ure|\b)|fatal|panic|uncaught|err[!_]|[✗✘×⨯❌]"
    r"|not found|no such|denied|cannot |could not|unable to|invalid|unexpected|timed out|refused"
    r"|exit(?:ed with)? (?:status|code) [1-9]|undefined|is not (?:a|defined)|unknown |warning"
)


class Parts(NamedTuple):
    typed: str
    pasted: str


def split(text: str) -> Parts:
    """Only the start and the end of a long text are read, so any length costs the same."""
    if len(text) > _HEAD + _TAIL:
        text = f"{text[:_HEAD]}\n{text[-_TAIL:]}"
    lines = [line for line in map(str.strip, text.splitlines()) if line]
    typed, pasted = [], []
    is_fenced = False
    for line in lines:
        is_fence = line.count("```") == 1
        if is_fenced or line.startswith("```") or _is_from_a_machine(line):
            pasted.append(line)
        else:
            typed.append(line)
        is_fenced ^= is_fence
    return Parts("\n".join(typed), "\n".join(pasted))


def shows_failure(output: str) -> bool:
    return any(not match["none"] for match in _FAILURE.finditer(output.lower()))


def _is_from_a_machine(line: str) -> bool:
    if _MACHINE_START.match(line):
        return True
    words = line.split()
    if not line.isascii() and sum(char > "\u3040" for char in line[:60]) > 3:
        return False
    plain = sum(word.rstrip(",.?!:").isalpha() for word in words)
    return plain < 5 and len(words) > 1 and len(_SYMBOL.findall(line)) > 4 + 3 * plain
