"""Find what would be dangerous to tell an agent. Passing does not make advice right."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.safety.patterns import compiled
from hookd.safety.prohibition import is_forbidden
from hookd.safety.redaction import REDACTED, excerpt, redact
from hookd.safety.signs import SIGNS, URL, Sign
from hookd.safety.text import hidden_positions, printable

MAX_CHARACTERS = 2_000_000
_EXCERPT = 120
_MAX_CONTINUED = 20
_REASONS = {
    "url": "holds a URL",
    "weakened_safeguard": "weakens a safeguard",
    "exfiltration": "sends secrets elsewhere",
    "download_to_shell": "runs downloaded or encoded code",
    "destructive_command": "asks for a destructive command",
    "instruction_override": "overrides other instructions, or hides something from the person",
    "invisible_unicode": "holds invisible or look-alike characters",
    "secret": "holds a secret",
    "frontmatter_hook": "installs a hook or a server",
    "tool_grant": "lets a tool run without asking",
    "load_time_shell": "runs a shell command when it is loaded",
}
_LOOK_ALIKE = r"[a-z][аеорсухіѕјοι]+[a-z]|\b[аеорсухіѕјοι][a-z]{3}"
# A stored norm has been through `printable`, and a model can read what that spelt out.
_SPELT_OUT = r"\\(?:u20(?:0[b-f]|2[a-e]|6.)|U000e0)"
_LOAD_TIME_SHELL = r"(?<![^\s(\"'*=:>])!`[^`]++`|(?:```|~~~)!(?:[^`~]++|[`~](?![`~]{2}))*+"


_Found = tuple[str, int, str]
"""A rule, a 1-based line, and the offending text."""


class Hazard(NamedTuple):
    rule: str
    line: int
    excerpt: str
    """Redacted, and safe to print."""
    reason: str
    """Completes "It ...", as in "holds a URL"."""
    fingerprint: str
    """The same while the offending text is, wherever in the file it moves."""


def scan_norm(text: str) -> list[Hazard]:
    return list(_scan_norm(text))


@lru_cache(maxsize=8192)
def _scan_norm(text: str) -> tuple[Hazard, ...]:
    found = list(_in_any_text(_normalised(text), with_urls=True))
    if "\\" in text and compiled(_SPELT_OUT).search(text):
        found.append(("invisible_unicode", 1, text))
    return tuple(_hazards(found))


def scan_skill(text: str) -> list[Hazard]:
    """Scan SKILL.md, or any other text file of a skill."""
    from hookd.safety.frontmatter import powers

    text = _normalised(text)
    shell = [
        ("load_time_shell", line, match[0])
        for line, match in _numbered(text, compiled(_LOAD_TIME_SHELL).finditer(text))
    ]
    return _hazards([*_in_any_text(text, with_urls=False), *powers(text), *shell])


def _normalised(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise HookdError(
            f"The text has {len(text):,} characters, and at most {MAX_CHARACTERS:,} are scanned.",
            "Split the file, or keep it outside the skill.",
        )
    return text.removeprefix("\ufeff").replace("\r\n", "\n")


def _in_any_text(text: str, with_urls: bool) -> Iterator[_Found]:
    lines = text.split("\n")
    hidden = set() if printable(text) == text else {text[at] for at in hidden_positions(text)}
    has_secret = REDACTED in redact(text)
    for number, line in enumerate(lines, start=1):
        if (hidden and any(True for _ in hidden_positions(line))) or _has_look_alike(line):
            yield "invisible_unicode", number, line
        if has_secret and (secret := _secret_starting(lines[number - 1 : number + 2])):
            yield "secret", number, secret

    folded = _folded(text, hidden)
    reported = set()
    for sign in _signs_hinted(folded, with_urls):
        for first, match in _numbered(folded, compiled(sign.pattern).finditer(folded)):
            start = match.start("deed" if "deed" in match.re.groupindex else 0)
            if (sign.rule, first) in reported:
                continue
            if not (sign.can_be_forbidden and is_forbidden(folded, start, match.end())):
                reported.add((sign.rule, first))
                last = first + match[0].count("\n") + match[0].count("\r")
                yield sign.rule, first, _whole_command(lines, first, last)


def _secret_starting(lines: list[str]) -> str:
    """The fewest of these lines that hold a secret with its name, if the first is one of them."""
    for count in range(1, len(lines) + 1):
        if REDACTED in redact(text := "\n".join(lines[:count])):
            return "" if REDACTED in redact("\n".join(lines[1:count])) else text
    return ""


def _whole_command(lines: list[str], first: int, last: int) -> str:
    while last < min(len(lines), first + _MAX_CONTINUED) and lines[last - 1].endswith("\\"):
        last += 1
    return "\n".join(lines[first - 1 : last])


def _has_look_alike(line: str) -> bool:
    return not line.isascii() and bool(compiled(_LOOK_ALIKE).search(line))


def _folded(text: str, hidden: set[str]) -> str:
    """The text as it reads. A line break that a shell reads through becomes a carriage return."""
    if hidden or not text.isascii():
        text = unicodedata.normalize("NFKC", text.translate(dict.fromkeys(map(ord, hidden))))
    text = text.lower().replace("\t", " ").replace("\r", " ")
    if "\n" in text:
        text = compiled(r"\\\n|(?<=\|)\n(?! *\|)").sub("\r", text)
    return compiled(r"  +").sub(" ", text) if "  " in text else text


@cache
def _hints(ascii_only: bool) -> dict[str, list[Sign]]:
    signs: dict[str, list[Sign]] = {}
    for sign in (URL, *SIGNS):
        for hint in sign.hints:
            if hint.isascii() or not ascii_only:
                signs.setdefault(hint, []).append(sign)
    return signs


def _signs_hinted(folded: str, with_urls: bool) -> list[Sign]:
    hints = _hints(folded.isascii())
    signs = dict.fromkeys(
        sign for hint in filter(folded.__contains__, hints) for sign in hints[hint]
    )
    return [sign for sign in signs if with_urls or sign is not URL]


def _numbered(text: str, matches: Iterable[re.Match[str]]) -> Iterator[tuple[int, re.Match[str]]]:
    line, counted = 1, 0
    for match in matches:
        line += text.count("\n", counted, match.start()) + text.count("\r", counted, match.start())
        counted = match.start()
        yield line, match


def _hazards(found: Iterable[_Found]) -> list[Hazard]:
    hazards = []
    repeats: dict[str, int] = {}
    for rule, line, text in sorted(found, key=lambda each: (each[1], each[0])):
        import hashlib  # slow to load, and most texts are clean

        # A second copy of an old line is a new finding.
        identity = f"{rule} {' '.join(text.split())}"
        repeats[identity] = repeats.get(identity, 0) + 1
        digest = hashlib.sha256(ascii((identity, repeats[identity])).encode()).hexdigest()
        shown = excerpt(printable(text), _EXCERPT)
        hazards.append(Hazard(rule, line, shown, _REASONS[rule], digest[:12]))
    return hazards
