"""Patterns are compiled at their first use, since most texts never need most of them."""

import re
from functools import cache


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern)
