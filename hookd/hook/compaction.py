"""Gemini CLI fires no event after it compresses a conversation, so the next prompt's hook looks."""

import os

from hookd.hook.marks import Marks

_DROPPED_MESSAGES = b'"removeIds":['
# It would be in the last turn. Reading further would make the hook slow in a long session.
_TAIL_BYTES = 1_000_000


def is_newly_compressed(transcript: str, marks: Marks) -> bool:
    """True once for each compression."""
    if not os.path.isfile(transcript):
        return False
    with open(transcript, "rb", buffering=0) as file:
        start = file.seek(max(os.path.getsize(transcript) - _TAIL_BYTES, 0))
        offset = file.read(_TAIL_BYTES).rfind(_DROPPED_MESSAGES)
    return offset >= 0 and bool(marks.claim([f"compressed@{start + offset}"]))
