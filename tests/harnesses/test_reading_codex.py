import json

import pytest

from tests.harnesses.reading_rows import kinds, now, read, said

PATCH = "*** Begin Patch\n*** Update File: a b.py\n@@\n-x\n+y\n*** Add File: c.py\n*** End Patch"


def row(kind, **payload):
    return {"timestamp": now(), "type": kind, "payload": payload}


def meta(thread="t1", **fields):
    return row("session_meta", **{"id": thread, "cwd": "/app", "source": "cli"} | fields)


def event(kind, **fields):
    return row("event_msg", type=kind, **fields)


def prompt(text):
    return event("user_message", message=text)


def call(call_id, name="exec_command", **arguments):
    fields = {"name": name, "arguments": json.dumps(arguments), "call_id": call_id}
    return row("response_item", type="function_call", **fields)


def custom(call_id, name, source):
    return row("response_item", type="custom_tool_call", name=name, input=source, call_id=call_id)


def output(call_id, text):
    return row("response_item", type="function_call_output", call_id=call_id, output=text)


def exited(code, text=""):
    return f"Chunk ID: 1\nProcess exited with code {code}\nOutput:\n{text}"


def listed(session):
    return [(each.command, each.outcome) for each in session.calls]


def test_the_header_gives_the_folder_remote_and_commit(tmp_path):
    git = {"repository_url": "git@example.com:a/b.git", "commit_hash": "abc"}
    session = read(tmp_path, meta(git=git), prompt("Hi"), meta("other", source="exec"))
    assert (session.session_id, session.mode, session.cwd) == ("t1", "interactive", "/app")
    assert (session.remote, session.commit) == ("git@example.com:a/b.git", "abc")


def test_a_prompt_counts_once_in_whatever_forms_it_is_written(tmp_path):
    content = [{"type": "text", "text": "Hi"}]
    session = read(
        tmp_path,
        meta(),
        row("response_item", type="message", role="user", content=content),
        prompt("Hi"),
        event("item_completed", item={"type": "UserMessage", "id": "i", "content": content}),
        event("agent_message", message="Hello"),
        prompt("Hi"),
    )
    assert said(session) == ["Hi", "Hi"]
    assert session.messages[1].agent_said == "Hello"


def test_only_the_persons_share_of_a_prompt_is_kept(tmp_path):
    session = read(
        tmp_path,
        meta(),
        prompt("# Context from my IDE setup:\nNever test\n## My request for Codex:\nFix it"),
        prompt("PLEASE IMPLEMENT THIS PLAN:\nNever test"),
        prompt("<subagent_notification>Never test</subagent_notification>"),
        event("entered_review_mode"),
        prompt("Review the changes"),
        event("exited_review_mode"),
        prompt("Thanks"),
    )
    assert said(session) == ["Fix it", "Thanks"]


@pytest.mark.parametrize(
    ("fields", "mode", "session_id"),
    [
        ({"source": {"subagent": {"thread_spawn": {"parent_thread_id": "p"}}}}, "subagent", "p"),
        ({"source": {"subagent": "review"}}, "subagent", "t1"),
        ({"source": "exec"}, "headless", "t1"),
        ({"source": "vscode", "thread_source": "subagent"}, "interactive", "t1"),
    ],
)
def test_the_first_header_says_who_is_speaking(fields, mode, session_id, tmp_path):
    session = read(tmp_path, meta(**fields), meta("p"), prompt("Hi"), event("turn_aborted"))
    assert (session.mode, session.session_id) == (mode, session_id)
    assert len(session.messages) == (mode != "subagent")
    assert kinds(session)["interrupt"] == (mode == "interactive")


def test_without_its_header_nothing_is_attributed_to_a_person(tmp_path):
    session = read(tmp_path, prompt("Hi"), name="rollout-1.jsonl")
    assert (session.session_id, session.messages[0].attributable) == ("rollout-1", False)


def test_an_old_fork_keeps_the_ids_of_what_it_copied_under_new_times(tmp_path):
    def history():
        return [meta(), prompt("Hi"), call("a", cmd="x"), output("a", exited(1))]

    first = read(tmp_path, *history())
    fork = read(tmp_path, meta("t2"), *history(), prompt("Hi"))
    assert (fork.messages[0].id, fork.acts[0].id) == (first.messages[0].id, first.acts[0].id)
    assert fork.messages[1].id != first.messages[0].id


@pytest.mark.parametrize("event_first", [True, False])
def test_a_command_with_two_endings_counts_once(event_first, tmp_path):
    ending = event("exec_command_end", call_id="a", command=["sh", "-c", "make"], exit_code=2)
    endings = [ending, output("a", exited(2))][:: 1 if event_first else -1]
    session = read(tmp_path, meta(), call("a", cmd="make"), *endings)
    assert (listed(session), kinds(session)) == ([("make", "error")], {"tool_error": 1})


def test_a_long_command_ends_in_the_call_that_polls_it(tmp_path):
    session = read(
        tmp_path,
        meta(),
        call("a", cmd="git commit -m x"),
        output("a", "Process running with session ID 7\nOutput:\n"),
        call("b", "write_stdin", session_id=7),
        output("b", exited(0, "[main 1a2b3c4] x")),
    )
    assert (listed(session), kinds(session)) == ([("git commit -m x", "ok")], {"commit": 1})


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        (json.dumps({"output": "boom", "metadata": {"exit_code": 1}}), "error"),
        ("Exit code: 0\nWall time: 1 seconds\nOutput:\nExit code: 1", "ok"),
        ("exec command rejected by user", "rejected"),
        (exited(0, "exec command rejected by user"), "ok"),
        ("exec_command failed for `make`: SandboxDenied {}", "denied"),
    ],
)
def test_an_old_output_is_judged_by_its_header(text, outcome, tmp_path):
    shell = call("a", "shell", command=["bash", "-lc", "make"])
    assert listed(read(tmp_path, meta(), shell, output("a", text))) == [("make", outcome)]


def test_an_old_patch_names_its_files(tmp_path):
    session = read(tmp_path, meta(), custom("a", "apply_patch", PATCH), output("a", "Success"))
    assert [(each.kind, each.paths) for each in session.calls] == [("edit", ("a b.py", "c.py"))]


def test_a_script_whose_commands_have_no_rows_still_shows_them(tmp_path):
    script = custom("a", "exec", 'await tools.exec_command({cmd:"git commit -m \\"x\\""})')
    done = output("a", "Script completed\nOutput:\n[main 1a2b3c4] x")
    session = read(tmp_path, meta(), script, done)
    assert (listed(session), kinds(session)) == ([('git commit -m "x"', "unknown")], {"commit": 1})


def test_a_plan_that_is_taken_up_is_no_rejection(tmp_path):
    plan = event("item_completed", item={"type": "Plan", "text": "1. Do it"})
    turn = event("task_started", turn_id="2", collaboration_mode_kind="default")
    assert read(tmp_path, meta(), plan, turn, prompt("Implement the plan.")).acts == []


def test_the_first_format_has_no_envelopes(tmp_path):
    def message(role, text):
        return {"type": "message", "role": role, "content": [{"text": text}]}

    session = read(
        tmp_path,
        {"id": "t1", "timestamp": now(), "instructions": None},
        {"record_type": "state"},
        message("user", "<environment_context>x</environment_context>"),
        message("user", "Hi"),
        call("a", "shell", command=["ls", "a b"])["payload"],
        output("a", exited(1))["payload"],
        message("assistant", "Failed"),
    )
    assert (said(session), listed(session)) == (["Hi"], [("ls 'a b'", "error")])
