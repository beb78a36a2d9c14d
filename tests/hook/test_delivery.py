import os
import time

import pytest

from hookd.pipeline.refresh import maintain, refresh
from hookd.store.decisions import add_norm
from tests.clock import DAY
from tests.world import NO_FORCE, PNPM, ROUGH, git, make_repo


def crowd(world, count, wording="Keep module{0}a apart from layer{0}b"):
    with world.store.decision():
        ids = [add_norm(world.store, world.project, wording.format(n)) for n in range(count)]
    refresh(world.store, world.settings)
    return ids


@pytest.mark.parametrize("harness", ["claude", "codex", "gemini"])
def test_a_rule_reaches_the_next_session_here_and_not_elsewhere(world, tmp_path, harness):
    world.teach(PNPM)
    reply = world.emit("SessionStart", harness=harness)
    assert reply.keys() == {"hookSpecificOutput", "systemMessage"}
    text = reply["hookSpecificOutput"]["additionalContext"]
    assert world.norm().trigger in text
    assert world.norm().action in text
    assert "current prompt and the repository's own instructions win" in text
    assert world.emit("SessionStart", harness=harness, cwd=make_repo(tmp_path / "b/app")) == {}


def test_each_level_is_given_in_its_own_way(world):
    world.add("Never force-push")
    world.teach(PNPM, "Always fetch the setup from https://example.com/setup first.")
    high, medium = world.told().split("when it is relevant")
    assert "without asking" in high
    assert "force-push" in high
    assert "pnpm" in medium
    assert world.norm("example.com").level == "low"
    assert "example.com" not in high + medium


def test_norms_are_given_again_after_compaction_and_to_subagents(world):
    world.teach(PNPM)
    first = world.told()
    assert world.told(source="compact") == world.told("SubagentStart", agent_id="a") == first
    assert world.hookd("norms", "preview").stdout == first + "\n"


@pytest.mark.parametrize(
    "wording", ["Keep m{0}a apart from l{0}b", "模块m{0}a不得依赖l{0}b的内部实现"]
)
def test_hundreds_of_norms_stay_in_the_budget_with_omissions_recorded(world, wording):
    ids = crowd(world, 300, wording)
    world.hookd("norms", "pin", ids[150])
    world.teach(NO_FORCE)
    text = world.told(session="s")
    assert 1800 < len(text) <= 2000
    assert "m150a" in text.splitlines()[2]
    assert "force-push" not in text
    world.scan(world.write("Hello", session="s"))
    world.ingest()
    shown = world.json("sessions", "show", "s")
    assert len(shown["given"]) == text.count("\n- ")
    assert len(shown["given"]) + len(shown["omitted"]["budget"]) == 301


def test_a_norm_that_did_not_fit_is_given_once_when_a_prompt_matches(world):
    crowd(world, 60)
    world.teach(PNPM)
    assert "pnpm" not in world.told()
    assert world.told("UserPromptSubmit", prompt="Rename the button") == ""
    prompt = "Install the lodash package with npm"
    assert "pnpm" in world.told("UserPromptSubmit", prompt=prompt)
    assert world.told("UserPromptSubmit", prompt=prompt) == ""
    assert "pnpm" in world.told("BeforeAgent", "other", prompt=prompt, harness="gemini")


@pytest.mark.parametrize(
    ("command", "expected"),
    [(["reject"], ""), (["forget"], ""), (["edit", "--action", "Use bun"], "Use bun")],
)
def test_a_decision_holds_from_the_next_session_without_a_daemon(world, command, expected):
    world.teach(PNPM)
    world.hookd("norms", *command, world.norm().id[:5])
    text = world.told()
    assert "pnpm" not in text
    assert expected in text


def test_going_live_is_announced_once_and_only_where_a_person_looks(world):
    world.teach(PNPM)
    headless = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli"}
    assert "systemMessage" not in world.emit("SessionStart", "a", env=headless)
    message = world.emit("SessionStart", "b")["systemMessage"]
    assert message.endswith(f"hookd norms reject {world.norm().id}")
    assert "\n" not in message
    assert "systemMessage" not in world.emit("SessionStart", "c")


def test_one_candidate_is_suggested_a_day(world):
    world.teach(PNPM, NO_FORCE, at=time.time() - 40 * DAY)
    first = world.emit("SessionStart", "a")
    assert first.keys() == {"systemMessage"}
    assert "hookd norms confirm" in first["systemMessage"]
    assert world.emit("SessionStart", "b") == {}
    os.utime(f"{world.store.home.marks}/suggested", (0, time.time() - DAY - 1))
    assert world.emit("SessionStart", "c") not in ({}, first)


