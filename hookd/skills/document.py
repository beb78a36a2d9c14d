"""SKILL.md as frontmatter and body. Nothing here rewrites a document that a person wrote."""

import json
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from hookd.skills.revision import MAIN, Files

_MAX_FRONTMATTER = 20_000
_FENCE = re.compile(r"^---[ \t]*\r?(?:\n|\Z)", re.MULTILINE)


class Document(NamedTuple):
    frontmatter: str
    """Between the fences, as written."""
    fields: dict[str, Any]
    body: str
    problem: str = ""
    """Why there are no fields."""

    def field(self, name: str) -> str:
        value = self.fields.get(name)
        return value.strip() if isinstance(value, str) else ""


def text_of(content: bytes) -> str:
    return content.decode("utf-8-sig", "replace")


def parse(files: Files) -> Document:
    text = text_of(files.get(MAIN, b""))
    opening = _FENCE.match(text)
    closing = opening and _FENCE.search(text, opening.end())
    if not opening or not closing:
        return Document("", {}, text, "does not start with frontmatter between two --- lines")
    frontmatter, body = text[opening.end() : closing.start()], text[closing.end() :]
    fields, problem = _fields(frontmatter)
    return Document(frontmatter, fields, body, problem)


def _fields(frontmatter: str) -> tuple[dict[str, Any], str]:
    import yaml

    if len(frontmatter) > _MAX_FRONTMATTER:
        return {}, f"has over {_MAX_FRONTMATTER:,} characters of frontmatter"
    try:
        # This loader makes only strings, lists and mappings, so `name: 2024` stays text.
        fields = yaml.load(frontmatter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError):
        return {}, "has frontmatter that is not YAML; quote any value with ': ' or brackets in it"
    return (fields, "") if isinstance(fields, dict) else ({}, "has no keys in its frontmatter")


def description_changed(base: Files, proposed: Files) -> bool:
    """False for a new skill, which had no description to change."""
    if MAIN not in base:
        return False
    old, new = parse(base), parse(proposed)
    if old.problem or new.problem:
        return old.frontmatter != new.frontmatter
    return any(old.field(key) != new.field(key) for key in ("description", "when_to_use"))


def compose(name: str, description: str, body: str, metadata: Mapping[str, str] = {}) -> bytes:
    """A new SKILL.md."""
    lines = ["---", f"name: {_quoted(name)}", f"description: {_quoted(description)}"]
    if metadata:
        lines += ["metadata:", *(f"  {key}: {_quoted(value)}" for key, value in metadata.items())]
    return "\n".join([*lines, "---", "", body.strip(), ""]).encode()


def _quoted(value: str) -> str:
    # Some readers end the frontmatter at the first three hyphens, wherever they are.
    return json.dumps(value, ensure_ascii=False).replace("---", "--\\u002d")
