"""Reads the statements out of a file such as AGENTS.md."""

import re
from collections.abc import Iterator

from hookd.norms.sentences import BULLET, FENCE, split_sentences

_FULL_LINE = 60  # a shorter line was ended by its writer, not wrapped
_COMMENT = r"(?s)<!--.*?(?:-->|\Z)"
_BANNING_HEADING = r"(?i)\W*(?:don'?ts?|do not|never(?: do)?|(?:things to )?avoid|forbidden)\W*$"
_LABEL = r"^[^:：]{1,40}[:：]\s*(?=\S)"
_SECOND_RULE = r"(?i);| [-–—] |,? and (?=never|always|don'?t|do not)"
_LIST = r"(?i)\b(?:and|or|и|или|und|oder|y|et|ou)\b|[&和或、]"


def statements(document: str) -> Iterator[tuple[str, bool]]:
    """Each thing that the document says, and whether it lists several items."""
    for block, is_banned in _blocks(re.sub(_COMMENT, "", document)):
        for sentence in split_sentences(block):
            ways = {
                sentence,
                *re.split(_SECOND_RULE, sentence),
                re.sub(r"\([^()]*\)", "", sentence),
            }
            label = re.match(_LABEL, sentence)
            if label and not re.match(_BANNING_HEADING, label[0]):
                ways.add(sentence[label.end() :])
            elif label:
                ways = {"never " + sentence[label.end() :]}
            for way in ways:
                yield "never " * is_banned + way, bool(re.search(_LIST, way))


def _blocks(document: str) -> Iterator[tuple[str, bool]]:
    """Paragraphs and bullets, unwrapped, and whether they stand under a heading like "Never"."""
    lines: list[str] = []
    in_code = under_ban = False
    for raw in [*document.lstrip("\ufeff").splitlines(), ""]:
        line = raw.replace("**", "").replace("’", "'").strip()
        is_fence, bullet = FENCE.match(line), BULLET.match(line)
        is_heading = line.startswith("#") or (line.endswith(":") and not bullet)
        is_wrapped = bool(lines) and (
            raw[:1].isspace() or (line[:1].islower() and len(lines[-1]) > _FULL_LINE)
        )
        if lines and (bullet or is_fence or is_heading or not line or not is_wrapped):
            yield " ".join(lines), under_ban or lines[0].startswith(("❌", "🚫"))
            lines = []
        if is_fence:
            in_code = not in_code
        elif is_heading and not in_code and (line.startswith("#") or len(line) < 30):
            under_ban = bool(re.match(_BANNING_HEADING, line))
        elif line and not in_code:
            lines.append(line[bullet.end() :] if bullet else line)
