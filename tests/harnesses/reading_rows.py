"""Rows laid out byte for byte as the harnesses write them, and ways to read them back."""

import itertools
import json
from collections import Counter
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from hookd.harnesses.reading import NotATranscriptError, read_parts, read_session

RECORDED = Path(__file__).parent.parent / "recorded"
EXPECTED = json.loads((RECORDED / "expected.json").read_text())
REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected."

_serial = itertools.count(1)


def now():
    return datetime.fromtimestamp(1_780_000_000 + next(_serial), UTC).isoformat()


def encode(*rows):
    return b"".join(
        row if isinstance(row, bytes) else json.dumps(row, separators=(",", ":")).encode() + b"\n"
        for row in rows
    )


def claude(kind, body, **fields):
    head = {"parentUuid": f"parent-{next(_serial)}", "isSidechain": False}
    tail = {"uuid": f"row-{next(_serial)}", "timestamp": now(), "cwd": "/app", "sessionId": "s1"}
    return head | body | {"type": kind} | tail | fields


def user(content, **fields):
    return claude("user", {"message": {"role": "user", "content": content}}, **fields)


def reply(*blocks, model="m", **fields):
    content = [part(block) if isinstance(block, str) else block for block in blocks]
    message = {"model": model, "id": "msg", "type": "message", "role": "assistant"}
    return claude("assistant", {"message": message | {"content": content}}, **fields)


def part(text):
    return {"type": "text", "text": text}


def use(call_id, name="Bash", **arguments):
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def result(call_id, output="", *beside, error=False, **fields):
    block = {"tool_use_id": call_id, "type": "tool_result", "content": output, "is_error": error}
    return user([block, *map(part, beside)], **fields)


def ran(command, output="", error=False):
    call_id = f"call-{next(_serial)}"
    return [reply(use(call_id, command=command)), result(call_id, output, error=error)]


def queue(operation, content=None):
    row = {"type": "queue-operation", "operation": operation, "timestamp": now()}
    return row | ({"content": content} if content else {})


def queued(prompt, mode="prompt"):
    attachment = {"type": "queued_command", "prompt": prompt, "commandMode": mode}
    return claude("attachment", {"attachment": attachment})


def write(folder, *rows, name="transcript.jsonl"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encode(*rows))
    return str(path)


def read(folder, *rows, name="transcript.jsonl"):
    """Read the rows whole, and insist that skimming them, or resuming after each, is the same."""
    path = write(folder, *rows, name=name)
    whole = read_session(path)
    assert joined(read_parts(path, calls=False), calls=False) == joined([whole], calls=False)
    assert joined(read_parts(path, calls=False)).calls == stopped_and_next(whole.calls)
    ends = list(itertools.accumulate(len(encode(row)) for row in rows))
    assert joined(grown(Path(path), encode(*rows), ends)) == joined([whole])
    return whole


def stopped_and_next(calls):
    shell = [call for call in calls if call.kind == "shell"]
    stops = [at for at, call in enumerate(shell) if call.outcome in ("rejected", "interrupted")]
    return [call for at, call in enumerate(shell) if any(0 <= at - stop <= 3 for stop in stops)]


def grown(path, content, cuts, calls=True):
    """The parts that come of reading a file each time it has grown to the next cut."""
    parts = []
    for cut in [*cuts, len(content)]:
        path.write_bytes(content[:cut])
        try:
            for each in read_parts(str(path), parts[-1].cursor if parts else "", calls=calls):
                parts = [each] if each.from_start else [*parts, each]
        except NotATranscriptError:
            assert not parts
    return parts


def joined(parts, calls=True):
    parts = list(parts)
    return replace(
        parts[-1],
        messages=[message for each in parts for message in each.messages],
        acts=[act for each in parts for act in each.acts],
        calls=[call for each in parts for call in each.calls if calls],
        cursor="",
        from_start=parts[0].from_start,
    )


def said(session):
    return [message.text for message in session.messages]


def kinds(session):
    return Counter(act.kind for act in session.acts)
