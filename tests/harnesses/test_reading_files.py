import json
import os
import random
import tracemalloc
from dataclasses import asdict

import orjson
import pytest

from hookd.harnesses.reading import (
    NotATranscriptError,
    UnreadableTranscriptError,
    read_parts,
    read_session,
)
from hookd.harnesses.rows import MAX_ROW_BYTES
from hookd.harnesses.wrappers import MAX_MESSAGE_CHARACTERS
from tests.harnesses.reading_rows import (
    EXPECTED,
    RECORDED,
    encode,
    joined,
    queue,
    ran,
    read,
    reply,
    said,
    use,
    user,
    write,
)

UUID_NAME = "5af71393-dd1d-4465-81d3-a52f7ae619ae.jsonl"


@pytest.mark.parametrize(
    ("line", "skipped"),
    [
        (b"null\n", 1),
        (b"[1]\n", 1),
        (b"\n", 0),
        (b"\0" * 50 + b"\n", 1),
        (b"\xff\xfe broken\n", 1),
        (b'{"type":"user","message":7}\n', 1),
        (b'{"a":' + b"[" * 100_000 + b"]" * 100_000 + b"}\n", 1),
        (b'{"timestamp"' * 100_000 + b"\n", 1),
        (b'{"a":' + b"1" * 100_000 + b"}\n", 1),
        (encode(reply("lost"))[:-40] + b"\0" * 30 + b"}\n", 1),
    ],
    ids=range(10),
)
def test_a_bad_line_is_tallied_and_the_rest_still_counts(line, skipped, tmp_path):
    session = read(tmp_path, user("One"), line, user("Two"))
    assert [(each.text, each.line) for each in session.messages] == [("One", 1), ("Two", 3)]
    assert session.skipped_lines == skipped


def test_half_a_character_and_nul_padding_lose_no_message(tmp_path):
    invalid = encode(user("bytes X")).replace(b"X", b"\xe9\x81")
    session = read(tmp_path, user("cut \ud83d 😀"), invalid, b"\0\0" + encode(user("padded")))
    assert said(session) == ["cut \ufffd 😀", "bytes \ufffd", "padded"]


def test_a_line_is_read_up_to_the_limit_and_skipped_past_it(tmp_path):
    longest = "x" * (MAX_ROW_BYTES - 1000)
    path = write(tmp_path, user(longest), user("y" * MAX_ROW_BYTES), user("End"))
    session = read_session(path)
    assert (said(session) == [longest[:MAX_MESSAGE_CHARACTERS], "End"], session.skipped_lines) == (
        True,
        1,
    )
    assert session.messages[1].line == 3


