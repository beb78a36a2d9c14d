"""Take off what harnesses, editors and hooks wrap around a person's words."""

import re

OWN_PREFIX = "[hookd]"
MAX_MESSAGE_CHARACTERS = 2_000_000

_MAX_UNCLOSED_TAGS = 20  # each costs a search to the end of the text

# Context that shares a message with what the person typed.
_CONTEXT = re.compile(
    r"<(system[-_]reminder|system[-_]instruction|ide_[a-z_]{1,30}|hook_context|session_context"
    r"|environment_context|user_instructions|(?:user-prompt-submit|session-start)-hook"
    r"|in-app-browser-context)(?: [^<>\n]{0,200})?>"
)
# Openings of messages that a program wrote from end to end.
_MACHINE = re.compile(
    r"<(?:(?:task|agent|subagent)[-_]notification|(?:teammate|agent|cross-session)-message"
    r"|scheduled-task|(?:local-command|bash)-[a-z]+|turn_aborted|hook_prompt|user_shell_command"
    r"|user_action|skill|heartbeat|codex_[a-z_]+|goal_context|state_snapshot|channel|tick)[ >]"
)


def own_words(parts: list[str]) -> str:
    """What is left of a message's parts once nothing in them is a program's."""
    kept = []
    for part in parts:
        words = (_without_context(part) if "<" in part else part)[:MAX_MESSAGE_CHARACTERS].strip()
        words = words.partition(f"\n{OWN_PREFIX}")[0].rstrip()
        if words and not words.startswith(OWN_PREFIX) and not _MACHINE.match(words):
            kept.append(words)
    return "\n".join(kept)[:MAX_MESSAGE_CHARACTERS].replace("\r\n", "\n")


def _without_context(part: str) -> str:
    if _MACHINE.match(part):
        return ""
    kept = []
    position = searched = 0
    unclosed = set()
    while opening := _CONTEXT.search(part, searched):
        closer = f"</{opening[1]}>"
        end = -1 if closer in unclosed else part.find(closer, opening.end())
        if end >= 0:
            kept.append(part[position : opening.start()])
            position = searched = end + len(closer)
        elif opening.start() == position or part[opening.start() - 1] == "\n":
            return "".join(kept) + part[position : opening.start()]
        else:
            # A person is talking about the tag.
            unclosed.add(closer)
            if len(unclosed) > _MAX_UNCLOSED_TAGS:
                break
            searched = opening.end()
    return "".join(kept) + part[position:]
