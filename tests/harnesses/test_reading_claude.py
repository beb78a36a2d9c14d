import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.harnesses.reading import read_parts
from tests.harnesses.reading_rows import (
    REJECTED,
    encode,
    kinds,
    part,
    queue,
    queued,
    ran,
    read,
    reply,
    result,
    said,
    use,
    user,
    write,
)

RULE = "Don't use npm"
MARKER = "[Request interrupted by user for tool use]"


@pytest.mark.parametrize(
    "make",
    [
        lambda: user(RULE, isMeta=True),
        lambda: user(RULE, isCompactSummary=True),
        lambda: user(RULE, origin={"kind": "task-notification"}),
        lambda: user(RULE, isSidechain=True),
        lambda: user(RULE, entrypoint="sdk-cli"),
        lambda: user(f"Base directory for this skill: /skills/js\n\n{RULE}"),
        lambda: user(f"This session is being continued from a previous conversation. {RULE}"),
        lambda: user(f"Implement the following plan:\n\n{RULE}"),
        lambda: user(f"<task-notification>x</task-notification>\n{RULE}"),
        lambda: user(f'<teammate-message teammate_id="a">{RULE}</teammate-message>'),
        lambda: user(f"<local-command-stdout>{RULE}</local-command-stdout>"),
        lambda: user(f"<bash-input>echo {RULE}</bash-input>"),
        lambda: user(f"<command-name>/compact</command-name><command-args>{RULE}</command-args>"),
        lambda: user(f"<system-reminder>{RULE}"),
        lambda: user(f"[hookd] Norms:\n- {RULE}"),
        lambda: user(f"Stop hook feedback:\n{RULE}"),
        lambda: result("a", f"{REJECTED} To tell you how to proceed, the user said:\n{RULE}"),
        lambda: result("a", "", "Tool loaded."),
        lambda: queued(RULE, mode="task-notification"),
        lambda: reply(RULE),
    ],
)
def test_what_a_program_wrote_is_no_message(make, tmp_path):
    assert said(read(tmp_path, user("Start"), make(), reply("Done"))) == ["Start"]


@pytest.mark.parametrize(
    "content",
    [
        f"<system_instruction>Be brief</system_instruction>\n{RULE}",
        f"{RULE}\n<system-reminder>Use yarn</system-reminder>",
        f"{RULE}\n\n[hookd] Use yarn",
        [part("<ide_opened_file>a.py</ide_opened_file>"), {"type": "image"}, part(RULE)],
    ],
)
def test_words_survive_the_wrappers_around_them(content, tmp_path):
    assert said(read(tmp_path, user(content))) == [RULE]


@pytest.mark.parametrize("text", ["<div> is wrong", "Strip <system-reminder> tags", "a\u2028b"])
def test_words_that_resemble_markup_are_kept(text, tmp_path):
    assert said(read(tmp_path, user(text))) == [text]


def test_one_no_counts_once_however_many_markers_it_writes(tmp_path):
    session = read(
        tmp_path,
        user("Start"),
        reply(use("a", command="npm i")),
        reply(use("b", command="npm test")),
        result("a", REJECTED, error=True),
        result("b", REJECTED, error=True),
        user([part(MARKER)]),
        reply("No response requested.", model="<synthetic>"),
        user("Use pnpm"),
    )
    assert [(act.kind, act.detail, act.line) for act in session.acts] == [("rejection", "npm i", 4)]
    assert (session.messages[1].after, session.messages[1].agent_said) == ("rejection", "")


@pytest.mark.parametrize(
    ("ending", "words"),
    [
        (f"To tell you how to proceed, the user said:\n{RULE}", [RULE]),
        (f"The user provided the following reason for the rejection: {RULE}", [RULE]),
        (
            f"To tell you how to proceed, the user said:\n{RULE}\n\n"
            "Note: The user's next message may contain a correction.",
            [RULE],
        ),
        (
            "To tell you how to proceed, the user said:\nThe user wants to clarify these questions",
            [],
        ),
    ],
)
def test_words_typed_into_a_rejection_are_feedback(ending, words, tmp_path):
    session = read(tmp_path, user("Start"), *ran("npm i", f"{REJECTED} {ending}", error=True))
    assert [each.text for each in session.messages if each.channel == "feedback"] == words
    assert kinds(session) == {"rejection": 1}


