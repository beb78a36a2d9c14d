"""Make text from elsewhere safe to show: it may neither steer a terminal nor hide from a reader."""

import unicodedata
from collections.abc import Iterator

from hookd.safety.patterns import compiled

_TERMINAL_SEQUENCE = (
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]|\x1b[\]PX^_][^\x07\x1b\n]*+(?:\x07|\x1b\\)|\x1b[()][0-B]"
)
_FLAG_OF_A_REGION = r"\U0001f3f4\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f"
_SUSPECT = (
    rf"(?P<flag>{_FLAG_OF_A_REGION})"
    r"|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u115f\u1160"
    r"\u17b4\u17b5\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\u3164\ud800-\udfff\ufe00-\ufe0f"
    r"\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff]|\r(?!\n)"
)


def printable(text: str) -> str:
    """Drop terminal sequences, and spell out control and invisible characters, as in `\\u202e`."""
    if text.isascii() and text.replace("\n", "").replace("\t", "").isprintable():
        return text
    text = compiled(_TERMINAL_SEQUENCE).sub("", text).replace("\r\n", "\n")
    parts = []
    shown = 0
    for at in hidden_positions(text):
        parts += [text[shown:at], text[at].encode("unicode_escape").decode("ascii")]
        shown = at + 1
    return "".join(parts) + text[shown:]


def hidden_positions(text: str) -> Iterator[int]:
    """Where the text has a character that a reader cannot see and its script does not need."""
    for match in compiled(_SUSPECT).finditer(text):
        at = match.start()
        if not match["flag"] and not _is_needed(match[0], text[at - 1 : at], text[at + 1 : at + 2]):
            yield at


def _is_needed(char: str, before: str, after: str) -> bool:
    if not before:
        return False
    kind = unicodedata.category(before)
    is_selector = "\ufe00" <= before <= "\ufe0f" or before >= "\U000e0000"
    if char in "\ufe0e\ufe0f":  # chooses between the emoji and the plain form
        return after == "\u20e3" or (not before.isascii() and kind[0] in "SPL") or kind == "Cn"
    if char in "\u200c\u200d":  # joins emoji, and shapes Arabic and Indic letters
        in_emoji = (kind in ("So", "Sk", "Cn") or before == "\ufe0f") and after >= "\u2190"
        return in_emoji or ("\u0600" <= before <= "\u0dff" and kind[0] in "LM")
    if "\ufe00" <= char <= "\ufe0d" or "\U000e0100" <= char <= "\U000e01ef":
        return not is_selector and kind == "Lo" and before >= "\u3400"  # a kanji's variant
    return False
