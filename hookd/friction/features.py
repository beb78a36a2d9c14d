"""The facts about a message that the model weighs. Each is a name, and is present or absent."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from hookd.friction import classes, pasted
from hookd.friction.lexicon import Reading, read
from hookd.friction.words import EDGES, NAME
from hookd.harnesses.session import Message

_FAMILIES = {
    "objection": frozenset(classes.OBJECTIONS),
    "failure": frozenset(classes.FAILURES),
    "complaint": frozenset(classes.OBJECTIONS | classes.FAILURES),
    "unmistakable": frozenset(classes.UNMISTAKABLE),
    "hint": frozenset(classes.HINTS),
    "calm": frozenset(classes.CALM),
}
# People lead with their complaint, so a cue counts for more within so many words of the start.
_OPENING = 8
_EARLY = 30
_AFTER_BUT = 12
_LENGTHS = (1, 3, 6, 12, 25, 50, 100, 200)
_WORDS_IN_A_CHARACTER = {"zh": 0.6, "ja": 0.4}

_SHAPES = {
    "shouts": re.compile(r"[?!？！]{2}|\b(?:NOT?|NEVER|DON.?T|STOP|WHY|STILL)\b"),
    "trails off": re.compile(r"\.\.|…|。。"),
    "headings": re.compile(r"^#+ ", re.MULTILINE),
    "list": re.compile(r"^(?:\d[.)]|[-*]) ", re.MULTILINE),
    "quotes": re.compile('["“「«]'),
}
_AGENT_WORDS = {
    "agent claimed a fix": "fixed|the fix|resolved|should now|should work|try it|try again|refresh"
    "|reload|restart|rebuil|修正しました|修复|修復|исправ|behoben|corrig",
    "agent delivered": "done|added|updated|implemented|created|changed|removed|pass"
    "|しました|完了|已|完成|готово|добав|erledigt|fertig|pronto|listo|termin",
    "agent shipped": "committed|pushed|merged|pull/|コミットしま|プッシュしま|已提交|已推送|запуш",
}
_AGENT_PHRASES = {name: phrases.split("|") for name, phrases in _AGENT_WORDS.items()}


def features(message: Message) -> set[str]:
    parts = pasted.split(message.text)
    reading = read(parts.typed)
    circumstances = set(_circumstances(message))
    if "agent asked" not in circumstances and len(set(reading.words) - EDGES) == 1:
        # A lone "no" that answers no question objects.
        cues = [c._replace(name="refusal") if c.name == "bare no" else c for c in reading.cues]
        reading = reading._replace(cues=cues)
    return {
        *_cues(reading),
        *_shape(parts, reading),
        *circumstances,
        *_echoes(message, reading),
    }


def _cues(reading: Reading) -> Iterator[str]:
    scale = _WORDS_IN_A_CHARACTER.get(reading.language, 1.0)
    places = _first_places(reading)
    for zone, reach in (("", len(reading.words)), ("early ", _EARLY), ("opening ", _OPENING)):
        present = {name for name, place in places.items() if place * scale <= reach}
        for name in present:
            yield zone + name
        for family, members in _FAMILIES.items():
            for count in range(min(len(present & members), 4)):
                yield f"{zone}{family} x{count + 1}"
    # In "works, but the list is empty", the point comes after the "but".
    turns = [end for name, _, end in reading.cues if name == "but"]
    turned = {
        name
        for name, start, _ in reading.cues
        if name in places and any(0 <= (start - turn) * scale <= _AFTER_BUT for turn in turns[:3])
    }
    yield from (f"but {family}" for family, members in _FAMILIES.items() if turned & members)


def _first_places(reading: Reading) -> dict[str, int]:
    """Where each class first occurs without being muted."""
    words = reading.words
    edges = [at for at, word in enumerate(words) if word in EDGES]
    muted: dict[int, frozenset[str]] = {}
    for name, start, end in reading.cues:
        if name in classes.MUTES:
            clause_end = edges[min(bisect_right(edges, end - 1), len(edges) - 1)]
            for at in range(start, clause_end):
                muted[at] = classes.MUTES[name].union(muted.get(at, ()))
    places: dict[str, int] = {}
    for name, start, end in reading.cues:
        start += words[start] in EDGES and end > start + 1
        if name not in muted.get(start, ()):
            places[name] = min(start, places.get(name, start))
    return places


def _shape(parts: pasted.Parts, reading: Reading) -> Iterator[str]:
    words = reading.words
    length = (len(words) - 2) * _WORDS_IN_A_CHARACTER.get(reading.language, 1.0)
    yield from (f"{least} words" for least in _LENGTHS if length > least - 1)
    yield from (name for name, pattern in _SHAPES.items() if pattern.search(parts.typed))
    facts = {
        "question": "?" in words,
        "ends in a question": words[-2] == "?",
        "names code": NAME in words,
        "pasted": bool(parts.pasted),
        "mostly pasted": len(parts.pasted) > len(parts.typed),
        "pasted failure": pasted.shows_failure(parts.pasted),
        "typed failure": pasted.shows_failure(parts.typed),
    }
    yield from (name for name, holds in facts.items() if holds)


def _circumstances(message: Message) -> Iterator[str]:
    yield f"after {message.after}"
    yield f"sent as {message.channel}"
    yield from (f"message {least}" for least in (1, 2, 4, 10) if message.index >= least)
    yield from (f"agent did {kind}" for kind in message.agent_did)
    yield f"agent last did {message.agent_did[-1] if message.agent_did else 'nothing'}"
    said = message.agent_said.lower()
    for name, phrases in _AGENT_PHRASES.items():
        if any(map(said.__contains__, phrases)):
            yield name
    if "?" in said[-150:] or "？" in said[-150:]:
        yield "agent asked"


def _echoes(message: Message, reading: Reading) -> Iterator[str]:
    """Whether the message takes up the words of the agent, or of the person's last message."""
    words = reading.words[:80]
    if reading.language in _WORDS_IN_A_CHARACTER:
        terms = {"".join(words[at : at + 4]) for at in range(1, len(words) - 4, 2)}
    else:
        terms = {word for word in words if len(word) > 4}
    said, previous = message.agent_said.lower(), message.previous_text.lower()
    if sum(map(said.__contains__, terms)) >= 2:
        yield "takes up the agent's words"
    shared = sum(map(previous.__contains__, terms))
    if shared >= 2:
        yield "repeats" if 2 * shared > len(terms) else "stays on the subject"