@pytest.mark.parametrize(
    ("output", "error", "expected"),
    [
        ("Exit code 1\nboom", True, {"tool_error": 1}),
        ("Exit code 1\nPermission to use sudo", True, {"tool_error": 1}),
        ("Permission to use Bash has been denied.", True, {"policy_denial": 1}),
        ("[hookd] The user enforces this norm", True, {"policy_denial": 1}),
        ("Hook PreToolUse:Bash denied this tool", True, {"policy_denial": 1}),
        ("<tool_use_error>Sibling tool call errored</tool_use_error>", True, {}),
        (MARKER, True, {"interrupt": 1}),
        (f"grep found: {MARKER} {REJECTED}", False, {}),
    ],
)
def test_an_old_result_is_judged_by_its_opening(output, error, expected, tmp_path):
    assert kinds(read(tmp_path, user("Start"), *ran("make", output, error))) == expected


@pytest.mark.parametrize(
    ("command", "output", "error", "commits"),
    [
        ("git commit -m x", "[main (root-commit) 1a2b3c4] x", False, 1),
        ("git -C app commit -am x && git push", "Exit code 1\n[main 1a2b3c4] x\nfatal", True, 1),
        ("git commit -qm x && git status", "", False, 1),
        ("git commit -m x | tail -1", " 1 file changed", False, 1),
        ("git commit -qm x || true", "", False, 0),
        ("git commit -m x; ls", "nothing to commit", False, 0),
        ("git commit --dry-run", "", False, 0),
        ("echo 'git commit -q'", "git commit -q", False, 0),
        ("cat log", "[main 1a2b3c4] x", False, 0),
    ],
)
def test_a_commit_is_told_from_command_and_output(command, output, error, commits, tmp_path):
    assert kinds(read(tmp_path, user("Start"), *ran(command, output, error)))["commit"] == commits


@pytest.mark.parametrize(
    ("steps", "count"),
    [
        ("enqueue remove", 1),
        ("enqueue remove attachment", 1),
        ("enqueue attachment remove", 1),
        ("enqueue early remove late attachment", 1),
        ("enqueue dequeue prompt", 1),
        ("enqueue popAll remove", 0),
        ("enqueue", 0),
    ],
)
def test_a_message_typed_mid_turn_counts_once_if_it_was_sent(steps, count, tmp_path):
    rows = [user("Start")]
    for step in steps.split():
        if step == "early":
            under_way = reply("Working")
        elif step == "late":
            rows.append(under_way)
        elif step in ("attachment", "prompt"):
            rows.append((queued if step == "attachment" else user)(RULE))
        else:
            rows.append(queue(step, RULE if step == "enqueue" else None))
    session = read(tmp_path, *rows, reply("Done"), user("Thanks"))
    assert said(session) == ["Start", *[RULE] * count, "Thanks"]
    assert session.messages[-1].previous_text == (RULE if count else "Start")


def test_a_queued_notice_is_no_message(tmp_path):
    notices = [queue("enqueue", '{"task_id":"a"}'), queue("enqueue", "/model"), queue("remove")]
    assert said(read(tmp_path, user("Start"), *notices, reply("Done"))) == ["Start"]


def test_rows_written_twice_count_once_but_words_typed_twice_count_twice(tmp_path):
    first = [user("Again"), *ran("make", "Exit code 1", error=True)]
    session = read(tmp_path, *first, *first, user("Again"))
    assert (said(session), kinds(session)) == (["Again", "Again"], {"tool_error": 1})


def test_a_headless_run_has_no_human_acts(tmp_path):
    start = user("Start", entrypoint="sdk-cli")
    refusal = f"{REJECTED} To tell you how to proceed, the user said:\n{RULE}"
    session = read(tmp_path, start, *ran("rm x", refusal, error=True), user([part(MARKER)]))
    assert (session.mode, said(session)) == ("headless", ["Start"])
    assert kinds(session) == {"policy_denial": 1}


def test_a_headless_run_that_a_person_resumes_becomes_theirs(tmp_path):
    start = user("Start", entrypoint="sdk-cli")
    session = read(tmp_path, start, reply("Done"), user(RULE, entrypoint="cli"))
    assert session.mode == "interactive"
    assert [message.attributable for message in session.messages] == [False, True]


