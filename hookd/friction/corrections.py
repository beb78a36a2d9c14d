"""Whether a person's message finds fault with the agent's work, or reports that it fails."""

import zlib
from collections.abc import Set
from dataclasses import dataclass
from functools import cache

import orjson

from hookd.friction.classes import FAILURES, OBJECTIONS, PLAIN_WORDS
from hookd.friction.features import features
from hookd.friction.lexicon import CUES
from hookd.friction.model import WEIGHTS, Model
from hookd.harnesses.session import Message

THRESHOLD = 0.40
"""Keeps precision a little above 0.65 in folds grouped by owner."""
_MOST_CUES_NAMED = 5

_SHIPPED = b"".join(path.read_bytes() for path in (*sorted(CUES.glob("*.txt")), WEIGHTS))
DETECTOR_VERSION = f"{zlib.crc32(_SHIPPED):08x}"


@dataclass(frozen=True, slots=True)
class Detection:
    is_correction: bool
    probability: float
    cues: tuple[str, ...]
    """What spoke for a correction, in plain words, the most telling first."""


def detect(message: Message, model: Model | None = None) -> Detection:
    """Judge a message, with the shipped model unless another is given."""
    if not could_correct(message):
        return Detection(False, 0.0, ())
    model = model or _shipped_model()
    found = features(message)
    probability = model.probability(found)
    cues = _named(found, model)
    return Detection(probability >= THRESHOLD and bool(cues), probability, cues)


def could_correct(message: Message) -> bool:
    """A slash command starts a task, and an opening message has no work to find fault with."""
    has_past = message.index or message.agent_said or message.agent_did or message.after != "none"
    return bool(has_past) and message.channel != "command"


def _named(found: Set[str], model: Model) -> tuple[str, ...]:
    def rank(name: str) -> tuple[bool, float]:
        return name in OBJECTIONS or name in FAILURES, model.weights.get(name, 0.0)

    names = sorted((name for name in PLAIN_WORDS if name in found), key=rank, reverse=True)
    telling = [name for name in names if rank(name) > (False, 0.0)]
    return tuple(PLAIN_WORDS[name] for name in telling[:_MOST_CUES_NAMED])


@cache
def _shipped_model() -> Model:
    return Model(**orjson.loads(WEIGHTS.read_bytes()))
