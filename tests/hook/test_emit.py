import json
import os
import resource
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.core.files import names_in
from hookd.hook import wire
from hookd.hook.marks import file_name
from tests.world import PNPM

HOOKD = Path(sys.executable).with_name("hookd")
PAYLOAD = json.dumps({"hook_event_name": "SessionEnd", "session_id": "s", "cwd": "/"})


@pytest.mark.parametrize(
    "stdin",
    ["", "null", "[1]", "{", "\0\0", '{"a":' * 5000 + "}", '{"a": 1' + "1" * 9000 + "}"],
    ids=range(7),
)
def test_bad_input_is_silent_and_shows_as_trouble(hookd, home, stdin):
    result = hookd("emit", stdin=stdin)
    assert (result.stdout, result.stderr) == ("", "")
    assert names_in(home.hook_trouble) == ["a payload was not a JSON object"]


@pytest.mark.parametrize("value", [None, 7, [], {}, "\ud83d", "\0", "x" * 100_000], ids=range(7))
def test_fields_of_the_wrong_kind_stall_nothing(world, value):
    fields = ("session_id", "cwd", "transcript_path", "prompt", "source", "tool_input")
    for event in ("SessionStart", "UserPromptSubmit", "PreToolUse"):
        payload = {"hook_event_name": event} | dict.fromkeys(fields, value)
        assert world.hookd("emit", stdin=json.dumps(payload)).stderr == ""
    world.work("good", "Hello", PNPM)
    assert "pnpm" in world.norm().action
    assert names_in(world.store.home.waiting_events) == []


def test_an_unknown_option_still_spools_the_event(hookd, home):
    hookd("emit", "--nope", "--harness", stdin=PAYLOAD)
    assert len(names_in(home.waiting_events)) == 1
    assert names_in(home.hook_trouble) == ["hookd emit was given an unknown option"]


@pytest.mark.parametrize(("sent", "events"), [(PAYLOAD, 1), ("", 0), (PAYLOAD[:-1], 0)])
def test_stdin_left_open_does_not_hold_the_hook(home, sent, events):
    with subprocess.Popen([HOOKD, "emit"], stdin=subprocess.PIPE, text=True) as process:
        process.stdin.write(sent)
        process.stdin.flush()
        assert process.wait(30) == 0
    assert len(names_in(home.waiting_events)) == events


def test_a_full_disk_still_delivers_and_leaves_no_half_event(world):
    world.teach(PNPM)
    payload = {"hook_event_name": "SessionStart", "session_id": "s", "cwd": str(world.repo)}
    result = subprocess.run(
        [HOOKD, "emit"],
        input=json.dumps(payload).encode(),
        capture_output=True,
        check=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0)),
    )
    home = world.store.home
    assert b"pnpm" in result.stdout
    assert names_in(home.waiting_events) == names_in(home.unfinished_events) == []
    assert "File too large" in names_in(home.hook_trouble)[0]


def test_a_state_folder_that_cannot_exist_is_no_error(hookd):
    result = hookd("emit", stdin=PAYLOAD, env={"HOOKD_HOME": "/dev/null/hookd"})
    assert (result.stdout, result.stderr) == ("", "")


def test_many_hooks_at_once_all_arrive(hookd, home):
    with ThreadPoolExecutor(32) as pool:
        list(pool.map(lambda _: hookd("emit", stdin=PAYLOAD), range(64)))
    assert len(names_in(home.waiting_events)) == 64


def test_the_spool_is_private_and_has_no_prompt_text(world):
    world.emit("UserPromptSubmit", prompt="my launch plans")
    world.emit("Stop", last_assistant_message="your launch plans")
    assert world.files_holding("launch plans") == []
    for path in Path(world.store.home.state).rglob("*"):
        assert stat.S_IMODE(path.stat().st_mode) == (0o700 if path.is_dir() else 0o600)


@pytest.mark.parametrize("event", ["SessionStart", "UserPromptSubmit", "PreToolUse", "SessionEnd"])
def test_the_hook_imports_nothing_slow(world, event):
    world.hookd("norms", "enforce", world.add("Use pnpm, not npm"))
    payload = {"hook_event_name": event, "session_id": "s", "cwd": str(world.repo)}
    payload |= {"prompt": "Hi", "tool_name": "Bash", "tool_input": {"command": "npm i"}}

    def imported(*arguments):
        command = [sys.executable, "-X", "importtime", *arguments]
        result = subprocess.run(command, input=json.dumps(payload), capture_output=True, text=True)
        return {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}

    added = imported(HOOKD, "emit") - imported("-c", "pass")
    assert "hookd.hook.emit" in added
    assert {name for name in added if not name.startswith("hookd")} <= {"_json", "fcntl"}


def test_a_projects_python_settings_and_locale_do_not_reach_the_hook(world, tmp_path):
    folder = tmp_path / "プロジェクト"
    (folder / "hookd").mkdir(parents=True)
    (folder / "hookd" / "__init__.py").write_text("raise SystemExit(2)")
    world.add("日本語で答える", cwd=folder)
    env = {"PYTHONPATH": str(folder), "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "日本語で答える" in world.told(cwd=folder, env=env)


def test_a_disabled_session_is_neither_answered_nor_swept(world):
    world.add("Never force-push")
    assert world.emit("SessionStart", "private", env={"HOOKD_DISABLE": "1"}) == {}
    assert not os.path.exists(world.store.home.waiting_events)
    world.teach(PNPM, session="private")
    assert [norm.action for norm in world.norms()] == ["Never force-push"]


documents = st.recursive(
    st.text() | st.integers() | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=10,
)


@given(st.dictionaries(st.text(), documents, max_size=4))
def test_the_wire_agrees_with_the_json_package(document):
    assert json.loads(wire.encode(document)) == document
    assert wire.decode(b"\xef\xbb\xbf" + json.dumps(document).encode() + b"\r\n") == document


@given(st.sets(st.text(max_size=80), max_size=30))
def test_different_texts_get_different_file_names(texts):
    assert len({file_name(text) for text in texts}) == len(texts)
