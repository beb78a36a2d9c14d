"""Whether a person's message finds fault with the agent's work, or reports that it fails."""

from dataclasses import dataclass

from hookd.harnesses.session import Message

DETECTOR_VERSION = "1"

_CUES = {
    "wrong": ("wrong", "you missed", "i told you", "why did you", "не так", "不对", "違う"),
    "failure": ("still fail", "doesn't work", "not working", "не работает"),
    "undo": ("revert", "верни", "やり直"),
}


@dataclass(frozen=True, slots=True)
class Detection:
    is_correction: bool
    probability: float
    cues: tuple[str, ...]


def detect(message: Message) -> Detection:
    text = message.text[:2000].casefold()
    cues = tuple(name for name, phrases in _CUES.items() if any(p in text for p in phrases))
    found = bool(cues) and message.index > 0
    return Detection(found, float(found), cues)
