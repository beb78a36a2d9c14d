"""The text that hookd writes into skills. An existing document keeps every byte that it had."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence

from hookd.skills.document import compose
from hookd.skills.structure import MAX_NAME

RULES_HEADING = "Conventions"


def skill_name(prefix: str, words: str) -> str:
    plain = unicodedata.normalize("NFKD", words).encode("ascii", "ignore").decode().lower()
    slug = "-".join(re.findall(r"[a-z0-9]+", plain))
    slug = slug or hashlib.sha256(words.encode()).hexdigest()[:8]
    return (prefix + slug)[:MAX_NAME].rstrip("-")


def sentence(text: str) -> str:
    return text if text.endswith((".", "!", "?", "。", "！", "？")) else f"{text}."


def new_skill(name: str, description: str, trigger: str, rules: Sequence[str]) -> bytes:
    title = trigger[0].upper() + trigger[1:]
    bullets = "\n".join(f"- {sentence(rule)}" for rule in rules)
    return compose(name, description, f"# {title}\n\n## {RULES_HEADING}\n\n{bullets}")


def with_rules(document: bytes, rules: Sequence[str], heading: str = RULES_HEADING) -> bytes:
    """Add bullets to the list that opens a section, or start that section at the end."""
    newline = b"\r\n" if b"\r\n" in document else b"\n"
    bullets = b"".join(f"- {sentence(rule)}".encode() + newline for rule in rules)
    document += b"" if document.endswith(b"\n") else newline
    title = f"## {heading}".encode()
    pattern = rb"(?m)^%b\r?\n(?:\r?\n)?(?:(?:- .*\n(?:[ \t]+\S.*\n)*)+|\Z)" % re.escape(title)
    section = re.search(pattern, document)
    if section and document.count(b"```", 0, section.start()) % 2 == 0:
        return document[: section.end()] + bullets + document[section.end() :]
    gap = b"" if document.endswith(newline * 2) else newline
    return document + gap + title + newline * 2 + bullets


def without_rule(document: bytes, rule: str) -> bytes:
    """Take out a bullet that `with_rules` once added, if it still stands as it was."""
    return re.sub(rb"(?m)^- %b(?:\r?\n|\Z)" % re.escape(sentence(rule).encode()), b"", document)
