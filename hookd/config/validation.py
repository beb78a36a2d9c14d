"""Validation of documents from outside, with mistakes named by their key."""

from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

from hookd.core.errors import HookdError

Shape = TypeVar("Shape")

_UNKNOWN_KEY = ("unexpected_keyword_argument", "extra_forbidden")
_MISTAKES_SHOWN = 5


def validate(shape: type[Shape], data: object, source: str) -> Shape:
    try:
        return TypeAdapter(shape).validate_python(data)
    except ValidationError as error:
        # The offending values stay out of the message, since one may be a secret.
        mistakes = [
            f"{'.'.join(map(str, mistake['loc'])) or 'top level'}: "
            + ("unknown key" if mistake["type"] in _UNKNOWN_KEY else mistake["msg"])
            for mistake in error.errors()[:_MISTAKES_SHOWN]
        ]
        raise HookdError(f"{source}: {'; '.join(mistakes)}.") from None
