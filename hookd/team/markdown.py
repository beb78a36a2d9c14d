"""Norms as a marked section of an instruction file such as AGENTS.md."""

import re
from collections.abc import Sequence

from hookd.core.errors import HookdError
from hookd.norms.occasions import ANY_TASK
from hookd.team.formats import PortableNorm

_BEGIN = "<!-- hookd:begin. `hookd norms export` rewrites this section. -->"
_END = "<!-- hookd:end -->"
_MARKER = re.compile(r"(?m)^\ufeff?(<!-- hookd:(begin|end)\b[^\r\n]*)")
_BULLET = re.compile(r"(?:[-*+]|\d{1,3}\.)\s+(?:\[[ x]\] )?(.*)")
_TRIGGER = re.compile(r"\*\*(.{1,250}?):\*\*\s(.*)")
_PARAGRAPH_DEPTH = 7
_NEGATION = r"(?:never|don['’]?ts?|do not|must not|avoid|forbidden|prohibited)"
# "## Things to avoid" and "You must never:" are bans, and "Dos and don'ts" is not.
_BAN = re.compile(
    rf"(?i)\W*+(?:(?!and |or )\w++ ){{0,3}}?(?:{_NEGATION}(?: ever)?(?: do)?|not to do)"
    r"(?: this| these| the following)?\W*+"
)
_NEGATIVE = re.compile(rf"(?i)\W*+(?:{_NEGATION}|no)\b")
_CAPITAL = re.compile(r"^[A-Z](?=[a-z])")
# Outside code, `<` could open a comment or a tag, and Claude Code reads `@path` as an import.
_ACTIVE = re.compile(r"(`[^`]++`)|([\\<]|(?<!\w)@|\*(?=\*))")
_ESCAPED = re.compile(r"(`[^`]++`)|\\([\\<@*])")


def to_markdown(norms: Sequence[PortableNorm]) -> str:
    return "\n".join([_BEGIN, "## Norms", "", *map(_line, norms), _END]) + "\n"


def _line(norm: PortableNorm) -> str:
    trigger, action = (
        _ACTIVE.sub(lambda match: match[1] or f"\\{match[2]}", text)
        for text in (norm.trigger, norm.action)
    )
    return f"- {action}" if norm.trigger == ANY_TASK else f"- **{trigger}:** {action}"


def with_section(document: str, section: str, source: str) -> str:
    """The document with its section replaced or appended, and every other character kept."""
    newline = "\r\n" if "\r\n" in document else "\n"
    section = section.rstrip("\n").replace("\n", newline)
    if span := _section_in(document, source):
        return document[: span[0]] + section + document[span[1] :]
    if document.strip("\ufeff"):
        document += newline * (1 if document.endswith("\n") else 2)
    return document + section + newline


def _section_in(document: str, source: str) -> tuple[int, int] | None:
    markers = list(_MARKER.finditer(document))
    if not markers:
        return None
    if [marker[2] for marker in markers] != ["begin", "end"]:
        raise HookdError(
            f"{source} must have one hookd:begin line followed by one hookd:end line.",
            "Mend or remove those lines. The file has not been touched.",
        )
    return markers[0].start(1), markers[1].end(1)


def section_of(document: str, source: str) -> str:
    span = _section_in(document, source)
    return document[span[0] : span[1]] if span else ""


def from_markdown(text: str) -> list[PortableNorm]:
    """The items of every top-level list, outside code blocks."""
    norms = []
    for item, is_banned in _items(text):
        parts = labelled.groups() if (labelled := _TRIGGER.fullmatch(item)) else ("", item)
        trigger, action = (_ESCAPED.sub(lambda match: match[1] or match[2], p) for p in parts)
        if is_banned and not _NEGATIVE.match(action):
            action = "Never " + _CAPITAL.sub(lambda match: match[0].lower(), action)
        norms.append(PortableNorm(trigger=trigger, action=action))
    return norms


def _items(text: str) -> list[tuple[str, bool]]:
    """Each item, and whether it stands under a heading like "Never", which reverses it."""
    items: list[tuple[list[str], bool]] = []
    bans: dict[int, bool] = {}
    in_code = in_item = False
    for line in text.splitlines():
        in_code ^= line.lstrip().startswith(("```", "~~~"))
        if not in_code and (bullet := _BULLET.fullmatch(line)):
            items.append(([bullet[1].strip()], any(bans.values())))
            in_item = True
        elif in_item and not in_code and line.startswith(" ") and line.strip():
            items[-1][0].append(line.strip())
        else:
            in_item = False
            if line.strip() and not in_code:
                depth = len(line) - len(line.lstrip("#")) or _PARAGRAPH_DEPTH
                bans = {above: is_ban for above, is_ban in bans.items() if above < depth}
                bans[depth] = bool(_BAN.fullmatch(line))
    return [(" ".join(lines), is_banned) for lines, is_banned in items]
