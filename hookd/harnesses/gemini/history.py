"""Gemini CLI's history of typed prompts. A headless run writes a transcript, but nothing here."""

import os
import re
from functools import lru_cache

from hookd.core.files import stamp_of

_MAX_BYTES = 32_000_000
# A prompt cannot forge this, since its own quotation marks are escaped.
_SESSION_ID = rb'"sessionId"\s*:\s*"([^"\\]+)"'


def was_typed_in(transcript: str, session_id: str) -> bool:
    project, chats, _ = os.path.abspath(transcript).rpartition("/chats/")
    path = os.path.join(project, "logs.json")
    if not chats or not os.path.isfile(path):
        return False
    try:
        return session_id.encode() in _sessions_in(path, stamp_of(path))
    except OSError:
        return False


@lru_cache(maxsize=8)
def _sessions_in(path: str, _stamp: str) -> frozenset[bytes]:
    """All of a project's sessions share the file, so a scan reads it once."""
    with open(path, "rb") as file:
        file.seek(max(os.path.getsize(path) - _MAX_BYTES, 0))
        return frozenset(re.findall(_SESSION_ID, file.read(_MAX_BYTES)))
