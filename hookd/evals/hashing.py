"""Content hashes, which bind a verdict to exactly what it was measured on."""

import hashlib
import json
import os
from functools import lru_cache

from hookd.harnesses.command import scripts_in


def digest(*parts: object) -> str:
    """Parts are JSON values, with bytes allowed anywhere."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]


def script_hashes(command: str) -> list[str]:
    """Editing a script that a command names makes it another command."""
    return [_file_hash(path, os.stat(path).st_ctime_ns) for path in scripts_in(command)]


@lru_cache
def _file_hash(path: str, _changed_at: int) -> str:
    """Cached, since a thousand cases may name one large program."""
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
