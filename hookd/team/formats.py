"""Norms as JSON and as everything-claude-code's instinct files."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

import orjson
from pydantic import BaseModel, Field

from hookd.config.validation import validate
from hookd.core.errors import HookdError

_FIELD = re.compile(r"([\w-]+):(.*)")
_ACTION = re.compile(r"(?im)^#+ +Action *$")


class PortableNorm(BaseModel):
    """A norm outside any database. `hookd norms --json` has these fields too."""

    id: str = ""
    trigger: str = ""
    action: str
    confidence: float = Field(default=0.0, ge=0, le=1)
    scope: str = "project"
    project: str | None = None
    status: str = "active"
    check: dict[str, str] | None = None
    quotes: list[str] | None = None


def to_json(norms: Sequence[PortableNorm]) -> str:
    documents = [norm.model_dump(exclude_none=True, exclude={"status"}) for norm in norms]
    return json.dumps(documents, indent=2, ensure_ascii=False) + "\n"


def from_json(text: str, source: str) -> list[PortableNorm]:
    try:
        document = orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise HookdError(f"{source} is not valid JSON: {error}.") from None
    return validate(
        list[PortableNorm], [document] if isinstance(document, dict) else document, source
    )


def to_instincts(norms: Sequence[PortableNorm]) -> str:
    blocks = []
    for norm in norms:
        trigger = norm.trigger.replace("\\", "\\\\").replace('"', '\\"')
        action = f"\\{norm.action}" if norm.action.startswith(("#", "\\")) else norm.action
        evidence = "".join(f"- {quote}\n" for quote in norm.quotes or ())
        blocks.append(
            f'---\nid: hookd-{norm.id}\ntrigger: "{trigger}"\nconfidence: {norm.confidence:.2f}\n'
            f"domain: general\nsource: hookd\nscope: {norm.scope}\n---\n\n## Action\n{action}\n"
            + (evidence and f"\n## Evidence\n{evidence}")
        )
    return "\n".join(blocks)


def from_instincts(text: str) -> list[PortableNorm]:
    """The headers look like YAML, but their own tool reads them line by line, and so must we."""
    return [
        PortableNorm(
            trigger=_unquoted(fields.get("trigger", "")),
            action=_action_in("\n".join(body)),
            scope=_unquoted(fields.get("scope", "project")),
        )
        for fields, body in _instincts(text)
    ]


def _instincts(text: str) -> Iterator[tuple[dict[str, str], list[str]]]:
    parts = [part.split("\n") for part in re.split(r"(?m)^---[ \t]*$", text)][1:]
    for header, body in pairwise(parts):
        fields = {match[1]: match[2].strip() for match in map(_FIELD.fullmatch, header) if match}
        if "id" in fields and ("trigger" in fields or "confidence" in fields):
            yield fields, body


def _unquoted(value: str) -> str:
    if len(value) > 1 and value[0] == value[-1] == '"':
        return re.sub(r'\\(["\\])', r"\1", value[1:-1])
    if len(value) > 1 and value[0] == value[-1] == "'":
        return value[1:-1].replace("''", "'")
    return value


def _action_in(body: str) -> str:
    """All of the Action section, or where there is none, the text below the title."""
    section = _ACTION.split(body, 1)[-1].strip()
    if not _ACTION.search(body):
        section = re.sub(r"\A# .*", "", section)
    return " ".join(re.split(r"(?m)^#+ ", section, maxsplit=1)[0].split()).removeprefix("\\")
