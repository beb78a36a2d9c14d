import json
import os
import shutil
import time
from pathlib import Path

from hookd.config.friction import FrictionSettings
from hookd.config.settings import Settings
from hookd.core.files import names_in
from hookd.pipeline.prune import prune
from hookd.pipeline.refresh import maintain
from hookd.pipeline.scan import sweep
from hookd.store.norms import evidence_of
from tests.clock import DAY
from tests.harnesses.reading_rows import encode, user
from tests.transcripts import agent
from tests.world import NO_FORCE, PNPM, ROUGH, git

RECORDED = Path(__file__).parent.parent / "recorded"


def dump(store):
    return list(store.connection.iterdump())


def total(world, count):
    return sum(session["counts"][count] for session in world.json("sessions", "--all"))


def test_a_full_cycle_leaves_the_repository_clean_and_the_spool_empty(world):
    world.work("s", *ROUGH, PNPM)
    assert world.norm().live
    assert git(world.repo, "status", "--porcelain", "--ignored") == ""
    assert names_in(world.store.home.waiting_events) == []


def test_a_stored_session_is_what_score_says(world):
    path = world.work("s", *ROUGH)
    (scored,) = world.json("score", path)
    assert world.json("sessions") == [scored]
    assert (scored["counts"]["corrections"], scored["counts"]["interrupts"]) == (3, 2)
    assert scored["score"] == sum(signal["points"] for signal in scored["signals"])


def test_three_end_events_and_a_second_scan_change_nothing(world):
    path = world.work("s", *ROUGH, PNPM)
    before = world.json("sessions"), world.json("norms")
    for _ in range(3):
        world.emit("SessionEnd", "s", transcript_path=path)
        world.ingest()
    assert (world.json("sessions"), world.json("norms")) == before
    stored = dump(world.store)
    assert world.scan().read == 0
    assert dump(world.store) == stored


def test_the_sweep_finds_what_no_event_announced(world, user_home):
    world.transcripts = user_home / ".claude/projects/app"
    world.write("Hello", PNPM)
    assert [sweep(world.store, world.settings) for _ in range(2)] == [1, 0]
    assert world.norm().live


def test_a_transcript_read_as_it_grows_gives_what_one_reading_does(world):
    path = world.write(*ROUGH, PNPM)
    whole = path.read_bytes()
    for end in [*range(150, len(whole), 97), len(whole)]:
        path.write_bytes(whole[:end])
        world.scan()
    assert world.json("sessions") == world.json("score", path)
    assert len(evidence_of(world.store, world.norm().id)) == 1


def test_a_forks_copied_acts_count_once_whichever_is_read_first(world):
    for name in ("resume_fork.3", "resume_fork", "resume_fork.2"):
        world.scan(RECORDED / f"claude/{name}.jsonl")
    assert (total(world, "human_prompts"), total(world, "tool_errors")) == (4, 1)


def test_sessions_whose_rows_are_numbered_alike_are_not_forks(world):
    world.transcripts.mkdir(exist_ok=True)
    for name in "ab":
        row = user(PNPM, uuid="u1", sessionId=name)
        (world.transcripts / f"{name}.jsonl").write_bytes(encode(row))
    world.scan()
    assert total(world, "human_prompts") == 2
    assert world.norm().level == "high"


def test_a_subagents_file_belongs_to_its_parent(world):
    for name in ("subagent.child", "subagent"):
        world.scan(RECORDED / f"claude/{name}.jsonl")
    (session,) = world.json("sessions", "--all")
    assert session["transcript"].endswith("subagent.jsonl")
    assert (session["mode"], session["counts"]["tool_errors"]) == ("interactive", 1)


def test_a_moved_or_copied_transcript_counts_once(world):
    path = world.teach(PNPM)
    moved = path.rename(path.with_name("moved.jsonl"))
    world.scan()
    assert [item["transcript"] for item in evidence_of(world.store, world.norm().id)] == [
        str(moved)
    ]
    shutil.copy(moved, path)
    world.scan()
    assert total(world, "human_prompts") == 2
    assert len(evidence_of(world.store, world.norm().id)) == 1


