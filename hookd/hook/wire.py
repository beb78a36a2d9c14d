"""JSON in and out, through the standard library's C core.

The `json` package imports `re`, which costs almost as much as starting Python.
"""

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Options:
    strict = False
    parse_int = int
    parse_float = parse_constant = float

    def __getattr__(self, _hook: str) -> None:
        return None


_options: "Any" = _Options()
_scan: "Any" = _json.make_scanner(_options)


def decode(data: bytes) -> "dict[str, Any] | None":
    """The JSON object that the data starts with, if it does."""
    try:
        value, _ = _scan(data.decode("utf-8", "replace").lstrip("\ufeff \t\r\n"), 0)
    except (StopIteration, ValueError, RecursionError, SystemError):
        # SystemError stands for JSONDecodeError while `json` is not imported.
        return None
    return value if isinstance(value, dict) else None


def read(path: str) -> "dict[str, Any] | None":
    try:
        with open(path, "rb") as file:
            return decode(file.read())
    except FileNotFoundError:
        return None


def encode(value: object) -> str:
    """Encode strings, finite numbers, and lists and dicts of them."""
    if isinstance(value, str):
        return _json.encode_basestring_ascii(value)
    if isinstance(value, dict):
        return "{" + ",".join([f"{encode(key)}:{encode(value[key])}" for key in value]) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(encode, value)) + "]"
    return repr(value)
