"""Keeps a secret that a proposal would add out of the database."""

from hookd.safety.redaction import redact
from hookd.store.proposals import Change


def withhold_secrets(changes: list[Change]) -> tuple[list[Change], list[str]]:
    """The changes with new secrets cut out, and the files that had any."""
    kept, withheld = [], []
    for change in changes:
        text = _text(change.new)
        cleaned = redact(text)
        cut_lines = set(text.splitlines()) - set(cleaned.splitlines())
        if cut_lines - set(_text(change.old).splitlines()):
            change = change._replace(new=cleaned.encode("utf-8", "surrogateescape"))
            withheld.append(change.path)
        kept.append(change)
    return kept, withheld


def _text(content: bytes | None) -> str:
    return (content or b"").decode("utf-8", "surrogateescape")
