import json
import shlex
import subprocess

import pytest

from tests.world import PNPM, ROUGH

AGENT = {"CLAUDECODE": "1"}
LESSON = {"line": 4, "trigger": "when parsing input", "action": "Handle null values explicitly"}


@pytest.fixture
def rough(world):
    world.work("rough", *ROUGH)
    return world


def answering(text):
    return f"sh -c {shlex.quote(f'cat >/dev/null; echo {shlex.quote(text)}')}"


def test_the_offered_command_records_a_low_norm_that_cites_the_person(rough):
    (command,) = [line for line in rough.told().splitlines() if " lesson --session" in line]
    subprocess.run(command.replace("--line N", "--line 4"), shell=True, check=True)
    (norm,) = rough.json("norms")
    (evidence,) = norm["evidence"]
    assert (norm["level"], evidence["kind"], evidence["line"]) == ("low", "lesson", 4)
    assert "null case" in evidence["quote"]
    assert rough.told(session="later") == ""
    rough.hookd("norms", "confirm", norm["id"])
    assert "One instruction" in rough.told(session="later")


def test_an_act_with_no_words_is_cited_without_a_quote(rough):
    assert "- line 9, interrupt" in rough.told().splitlines()


@pytest.mark.parametrize("citation", [[], ["--line", 2], ["--line", 3], ["--line", 99]])
def test_a_lesson_must_cite_a_human_signal(rough, citation):
    result = rough.hookd("lesson", "--action", "Be bold", *citation, status=1, env=AGENT)
    assert "line" in result.stderr
    assert rough.norms() == []


def test_lessons_never_go_live_or_retire_a_persons_norm(rough):
    rough.teach(PNPM)
    taught = rough.norm()
    for session in "abcd":
        rough.scan(rough.write(*ROUGH, session=session))
        arguments = ("--session", session, "--line", 4, "--action", "Use npm, not pnpm")
        rough.hookd("lesson", *arguments, env=AGENT)
    assert [norm for norm in rough.norms() if norm.live] == [taught]


def test_reflect_records_a_lesson_and_asks_once(rough):
    agent = answering(f"```json\n{json.dumps({'lesson': LESSON})}\n```")
    assert [each["outcome"] for each in rough.json("reflect", "--agent", agent)] == ["written"]
    assert (rough.norm().action, rough.norm().level) == (LESSON["action"], "low")
    assert rough.json("reflect", "--agent", agent) == []


def test_abstaining_is_a_success_that_settles_the_session(rough):
    (outcome,) = rough.json("reflect", "--agent", answering('{"lesson": null}'))
    assert outcome["outcome"] == "abstained"
    assert (rough.norms(), rough.told()) == ([], "")


@pytest.mark.parametrize(
    "agent",
    [
        "false",
        "true",
        answering("I found nothing."),
        answering("{}"),
        answering(json.dumps({"lesson": LESSON | {"line": 2}})),
    ],
)
def test_a_failed_or_garbled_call_is_not_abstention(rough, agent):
    for _ in range(2):
        result = rough.hookd("reflect", "--agent", agent, "--json", status=1)
        assert [each["outcome"] for each in json.loads(result.stdout)] == ["failed"]
    assert rough.norms() == []


def test_reflect_stays_inside_its_budget(rough):
    for _ in range(3):
        rough.scan(rough.write(*ROUGH))
    assert len(rough.json("reflect", "--agent", answering('{"lesson": null}'), "--limit", 2)) == 2
