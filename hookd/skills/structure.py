"""Whether a skill is well formed: strictly if hookd wrote it, and leniently if a person did."""

import re

from hookd.skills.document import Document, parse, text_of
from hookd.skills.revision import MAIN, Files

MAX_NAME = 64
MAX_DESCRIPTION = 1_024
MAX_LINES = 200
MAX_CHARACTERS = 10_000

_STANDARD_KEYS = {"name", "description", "license", "allowed-tools", "metadata", "compatibility"}
_NAME = re.compile(r"[a-z0-9]+(?:-[a-z0-9]+)*")
_LINK = re.compile(r"\]\((?:\./)?([^()\[\]\s#]{1,300})[)#]")


def is_valid_name(name: str) -> bool:
    return len(name) <= MAX_NAME and bool(_NAME.fullmatch(name))


def problems(base: Files, proposed: Files, folder_name: str, *, strict: bool) -> list[str]:
    """A person's skill answers only for the faults that the proposal brings in."""
    found = _faults(proposed, folder_name, strict)
    if not strict and MAIN in base:
        old = _faults(base, folder_name, strict)
        found = [fault for fault in found if fault not in old]
        name, old_name = parse(proposed).field("name"), parse(base).field("name")
        if name and old_name and name not in (old_name, folder_name):
            found.append(
                f"is renamed from '{old_name}' to '{name}', which is not its folder's name"
            )
    linked = set(_LINK.findall(text_of(proposed[MAIN])))
    found += [
        f"links to {path}, which is deleted" for path in sorted(linked & {*base} - {*proposed})
    ]
    return [f"{MAIN} {fault}" for fault in found]


def _faults(files: Files, folder_name: str, strict: bool) -> list[str]:
    try:
        text = files[MAIN].decode()
    except UnicodeDecodeError:
        return ["is not UTF-8 text"]
    document = parse(files)
    if document.problem:
        return [document.problem]
    name, description = document.field("name"), document.field("description")
    rules = {
        "has no `name`": name,
        f"has the name '{name[:80]}', which is not 1 to {MAX_NAME} lowercase letters, digits and"
        " single inner hyphens": not name or is_valid_name(name),
        "has no `description`": description,
        f"has a description of over {MAX_DESCRIPTION:,} characters": len(description)
        <= MAX_DESCRIPTION,
        "has no instructions below its frontmatter": document.body.strip(),
    }
    if strict:
        rules |= _strict_rules(text, document, folder_name)
    return [fault for fault, holds in rules.items() if not holds]


def _strict_rules(text: str, document: Document, folder_name: str) -> dict[str, bool]:
    extra = sorted(document.fields.keys() - _STANDARD_KEYS)
    return {
        f"must have its folder's name, '{folder_name}'": document.field("name") == folder_name,
        f"has keys that the Agent Skills format lacks: {', '.join(extra)}": not extra,
        "starts with a byte order mark": not text.startswith("\ufeff"),
        f"must stay under {MAX_LINES} lines": len(text.splitlines()) < MAX_LINES,
        f"must stay under {MAX_CHARACTERS:,} characters": len(text) < MAX_CHARACTERS,
    }
