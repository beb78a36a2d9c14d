"""Tell a generated token from a name, a path or a hash."""

import re

# Ids and digests that are random but open no door.
_PUBLIC_PREFIXES = ("toolu_", "srvtoolu_", "msg_", "req_", "call_", "sha256-", "sha384-", "sha512-")
_HEX = frozenset("0123456789abcdefABCDEF")
_SHORTEST = 20
_SAMPLE = 400


def looks_random(run: str) -> bool:
    """Whether a run of letters, digits and `+/_-` is, or holds, a generated token."""
    if run.startswith(_PUBLIC_PREFIXES):
        return False
    run = run[:_SAMPLE]
    is_path = run.startswith("/") or run.count("/") > 1 + len(run) // 16
    parts = re.split(r"[/_+=.-]", run)
    if any(len(part) >= _SHORTEST and _is_jumbled(part, "/" not in run) for part in parts):
        return not is_path or "+" in run
    joined = "".join(part for part in parts if not _HEX.issuperset(part))
    return not is_path and len(joined) >= 28 and _is_jumbled(joined, False)


def _is_jumbled(letters: str, one_case_counts: bool) -> bool:
    if _HEX.issuperset(letters):
        return False
    # Names break into words and numbers; random text changes class every second character.
    pieces = re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+", letters)
    if letters.islower() or letters.isupper():
        return one_case_counts and len(letters) >= 28 and len(pieces) * 4 > len(letters)
    in_words = sum(len(word) for word in re.findall(r"[A-Z]?[a-z]{3,}", letters))
    return len(pieces) * 3 > len(letters) and in_words < 0.6 * len(letters)
