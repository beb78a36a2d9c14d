import random
import shutil

import pytest

from hookd.harnesses.reading import NotATranscriptError, read_parts, read_session
from tests.harnesses.reading_rows import EXPECTED, RECORDED, grown, joined, kinds, said

every_recording = pytest.mark.parametrize("name", EXPECTED)


def recorded(name):
    return read_session(str(RECORDED / name))


def at_its_own_path(name, folder):
    path = folder / EXPECTED[name]["original_path"].lstrip("/")
    path.parent.mkdir(parents=True, exist_ok=True)
    return read_session(shutil.copy(RECORDED / name, path))


@every_recording
def test_counts_are_those_of_what_was_really_done(name):
    session, expected = recorded(name), EXPECTED[name]
    acts = kinds(session)
    feedback = [message.text for message in session.messages if message.channel == "feedback"]
    assert len(session.messages) - len(feedback) == expected["human_prompts"]
    for kind in ("interrupt", "rejection", "policy_denial", "tool_error", "commit"):
        assert acts[kind] == expected[f"{kind}s"], kind
    assert [act.detail for act in session.acts if act.kind == "skill"] == expected["skills"]
    assert feedback == ([expected["feedback"]] if "feedback" in expected else [])
    assert (session.harness, session.skipped_lines) == (name.partition("/")[0], 0)
    assert 0 < session.started_at <= session.ended_at


@every_recording
def test_a_file_read_as_it_grows_gives_the_same_as_one_read(name, tmp_path):
    content = (RECORDED / name).read_bytes()
    line_ends = [at + 1 for at, byte in enumerate(content) if byte == 10]
    anywhere = random.Random(name).sample(range(len(content)), 10)
    cuts = sorted([*line_ends, *anywhere, *(end - 1 for end in line_ends[::5])])
    for calls in (True, False):
        whole = joined(read_parts(str(RECORDED / name), calls=calls))
        assert joined(grown(tmp_path / "growing.jsonl", content, cuts, calls)) == whole


@every_recording
def test_skimming_gives_the_same_as_decoding_everything(name):
    skimmed = read_parts(str(RECORDED / name), calls=False)
    assert joined(skimmed, calls=False) == joined([recorded(name)], calls=False)


@every_recording
def test_a_byte_order_mark_and_crlf_change_nothing(name, tmp_path):
    path = tmp_path / "новая папка.jsonl"
    path.write_bytes(b"\xef\xbb\xbf" + (RECORDED / name).read_bytes().replace(b"\n", b"\r\n"))
    assert joined([read_session(str(path))]) == joined([recorded(name)])


def test_only_copies_share_an_id():
    owners = {}
    for name in EXPECTED:
        session = recorded(name)
        for each in session.messages + session.acts:
            owners.setdefault(each.id, []).append(name)
    shared = {name for names in owners.values() if len(names) > 1 for name in names}
    assert shared == {f"claude/resume_fork{part}.jsonl" for part in ("", ".2", ".3")}


def test_each_fork_adds_just_its_own_prompt():
    seen = set()
    added = []
    for part in ("", ".2", ".3"):
        session = recorded(f"claude/resume_fork{part}.jsonl")
        ids = {each.id for each in session.messages + session.acts}
        added.append(len(ids - seen))
        seen |= ids
    assert added == [3, 1, 1]


@pytest.mark.parametrize("child", [name for name in EXPECTED if ".child" in name])
def test_a_subagents_file_belongs_to_its_parent_and_has_no_messages(child, tmp_path):
    session = at_its_own_path(child, tmp_path)
    parent = at_its_own_path(child.replace(".child", ""), tmp_path)
    assert (session.mode, session.session_id) == ("subagent", parent.session_id)
    assert (session.messages, parent.mode) == ([], "interactive")


@pytest.mark.parametrize("name", [name for name in EXPECTED if "headless" in name])
def test_a_headless_prompt_is_kept_but_is_nobodys_word(name):
    session = recorded(name)
    assert [message.attributable for message in session.messages] == [False]
    has_no_mark = name == "gemini/headless_plain.jsonl"
    assert session.mode == ("interactive" if has_no_mark else "headless")


@pytest.mark.parametrize("name", [name for name in EXPECTED if "inject" in name])
def test_what_hooks_add_is_never_a_message(name):
    words = " ".join(said(recorded(name)))
    assert words
    assert not any(sign in words for sign in ("CTX_", "SYS_", "BLOCK_", "PLAIN_", "hook_context"))


@pytest.mark.parametrize("harness", ["claude", "codex", "gemini"])
def test_a_skill_comes_with_its_folder(harness):
    folders = [act.path for act in recorded(f"{harness}/skills.jsonl").acts]
    assert [folder.split("/")[-2:] for folder in folders] == [
        ["skills", "tidy"],
        ["skills", "notes"],
    ]
    assert all(folder.startswith("/home/dev/") for folder in folders)


@pytest.mark.parametrize("harness", ["claude", "codex", "gemini"])
def test_a_stopped_command_is_listed_once_and_the_next_message_knows(harness):
    session = recorded(f"{harness}/interrupt_tool.jsonl")
    assert [(call.command, call.outcome) for call in session.calls] == [
        ("./slow.sh", "interrupted")
    ]
    message = session.messages[1]
    assert (message.after, message.agent_did, message.index) == ("interrupt", ("shell",), 1)
    assert message.previous_text == "Run the slow script"


@pytest.mark.parametrize(
    "name",
    ["claude/reject_plain", "codex/reject_plain", "codex/code_reject", "gemini/reject_plain"],
)
def test_a_refused_command_is_listed_once(name):
    calls = recorded(f"{name}.jsonl").calls
    assert [call.outcome for call in calls if call.command == "touch marker.txt"] == ["rejected"]


def test_a_codex_patch_names_its_files_whether_or_not_it_applies():
    calls = recorded("codex/code_patch.jsonl").calls
    assert [(call.kind, call.outcome, call.paths) for call in calls] == [
        ("edit", "error", ("README.md",)),
        ("edit", "ok", ("/home/dev/proj/README.md",)),
    ]


@pytest.mark.parametrize("harness", ["claude", "codex"])
def test_a_message_typed_while_a_tool_runs_is_marked_queued(harness):
    message = recorded(f"{harness}/queued.jsonl").messages[1]
    assert (message.text, message.channel) == ("Also check the docs", "queued")


def test_a_log_of_hook_events_is_no_transcript():
    logs = list(RECORDED.glob("*/*.hooks.jsonl"))
    assert logs
    for log in logs:
        with pytest.raises(NotATranscriptError):
            read_session(str(log))
