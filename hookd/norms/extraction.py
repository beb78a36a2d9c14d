"""Finds the rules and instructions in a person's message."""

import re

from hookd.harnesses.session import Message
from hookd.norms.matching import signature
from hookd.norms.model import Finding

EXTRACTOR_VERSION = 1
_RULE = re.compile(r"(?i)(?:no, )?(?:from now on,? |remember: |(?=always |never ))(.{5,200})")


def trigger_for(action: str) -> str:
    return "when committing" if "commit" in action.lower() else "in any task"


def find(message: Message, is_correction: bool) -> list[Finding]:
    found = []
    for sentence in re.split(r"\n|(?<=[.!?]) ", message.text[:4000]):
        if match := _RULE.fullmatch(sentence.strip()):
            action = match[1][0].upper() + match[1][1:].rstrip(".")
            place = (message.id, message.line, message.at)
            wording = (trigger_for(action), action, sentence, signature(action))
            found.append(Finding("stated", *place, *wording, sure=True, promise=0.9))
    return found
