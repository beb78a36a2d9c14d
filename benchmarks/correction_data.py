"""Labelled messages for training and measuring the correction detector.

A file of written examples has a `[language]` line, then one example a line: `+` for a correction
or `-` for anything else, a letter for what came before (see SITUATIONS), a space, and the text,
with `\\n` for a line break.
"""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hookd.harnesses.reading import read_session
from hookd.harnesses.session import Message

EXAMPLES = Path(__file__).with_name("correction_examples")
SEALED = EXAMPLES / "sealed.txt"
# Nobody who writes cues or examples may read these owners' messages.
UNREAD_OWNERS = frozenset(("blittle", "FSM1", "pc035860", "roo-oliv"))
WRITTEN = "(written)"

SITUATIONS = {
    "s": {"index": 0},
    "d": {"agent_said": "I updated the code as you asked.", "agent_did": ("read", "edit", "shell")},
    "f": {"agent_said": "Fixed. It should work now.", "agent_did": ("read", "edit", "shell")},
    "q": {"agent_said": "Shall I go on with that?", "agent_did": ("read",)},
    "i": {"agent_said": "I will start there.", "agent_did": ("shell",), "after": "interrupt"},
    "r": {"agent_said": "I will start there.", "agent_did": ("edit",), "after": "rejection"},
}

_CHANNELS = {"prompt": "prompt", "queued": "queued", "rejection_feedback": "feedback"}
_TOOLS = {
    "shell": "Bash exec_command run_shell_command exec",
    "edit": "Edit Write write_file replace apply_patch",
    "read": "Read Grep Glob read_file list_directory glob",
    "plan": "ExitPlanMode",
    "question": "AskUserQuestion request_user_input",
}
_KINDS = {name: kind for kind, names in _TOOLS.items() for name in names.split()}


@dataclass(frozen=True)
class Example:
    message: Message
    is_correction: bool
    owner: str
    language: str = ""
    transcript: Path | None = None


def corpus_examples(corpus: Path) -> list[Example]:
    """Each labelled turn, as hookd's own reader gives it wherever its transcript is included."""
    with open(corpus / "turns.jsonl", encoding="utf-8") as lines:
        turns = [json.loads(line) for line in lines]
    files = {turn["file"] for turn in turns if turn["file"]}
    unclaimed = {file: read_session(str(corpus / file)).messages for file in files}
    examples = []
    for turn in turns:
        message = _claim(turn, unclaimed.get(turn["file"], []))
        examples.append(
            Example(
                message or _message_from(turn),
                is_correction=turn["label"] != "none",
                owner=turn["repo"].partition("/")[0],
                transcript=corpus / turn["file"] if message else None,
            )
        )
    return examples


def _claim(turn: dict[str, Any], messages: list[Message]) -> Message | None:
    # A turn from a one-document file has no line, so its first words find it.
    opening = turn["text"].split()[:8]
    for at, message in enumerate(messages):
        if message.line == turn["line"] if turn["line"] else message.text.split()[:8] == opening:
            return messages.pop(at)
    return None


def _message_from(turn: dict[str, Any]) -> Message:
    return Message(
        id="",
        line=0,
        at=0.0,
        text=turn["text"],
        channel=_CHANNELS[turn["kind"]],
        index=turn["index"],
        after=turn["after"],
        agent_said=turn["prev_assistant"][-400:],
        agent_did=tuple(_KINDS.get(tool["name"], "other") for tool in turn["prev_tools"]),
    )


def written_examples(path: Path) -> list[Example]:
    examples = []
    language = ""
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            language = line.strip("[]")
        elif line.startswith(("+", "-")):
            situation = {"index": 3} | SITUATIONS[line[1]]
            message = Message("", 0, 0.0, line[3:].replace("\\n", "\n"), **situation)
            examples.append(Example(message, line[0] == "+", WRITTEN, language))
    return examples


def training_examples() -> list[Example]:
    paths = sorted(set(EXAMPLES.glob("*.txt")) - {SEALED})
    return [example for path in paths for example in written_examples(path)]
