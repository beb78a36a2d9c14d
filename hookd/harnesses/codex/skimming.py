"""Recognise the lines of a Codex rollout that only repeat others, or account for tokens."""

import re

_IRRELEVANT = re.compile(
    rb'\{"timestamp":"[^"]*+",(?:"ordinal":\d++,)?+"type":"(?:'
    rb'(?!(?:event_msg|response_item|session_meta)")\w++","payload":'
    rb'|event_msg","payload":\{"type":"(?:token_count|agent_reasoning|task_complete|mcp_tool_\w++'
    rb'|thread_\w++|web_search_\w++)"'
    rb'|response_item","payload":\{"type":"(?:reasoning|message|agent_message)")'
)


def irrelevant_lines(block: bytes, start: int, end: int) -> tuple[int, int]:
    """How many such lines there are from `start` on, and where they end."""
    count = 0
    while _IRRELEVANT.match(block, start, end):
        stop = block.find(b"\n", start, end)
        is_whole = stop > 0 and block.endswith(b"}", start, stop)
        if not is_whole or block.find(b'{"timestamp":"', start + 1, stop) > 0:
            break
        count, start = count + 1, stop + 1
    return count, start