def test_memory_does_not_grow_with_the_file(tmp_path):
    rows = (row for _ in range(3000) for row in [user("x" * 5000), *ran("y" * 5000)])
    path = write(tmp_path, *rows)
    tracemalloc.start()
    counts = [(len(part.messages), len(part.cursor)) for part in read_parts(path)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sum(messages for messages, _ in counts) == 3000
    assert max(cursor for _, cursor in counts) < 6000
    assert peak < 8_000_000 < os.path.getsize(path) / 3


def test_reading_goes_on_from_any_part(tmp_path):
    first = user("First")
    path = write(tmp_path, first, *(user("x" * 5000) for _ in range(900)), first)
    parts = list(read_parts(path))
    assert [part.from_start for part in parts] == [True, False, False]
    assert list(read_parts(path, parts[0].cursor)) == parts[1:]
    assert said(read_session(path)).count("First") == 1


def test_a_grown_file_costs_only_its_new_bytes(tmp_path, monkeypatch):
    rows = [user("Start"), *(row for _ in range(200) for row in ran("cat", "x" * 20_000))]
    cursor = read_session(write(tmp_path, *rows)).cursor
    path = write(tmp_path, *rows, user("More"))
    pread, sizes = os.pread, []
    monkeypatch.setattr(os, "pread", lambda *given: sizes.append(len(got := pread(*given))) or got)
    (part,) = read_parts(path, cursor)
    assert (said(part), part.from_start) == (["More"], False)
    assert sum(sizes) < 50_000


def test_skimming_decodes_few_lines(tmp_path, monkeypatch):
    rows = [user("Start"), *(row for _ in range(200) for row in ran("ls")), user("End")]
    path = write(tmp_path, *rows)
    loads, decoded = orjson.loads, []
    monkeypatch.setattr(orjson, "loads", lambda line: decoded.append(line) or loads(line))
    assert said(joined(read_parts(path, calls=False))) == ["Start", "End"]
    assert len(decoded) < 6


def test_a_half_written_last_line_waits(tmp_path):
    content = encode(user("One"), user("Two"))
    (before,) = read_parts(write(tmp_path, content[:-30]))
    (after,) = read_parts(write(tmp_path, content[:-1]), before.cursor)
    (idle,) = read_parts(write(tmp_path, content), after.cursor)
    assert [said(part) for part in (before, after, idle)] == [["One"], ["Two"], []]
    assert (idle.skipped_lines, idle.from_start) == (0, False)


@pytest.mark.parametrize("texts", [["One"], ["Uno", "Two"], ["Uno", "Dos", "Tres"]])
def test_a_truncated_or_rewritten_file_is_read_from_its_start(texts, tmp_path):
    cursor = read_session(write(tmp_path, user("One"), user("Two"))).cursor
    (part,) = read_parts(write(tmp_path, *map(user, texts)), cursor)
    assert (part.from_start, said(part)) == (True, texts)


@pytest.mark.parametrize(
    "spoil", [lambda c: c[:-5], lambda c: "0" + c, lambda c: c.replace("/app", "/x"), lambda c: "{"]
)
def test_a_damaged_or_outdated_cursor_starts_over(spoil, tmp_path):
    path = write(tmp_path, user("One"))
    (part,) = read_parts(path, spoil(read_session(path).cursor))
    assert (part.from_start, said(part)) == (True, ["One"])


def test_the_cursor_holds_no_words(tmp_path):
    rows = [user("hush"), reply("hush"), reply(use("a", command="hush")), queue("enqueue", "hush")]
    assert "hush" not in read(tmp_path, *rows).cursor
    header = {"type": "session", "format": "hookd/1", "id": "a", "remote": "https://hush@host/a"}
    assert "hush" not in read(tmp_path, header).cursor


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (UUID_NAME, b""),
        (UUID_NAME, b'{"parentUuid":null,"isSi'),
        (UUID_NAME, b'{"type":"summary","summary":"Earlier work"}\n'),
        ("logs.json", json.dumps([{"sessionId": "a", "type": "user"}], indent=2).encode()),
        ("logs.json", b"[]"),
        ("package.json", b'{\n  "name": "app",\n  "type": "module"\n}\n'),
        ("package.json", b'{"name":"app","messages":[]}'),
        ("history.jsonl", b'{"display":"Hi","sessionId":"a","timestamp":1}\n'),
        ("notes.txt", b"Hello\n"),
    ],
)
def test_a_neighbouring_or_unstarted_file_is_not_a_transcript(name, content, tmp_path):
    with pytest.raises(NotATranscriptError, match=name):
        read_session(write(tmp_path, content, name=name))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", b"\0\1\2\n" * 10),
        ("a.jsonl", b"garbage"),
        ("a.jsonl", b"{" + b" " * MAX_ROW_BYTES),
        ("a.jsonl", b'{"type":"summary"}\n{"parentUuid":nu\n'),
        ("a.jsonl", b'{"parentUuid":null,"type":"turn","message":{"role":"user"}}\n'),
        ("a.jsonl", b'{"type":"response_item","payload":{"role":"assistant"}}\n'),
        ("a.jsonl", b'{"sessionId":"a","projectHash":"b"}\n{"type":"person","content":"Hi"}\n'),
        (UUID_NAME, b'{"entirely":"new"}\n'),
    ],
    ids=range(8),
)
def test_a_transcript_with_no_readable_row_is_never_a_calm_session(name, content, tmp_path):
    with pytest.raises(UnreadableTranscriptError, match=name):
        read_session(write(tmp_path, content, name=name))


def test_a_missing_file_a_folder_and_a_pipe_are_refused_by_name(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(UnreadableTranscriptError, match="No such file"):
        read_session(str(tmp_path / "gone"))
    for path in (tmp_path, tmp_path / "pipe"):
        with pytest.raises(NotATranscriptError, match="not a regular file"):
            read_session(str(path))


ODD_VALUES = [None, True, -1, 1e300, 2**70, "", "\ud83d", "0001-01-01", [], [None], [{}], {}]


def with_odd_values(value, chance):
    if chance.random() < 0.04:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        kept = (key for key in value if chance.random() > 0.02)
        return {key: with_odd_values(value[key], chance) for key in kept}
    return [with_odd_values(each, chance) for each in value] if isinstance(value, list) else value


def with_odd_bytes(content, chance):
    for _ in range(20):
        at = chance.randrange(len(content) + 1)
        patch = chance.choice([b"", b"\n", b'"', b"\\", b"}", b"\0", chance.randbytes(3)])
        content = content[:at] + patch + content[at + chance.choice([0, 1, 200]) :]
    return content


@pytest.mark.parametrize("name", EXPECTED)
def test_fuzzed_transcripts_give_valid_sessions_or_a_named_error(name, tmp_path):
    chance = random.Random(name)
    content = (RECORDED / name).read_bytes()
    rows = [json.loads(line) for line in content.splitlines()]
    if name.startswith("gemini"):
        content = json.dumps(rows[0] | {"messages": rows[1:]}, indent=2).encode()
    readable = 0
    for _ in range(int(os.environ.get("HOOKD_TEST_FUZZ_ROUNDS", 3))):
        reshaped = encode(*(with_odd_values(row, chance) for row in rows))
        for mutant in (reshaped, with_odd_bytes(content, chance)):
            path = write(tmp_path, mutant)
            try:
                sessions = [joined(read_parts(path, calls=calls)) for calls in (True, False)]
            except (NotATranscriptError, UnreadableTranscriptError):
                continue
            readable += 1
            for session in sessions:
                assert orjson.dumps(asdict(session))
                assert all(isinstance(text, str) and text for text in said(session))
    assert readable