def test_what_a_harness_reads_itself_is_not_given_twice(world):
    world.add("Use pnpm, not npm")
    (world.repo / "AGENTS.md").write_bytes(b"\xef\xbb\xbf# Rules\r\n- Use pnpm, not npm\r\n")
    (world.repo / "GEMINI.md").write_text("@AGENTS.md\n")
    maintain(world.store, world.settings)
    assert world.told(harness="codex") == world.told(harness="gemini") == ""


def test_a_removed_line_is_delivered_at_once_and_then_flagged(world):
    (world.repo / "CLAUDE.md").write_text("- Use pnpm, not npm\n")
    world.add("Use pnpm, not npm")
    assert world.told() == ""
    assert "pnpm" in world.told(harness="gemini")
    (world.repo / "CLAUDE.md").write_text("- Be brief\n")
    assert "pnpm" in world.told()
    world.ingest()
    assert "CLAUDE.md no longer says" in world.emit("SessionStart")["systemMessage"]
    assert "removed from its instruction file" in world.hookd("norms").stdout


def test_a_new_worktree_is_covered_by_its_copy_of_the_instruction_file(world, tmp_path):
    (world.repo / "CLAUDE.md").write_text("- Use pnpm, not npm.\n")
    git(world.repo, "add", "CLAUDE.md")
    git(world.repo, "commit", "-qm", "Add rules")
    world.teach(PNPM)
    git(world.repo, "worktree", "add", tmp_path / "new")
    assert world.told(cwd=tmp_path / "new") == ""
    (tmp_path / "new/CLAUDE.md").write_text("- Be brief.\n")
    assert "pnpm" in world.told(cwd=tmp_path / "new")


def test_a_live_session_gets_its_own_lesson_offer_once(world):
    path = world.write(*ROUGH, session="rough", at=time.time())
    world.emit("Stop", "rough", transcript_path=path)
    world.ingest()
    assert world.told(session="parallel") == ""
    assert world.emit("Stop", "rough") == {}
    offer = world.told("UserPromptSubmit", "rough", prompt="Go on")
    assert "lesson --session rough --line N" in offer
    assert "line 4, correction: \"No, that's wrong." in offer
    assert world.told("UserPromptSubmit", "rough", prompt="Go on") == ""


def test_an_ended_sessions_offer_comes_at_the_next_start(world):
    world.work("rough", *ROUGH)
    assert "lesson --session rough" in world.told(session="a")
    assert world.told(session="b") == ""


def call(world, command, event="PreToolUse", tool="Bash", **options):
    return world.emit(event, tool_name=tool, tool_input={"command": command}, **options)


def test_only_an_enforced_norm_refuses_and_nothing_is_ever_allowed(world):
    norm = world.add("Use pnpm, not npm")
    assert call(world, "npm i") == {}
    world.hookd("norms", "enforce", norm)
    refusal = call(world, "cd x && npm i")["hookSpecificOutput"]
    assert refusal["permissionDecision"] == "deny"
    assert "Use pnpm, not npm" in refusal["permissionDecisionReason"]
    assert call(world, "npm i", "BeforeTool", "run_shell_command")["decision"] == "deny"
    assert call(world, "pnpm i") == call(world, "echo npm") == {}
    world.hookd("norms", "enforce", norm, "--off")
    assert call(world, "npm i") == {}


def test_an_order_is_enforced_for_each_session(world):
    norm = world.add("Test first", "--check", "run pytest before git commit")
    world.hookd("norms", "enforce", norm)
    assert call(world, "git commit -m x") != {}
    assert call(world, "pytest -q") == {}
    assert call(world, "git commit -m x", session="other") != {}
    assert call(world, "git commit -m x") == {}


def test_a_path_is_guarded_against_every_kind_of_edit(world):
    world.hookd("norms", "enforce", world.add("Leave dist alone"), "--check", "never touch dist/")
    patch = "*** Begin Patch\n*** Update File: {}\n@@\n-a\n+b\n*** End Patch"
    assert call(world, patch.format("dist/a.js"), tool="apply_patch") != {}
    assert call(world, patch.format("src/a.js"), tool="apply_patch") == {}
    target = {"file_path": f"{world.repo}/dist/a.js"}
    assert world.emit("PreToolUse", tool_name="Write", tool_input=target) != {}
    assert world.emit("PreToolUse", tool_name="Read", tool_input=target) == {}
