import json
import re
from pathlib import Path

import pytest

from hookd.harnesses.reading import UnreadableTranscriptError, read_session
from tests.harnesses.reading_rows import kinds, read, said
from tests.transcripts import human, shell, write_session

HEADER = {"type": "session", "format": "hookd/1", "id": "n1", "cwd": "/app", "harness": "mine"}


def test_the_documented_example_reads_as_described(tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "transcripts.md").read_text()
    example = re.search(r"```jsonl\n(.*?)```", page, re.DOTALL)[1]
    session = read(tmp_path, *map(json.loads, example.splitlines()))
    assert (session.harness, session.cwd, session.skipped_lines) == ("myagent", "/home/me/app", 0)
    assert kinds(session) == {"rejection": 1, "interrupt": 1, "skill": 1, "commit": 1}
    assert [message.after for message in session.messages] == ["none", "rejection"]
    assert [call.kind for call in session.calls] == ["shell", "shell", "edit"]


@pytest.mark.parametrize(
    "at", [1772323200, 1772323200000, "2026-03-01T00:00:00", "2026-03-01T02:00:00+02:00"]
)
def test_a_time_is_epoch_or_iso(at, tmp_path):
    assert read(tmp_path, HEADER, human("Hi") | {"at": at}).messages[0].at == 1772323200


def test_the_same_words_in_two_sessions_have_different_ids_unless_the_row_has_one(tmp_path):
    rows = ["Hi", human("Copied") | {"id": "m1"}]
    one, two = (read_session(write_session(tmp_path, name, "/app", *rows, at=9)) for name in "ab")
    assert [a.id == b.id for a, b in zip(one.messages, two.messages, strict=True)] == [False, True]


def test_a_commit_counts_by_its_own_row_alone(tmp_path):
    path = write_session(tmp_path, "a", "/app", shell("git commit -q"), {"type": "commit"})
    assert kinds(read_session(path)) == {"commit": 1}


def test_a_malformed_row_is_tallied(tmp_path):
    rows = ["Hi", {"type": "dance"}, human(7), shell("ls", "fine"), "[hookd] Use pnpm"]
    session = read_session(write_session(tmp_path, "a", "/app", *rows))
    assert (said(session), session.skipped_lines) == (["Hi"], 3)


@pytest.mark.parametrize("change", [{"format": "hookd/2"}, {"id": ""}, {"mode": "batch"}])
def test_a_wrong_header_is_refused(change, tmp_path):
    with pytest.raises(UnreadableTranscriptError):
        read(tmp_path, HEADER | change, human("Hi") | {"at": 1})
