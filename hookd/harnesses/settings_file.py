"""Edits a person's JSON settings in place, so that every byte that is not ours stays as it is."""

import json
import re
from pathlib import Path
from typing import Any, NamedTuple

from hookd.core.errors import HookdError

Keys = tuple[str | int, ...]

_BOM = "\ufeff"
_WHOLE_FILE, _DROPPED_BOM = "file", "bom"
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*+"?|//[^\r\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)
_TYPE_NAMES: dict[type, str] = {dict: "an object", list: "an array", bool: "true or false"}
_DECODER = json.JSONDecoder()


class _Entry(NamedTuple):
    key: str | int
    start: int
    value_start: int
    end: int


def _blank_comment(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else re.sub(r"[^\r\n]", " ", match[0])


class SettingsFile:
    """Removing what was added gives back the original bytes.

    That needs a memory, `as_found`, which the caller keeps between runs: chiefly the containers
    that were there but empty, with the white space in them. Any other goes with its last entry.
    """

    def __init__(self, path: Path, as_found: dict[str, str], *, comments: bool) -> None:
        self.path = path
        self._as_found = as_found
        self._comments = comments
        try:
            self._original = path.read_bytes().decode() if path.exists() else None
        except UnicodeDecodeError:
            raise self._refusal("it is not UTF-8 text") from None
        except OSError as error:
            raise self._refusal(f"it cannot be read ({error.strerror})") from None
        text = self._original or ""
        self.has_bom = text.startswith(_BOM)
        text = text.removeprefix(_BOM)
        self._newline = "\r\n" if "\r\n" in text else "\n"
        indented = re.search(r'^([ \t]+)"', text, re.MULTILINE)
        self._step = indented[1] if indented else "  "
        self._was_blank = not text.strip()
        self._is_changed = False
        self._load("{}" + self._newline if self._was_blank else text)

    def _refusal(self, reason: str) -> HookdError:
        return HookdError(
            f"{self.path} was left untouched: {reason}.", "Mend the file, then run this again."
        )

    def _load(self, text: str) -> None:
        self._text = text
        # Comments become spaces, so that an offset means the same in both texts.
        self._bare = _STRING_OR_COMMENT.sub(_blank_comment, text) if self._comments else text
        try:
            self._value = json.loads(self._bare)
        except json.JSONDecodeError as error:
            place = f"line {error.lineno}, column {error.colno}"
            raise self._refusal(f"it is not valid JSON at {place} ({error.msg})") from None
        except (ValueError, RecursionError):
            raise self._refusal("it is not valid JSON") from None
        if not isinstance(self._value, dict):
            raise self._refusal("it is not a JSON object")

    def get(self, keys: Keys, default: Any) -> Any:
        """The value there, which must be of the default's type."""
        value: Any = self._value
        for depth, key in enumerate(keys, 1):
            if isinstance(key, str) and key not in value:
                return default
            value = value[key]
            if depth == len(keys):
                expected = type(default)
            else:
                expected = dict if isinstance(keys[depth], str) else list
            if not isinstance(value, expected):
                name = _TYPE_NAMES[expected]
                raise self._refusal(f"{'.'.join(map(str, keys[:depth]))} should be {name}")
        return value

    def content(self) -> bytes | None:
        """What the file should hold now. None if there should be no file."""
        text: str | None = _BOM * self.has_bom + self._text
        if not self._is_changed:
            text = self._original
        elif self._text.strip() == "{}" and "[]" not in self._as_found:
            # Deleting a link's target would leave the link dangling.
            text = self._as_found.get(_WHOLE_FILE, text if self.path.is_symlink() else None)
        return None if text is None else text.encode()

    def drop_bom(self) -> None:
        if self.has_bom:
            self._as_found[_DROPPED_BOM] = _BOM
            self.has_bom, self._is_changed = False, True

    def restore_bom(self) -> None:
        if self._is_changed and self._as_found.pop(_DROPPED_BOM, ""):
            self.has_bom = True

    def append(self, keys: Keys, value: object) -> None:
        """Add to the end of an array, which is made if need be."""
        self.get(keys, [])
        container: Any = self._value
        for depth, key in enumerate(keys):
            if isinstance(key, str) and key not in container:
                value = [value]
                for inner in reversed(keys[depth + 1 :]):
                    value = {inner: value}
                self._insert(keys[:depth], f"{json.dumps(key)}: ", value)
                return
            container = container[key]
        self._insert(keys, "", value)

    def replace(self, keys: Keys, value: object) -> None:
        start, end = self._span(keys)
        spread = "\n" in self._text[start:end]
        self._splice((start, end, self._render(value, self._indent_at(start), spread)))

    def remove(self, keys: Keys) -> None:
        entries = self._entries(self._span(keys[:-1])[0])
        entry = self._find(entries, keys[-1])
        start = len(self._text[: entry.start].rstrip())
        gap = self._text[len(self._bare[: entry.start].rstrip()) : entry.start]
        after_comment = "".join(_STRING_OR_COMMENT.findall(gap)[-1:]).startswith("//")
        if after_comment and not self._text[entry.end :].lstrip(" \t,").startswith(("\r", "\n")):
            start = entry.start  # The line break that ends the comment must stay.
        cuts = [(start, entry.end, "")]
        if len(entries) > 1:
            before_comma = entries[-2] if entry is entries[-1] else entry
            comma = self._bare.index(",", before_comma.end)
            cuts.append((comma, comma + 1, ""))
        self._splice(*cuts)
        if len(entries) == 1:
            self._tidy_emptied(keys[:-1])

    def _tidy_emptied(self, keys: Keys) -> None:
        start, end = self._span(keys)
        if self._text[start + 1 : end - 1].strip():
            return
        if keys and json.dumps(keys) not in self._as_found:
            self.remove(keys)
        else:
            self._splice((start + 1, end - 1, self._as_found.get(json.dumps(keys), "")))

    def _insert(self, keys: Keys, label: str, value: object) -> None:
        start, end = self._span(keys)
        entries, inside = self._entries(start), self._text[start + 1 : end - 1]
        outer = self._indent_at(start)
        spread = "\n" in inside or not entries
        indent = outer + self._step
        if entries and "\n" in self._text[start : entries[-1].start]:
            indent = self._indent_at(entries[-1].start)
        item = label + self._render(value, indent, spread)
        item = (self._newline + indent if spread else " ") + item
        if not inside.strip():
            if keys or not self._was_blank:
                self._as_found[json.dumps(keys)] = inside
            elif self._original is not None:
                self._as_found[_WHOLE_FILE] = self._original
            self._splice((start + 1, end - 1, item + self._newline + outer))
            return
        tail = start + 1 + len(inside.rstrip())
        last = entries[-1].end if entries else tail
        self._splice((last, tail, ("," if entries else "") + self._text[last:tail] + item))

    def _render(self, value: object, indent: str, spread: bool) -> str:
        text = json.dumps(value, ensure_ascii=False, indent=self._step if spread else None)
        return text.replace("\n", self._newline + indent)

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self._text
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        self._load(text)
        self._is_changed = True

    def _indent_at(self, offset: int) -> str:
        line = self._text[self._text.rfind("\n", 0, offset) + 1 : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _span(self, keys: Keys) -> tuple[int, int]:
        start, end = self._bare.index("{"), self._bare.rindex("}") + 1
        for key in keys:
            _, _, start, end = self._find(self._entries(start), key)
        return start, end

    @staticmethod
    def _find(entries: list[_Entry], key: str | int) -> _Entry:
        """Of two members with one name, the harnesses read the last."""
        return next(entry for entry in reversed(entries) if entry.key == key)

    def _entries(self, opening: int) -> list[_Entry]:
        entries: list[_Entry] = []
        start = self._next_token(opening + 1)
        while self._bare[start] not in "]}":
            key, value_start = len(entries), start
            if self._bare[opening] == "{":
                key, after_key = _DECODER.raw_decode(self._bare, start)
                value_start = self._next_token(after_key)
            _, end = _DECODER.raw_decode(self._bare, value_start)
            entries.append(_Entry(key, start, value_start, end))
            start = self._next_token(end)
        return entries

    def _next_token(self, offset: int) -> int:
        while self._bare[offset] in " \t\r\n,:":
            offset += 1
        return offset
