import json
from hashlib import sha256

import pytest

from hookd.harnesses.reading import UnreadableTranscriptError, read_parts, read_session
from tests.harnesses.reading_rows import joined, kinds, now, read, said, write

HEADER = {"sessionId": "g1", "projectHash": sha256(b"/work tree/app").hexdigest()}


def message(kind, content, **fields):
    return {"id": now(), "timestamp": now(), "type": kind, "content": content} | fields


def call(name, status, response, **arguments):
    result = [{"functionResponse": {"response": response}}]
    return {"id": now(), "name": name, "args": arguments, "status": status, "result": result}


def document(*messages, indent=2, **trailing):
    return json.dumps(HEADER | {"messages": messages} | trailing, indent=indent).encode()


def conversation():
    failed = {"output": "Command: make\nOutput: boom\nExit Code: 2\nSignal: 0"}
    fine = {"output": "Output: log\nExit Code: 1\nError: (none)\nExit Code: 0"}
    return [
        message("user", "Build it"),
        message(
            "gemini",
            "Building",
            toolCalls=[
                call("run_shell_command", "success", failed, command="make"),
                call("run_shell_command", "success", fine, command="cat log"),
                call("replace", "cancelled", {"error": "User cancelled the operation."}),
                call("write_file", "cancelled", {"error": "User did not allow tool call"}),
            ],
        ),
        message("info", "Request cancelled."),
        message("user", [{"text": "Нет, не так"}]),
    ]


@pytest.mark.parametrize("name", ["session.json", "full.jsonl"])
@pytest.mark.parametrize("indent", [2, 4, None])
def test_the_old_document_reads_as_the_new_lines_do(name, indent, tmp_path):
    messages = conversation()
    old = read_session(write(tmp_path, document(*messages, indent=indent), name=name))
    new = read(tmp_path, HEADER, *messages)
    assert said(old) == said(new) == ["Build it", "Нет, не так"]
    assert kinds(old) == kinds(new) == {"tool_error": 1, "rejection": 1}
    assert [each.id for each in old.messages] == [each.id for each in new.messages]


def test_a_documents_lines_are_its_own_even_with_a_byte_order_mark_and_crlf(tmp_path):
    content = document(*conversation())
    clean = read_session(write(tmp_path, content, name="a.json"))
    saved = write(tmp_path, b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n"), name="b.json")
    assert joined([read_session(saved)]) == joined([clean])
    assert b"Build it" in content.splitlines()[clean.messages[0].line + 3]


def test_a_document_is_read_again_only_when_it_changed(tmp_path):
    messages = conversation()
    path = write(tmp_path, document(*messages[:1]), name="a.json")
    cursor = read_session(path).cursor
    (same,) = read_parts(path, cursor)
    assert (same.from_start, same.messages, same.session_id) == (False, [], "g1")
    write(tmp_path, document(*messages), name="a.json")
    (changed,) = read_parts(path, same.cursor)
    assert (changed.from_start, len(changed.messages)) == (True, 2)


def test_a_long_document_comes_in_parts(tmp_path):
    texts = [f"{number} {'違' * 300_000}" for number in range(8)] + ["End"]
    path = write(tmp_path, document(*(message("user", text) for text in texts)), name="a.json")
    parts = list(read_parts(path))
    assert len(parts) > 1
    assert said(joined(parts)) == texts
    assert next(read_parts(path, parts[0].cursor)).from_start


def test_damage_to_a_document_costs_only_the_damaged_message(tmp_path):
    content = document(*(message("user", text) for text in ("One", "Two", "Half \ud83d", "Four")))
    session = read_session(write(tmp_path, content.replace(b'"Two"', b"\0\0")[:-20], name="a.json"))
    assert (said(session), session.skipped_lines) == (["One", "Half \ufffd"], 2)
    with pytest.raises(UnreadableTranscriptError):
        read_session(write(tmp_path, content[:150], name="a.json"))


def test_a_subagents_document_says_so_at_its_end(tmp_path):
    content = document(*conversation(), kind="subagent")
    session = read_session(write(tmp_path, content, name="chats/parent/a.json"))
    assert (session.mode, session.session_id, session.messages) == ("subagent", "parent", [])


def test_the_folder_comes_from_the_marker_beside_the_chats(tmp_path):
    (tmp_path / ".project_root").write_text("/work tree/app\n")
    assert (
        read(tmp_path, HEADER, message("user", "Hi"), name="chats/a.jsonl").cwd == "/work tree/app"
    )


def test_the_folder_comes_from_the_sessions_context(tmp_path):
    context = "<session_context>\n- **Workspace Directories:**\n  - /my app\n</session_context>"
    update = {"$set": {"messages": [message("user", [{"text": context}])]}}
    assert read(tmp_path, HEADER, update, message("user", "Hi")).cwd == "/my app"


@pytest.mark.parametrize(
    ("path", "cwd"), [("/work tree/app/src/a.py", "/work tree/app"), ("/elsewhere/a.py", "")]
)
def test_the_folder_comes_from_a_path_that_fits_the_projects_hash(path, cwd, tmp_path):
    reading = message("gemini", "", toolCalls=[call("read_file", "success", {}, file_path=path)])
    assert read(tmp_path, HEADER, reading).cwd == cwd


@pytest.mark.parametrize(
    "parts",
    [
        ["<hook_context>[hookd] Never use npm</hook_context>\n\nFix it"],
        ["Fix it", "<hook_context>[hookd] Never use npm</hook_context>"],
        ["Fix it", "\n--- Content from referenced files ---", "Never use npm"],
    ],
)
def test_what_is_glued_to_a_prompt_is_taken_off(parts, tmp_path):
    assert said(read(tmp_path, HEADER, message("user", [{"text": x} for x in parts]))) == ["Fix it"]


def test_text_beside_a_tools_response_is_no_message(tmp_path):
    response = message("user", [{"functionResponse": {}}, {"text": "Never use npm"}])
    assert said(read(tmp_path, HEADER, message("user", "Hi"), response)) == ["Hi"]


def test_a_second_prompt_shows_that_a_person_is_there(tmp_path):
    session = read(tmp_path, HEADER, *conversation())
    assert [each.attributable for each in session.messages] == [False, True]


def test_the_history_of_typed_prompts_vouches_for_a_first_prompt(tmp_path):
    def is_attributable(*history):
        (tmp_path / "logs.json").write_text(json.dumps(history, indent=2))
        session = read(tmp_path, HEADER, message("user", "Never use npm"), name="chats/a.jsonl")
        return session.messages[0].attributable

    other = {"sessionId": "g2", "type": "user", "message": '"sessionId": "g1"'}
    assert not is_attributable(other)
    assert is_attributable(other, {"sessionId": "g1", "type": "user", "message": "Never use npm"})
