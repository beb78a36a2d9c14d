"""Replace secrets in text before it is stored, logged or shown."""

from hookd.safety.secrets import REDACTED, without_secrets

__all__ = ["REDACTED", "excerpt", "redact"]

# How far past the visible part `excerpt` reads, so that it sees a secret whole before cutting.
_LOOKAHEAD = 300
_TOKEN_CHARACTERS = "".join(chr(code) for code in range(33, 127) if chr(code) not in "\"'`")
_MAX_PASSES = 4


def redact(text: str) -> str:
    # One replacement can uncover its neighbour, as when two secrets touch.
    for _ in range(_MAX_PASSES):
        cleaned = without_secrets(text)
        if cleaned == text:
            break
        text = cleaned
    return text


def excerpt(text: str, limit: int) -> str:
    """The start of the text, redacted, on one line of at most `limit` characters."""
    window = 2 * limit + _LOOKAHEAD
    head = redact(text[:window])
    if len(text) <= window:
        line = " ".join(head.split())
        if len(line) <= limit:
            return line
    else:
        # The window may end inside a secret that its first half does not give away.
        head = head[:-_LOOKAHEAD] + head[-_LOOKAHEAD:].rstrip(_TOKEN_CHARACTERS)
        line = " ".join(head.split())
    if limit < 1:
        return ""
    end = limit - 1
    split_marker = line.find(REDACTED, max(0, end - len(REDACTED) + 1), end + len(REDACTED) - 1)
    return line[: end if split_marker < 0 else split_marker].rstrip() + "…"
