"""Content hashes, which bind a verdict to exactly what it was measured on."""

import hashlib
import json


def digest(*parts: object) -> str:
    """Parts are JSON values, with bytes allowed anywhere."""
    text = json.dumps(parts, sort_keys=True, default=lambda data: hashlib.sha256(data).hexdigest())
    return hashlib.sha256(text.encode()).hexdigest()[:32]