def test_a_headless_run_has_no_human_signals_and_teaches_nothing(world):
    world.scan(world.write(*ROUGH, PNPM, mode="headless"))
    assert [(each["signals"], each["score"]) for each in world.json("sessions")] == [([], 0)]
    assert world.norms() == []


def test_geminis_first_prompt_counts_as_a_persons_once_a_second_follows(world, tmp_path):
    path = tmp_path / "session.jsonl"
    text = (RECORDED / "gemini/headless_plain.jsonl").read_text().replace("List the files", PNPM)
    path.write_text(text)
    world.scan(path)
    assert world.norm().level == "low"
    second = {"id": "b", "timestamp": "2027-01-02T17:00:00Z", "type": "user", "content": "Thanks"}
    path.write_text(text + json.dumps(second) + "\n")
    world.scan(path)
    assert world.norm().level == "medium"


def test_an_unreadable_transcript_is_set_aside_and_retried_when_mended(world):
    path = world.write("Hello", NO_FORCE, session="bad")
    good = path.read_bytes()
    path.write_bytes(b"\0garbage\n" * 9)
    world.emit("SessionEnd", "bad", transcript_path=path)
    world.work("good", "Hello", PNPM)
    assert [session["session_id"] for session in world.json("sessions")] == ["good"]
    assert world.store.column("SELECT path FROM transcripts WHERE problem != ''") == [str(path)]
    path.write_bytes(good)
    world.scan()
    assert len(world.norms()) == 2
    assert world.store.column("SELECT path FROM transcripts WHERE problem != ''") == []


def test_a_pipe_or_a_broken_event_stalls_nothing(world, tmp_path):
    os.mkfifo(tmp_path / "pipe")
    world.emit("SessionEnd", transcript_path=tmp_path / "pipe")
    for number, text in enumerate(["", "[]", json.dumps({"moment": 1})]):
        Path(world.store.home.waiting_events, f"{number}.json").write_text(text)
    world.work("good", "Hello", PNPM)
    assert world.norm().live


def test_score_and_scan_name_the_file_that_they_cannot_read(world, tmp_path):
    (tmp_path / "notes.txt").write_text("Dear diary\n")
    good = world.write("Hello")
    result = world.hookd("score", tmp_path / "notes.txt", good, "--json", status=1)
    assert "notes.txt" in result.stderr
    assert len(json.loads(result.stdout)) == 1
    assert "notes.txt" in world.hookd("scan", tmp_path / "notes.txt", status=1).stderr
    assert "does not exist" in world.hookd("scan", tmp_path / "nowhere", status=1).stderr


def test_several_processes_read_what_one_does(world, tmp_path):
    for _ in range(4):
        world.write(*ROUGH, agent("x" * 3_000_000), PNPM)
    results = []
    for jobs in (1, 3):
        env = {"HOOKD_HOME": str(tmp_path / f"jobs{jobs}")}
        assert world.json("scan", world.transcripts, "--jobs", jobs, env=env)["read"] == 4
        results.append([world.json(name, env=env) for name in ("sessions", "norms")])
    assert results[0] == results[1]


def test_new_weights_rescore_stored_sessions(world):
    world.scan(world.write(*ROUGH))
    maintain(world.store, Settings(FrictionSettings(correction=10, interrupt=0)))
    assert world.json("sessions")[0]["score"] == 30


def test_messages_expire_and_evidence_outlives_its_transcript(world, clock):
    world.scan(world.write(*ROUGH, PNPM, at=time.time() - 200 * DAY))
    shutil.rmtree(world.transcripts)
    prune(world.store, world.settings)
    assert world.files_holding("null case")
    clock.advance(91 * DAY)
    prune(world.store, world.settings)
    maintain(world.store, world.settings)
    world.store.flush_log()
    assert world.files_holding("null case") == world.files_holding("login page") == []
    assert total(world, "corrections") >= 3
    assert "use pnpm, not npm" in world.hookd("norms", "show", world.norm().id).stdout
