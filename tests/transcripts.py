"""Transcripts in the neutral format, for tests that care about what was said, not by whom."""

import json
import time


def human(text):
    return {"type": "human", "text": text}


def agent(text="Done."):
    return {"type": "agent", "text": text}


def shell(command, outcome="ok"):
    return {"type": "tool", "name": "shell", "command": command, "outcome": outcome}


def write_session(folder, session_id, cwd, *rows, at=None, **header):
    """Write one session, a second to a row. A row that is a string is a human message."""
    start = time.time() - 60 if at is None else at
    head = {"type": "session", "format": "hookd/1", "id": session_id, "cwd": str(cwd)}
    lines = [head | {"harness": "test"} | header]
    for offset, row in enumerate(rows):
        lines.append({"at": start + offset} | (human(row) if isinstance(row, str) else row))
    folder.mkdir(parents=True, exist_ok=True)
    path = folder / f"{session_id}.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines), encoding="utf-8")
    return path