def test_a_subagents_file_keeps_feedback_but_not_the_echo_of_an_interrupt(tmp_path):
    refusal = f"{REJECTED} To tell you how to proceed, the user said:\n{RULE}"
    rows = [user("Brief"), *ran("npm i", refusal, True), *ran("make", REJECTED, True), user(MARKER)]
    session = read(tmp_path, *(row | {"isSidechain": True} for row in rows))
    assert (session.mode, said(session), kinds(session)) == ("subagent", [RULE], {"rejection": 1})


def test_a_resumed_file_takes_the_id_that_it_is_named_for(tmp_path):
    rows = [user("Start"), reply("Done"), user("More", sessionId="s2")]
    assert read(tmp_path, *rows, name="s2.jsonl").session_id == "s2"


def test_a_skill_counts_if_it_loaded_even_without_a_folder(tmp_path):
    session = read(
        tmp_path,
        user("Start"),
        reply(use("a", "Skill", skill="missing")),
        result("a", "Unknown skill", error=True),
        reply(use("b", "Skill", skill="simplify")),
        result("b", "Launching skill"),
        reply("Done"),
    )
    assert [act.detail for act in session.acts if act.kind == "skill"] == ["simplify"]


def test_a_message_carries_what_the_agent_last_said_and_did(tmp_path):
    calls = [reply(use(name, name, file_path="a.py")) for name in ("Bash", "Read", "Edit", "Task")]
    rows = [user("p" * 500), reply("x" * 500 + "end"), *calls, result("Edit"), user("No")]
    session = read(tmp_path, *rows)
    message = session.messages[1]
    assert (message.agent_said, message.previous_text) == ("x" * 397 + "end", "p" * 400)
    assert message.agent_did == ("read", "edit", "other")
    assert [(call.kind, call.paths) for call in session.calls] == [("edit", ("a.py",))]


def test_without_calls_only_a_stopped_command_and_the_next_three_are_listed(tmp_path):
    rows = [user("Start"), *ran("before"), *ran("stopped", REJECTED, error=True), user("No")]
    rows += [reply(use("r", "Read")), result("r")]
    rows += [row for number in "1234" for row in ran(number)]
    (session,) = read_parts(write(tmp_path, *rows), calls=False)
    assert [call.command for call in session.calls] == ["stopped", "1", "2", "3"]


CALL_IDS = st.sampled_from("abc")
WORDS = st.sampled_from(
    ["", " \n", "\u3000", "Yes", "違う", MARKER, REJECTED, '"is_error":true', "[main 1a2b3c4] x"]
)
USES = st.builds(
    use,
    CALL_IDS,
    st.sampled_from(["Bash", "Edit", "Skill"]),
    command=st.sampled_from(["ls", "git commit -q"]),
)
STEPS = st.one_of(
    st.tuples(st.just(user), WORDS),
    st.tuples(st.just(reply), WORDS | USES | st.just({"type": "thinking"})),
    st.tuples(st.just(reply), WORDS | USES, WORDS | USES),
    st.tuples(st.just(lambda block: reply(block, isSidechain=True)), WORDS | USES),
    st.tuples(st.just(lambda text: reply(text, model="<synthetic>")), WORDS),
    st.tuples(st.just(result), CALL_IDS, WORDS),
    st.tuples(st.just(result), CALL_IDS, WORDS, WORDS),
    st.tuples(st.just(lambda *given: result(*given, error=True)), CALL_IDS, WORDS),
    st.tuples(st.just(queue), st.sampled_from(["enqueue", "remove", "dequeue"]), WORDS),
    st.tuples(st.just(queued), WORDS),
)


@given(st.lists(STEPS, min_size=10, max_size=40))
def test_any_order_of_rows_reads_the_same_whole_skimmed_and_resumed(tmp_path_factory, steps):
    rows = [user("Start"), *(make(*arguments) for make, *arguments in steps), user("End")]
    session = read(tmp_path_factory.mktemp("rows"), *rows)
    assert [message.index for message in session.messages] == list(range(len(session.messages)))
    assert session.messages[-1].text == "End"


@pytest.mark.parametrize("kept", [-1, 200])
def test_a_prompt_glued_to_a_whole_or_torn_row_is_found(kept, tmp_path):
    glued = encode(reply("x" * 300))[:kept] + encode(user(RULE))
    session = read(tmp_path, user("Start"), glued)
    assert (said(session), session.messages[1].line) == (["Start", RULE], 2)
    assert session.skipped_lines == (kept > 0)
