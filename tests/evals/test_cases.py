import json
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hookd.core.errors import HookdError
from hookd.evals.cases import load_suite
from tests.evals.parts import entry

shares_a_folder = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


def splits(path):
    return {case.id: case.split for case in load_suite([path]).cases}


def test_a_split_does_not_move_when_cases_are_added_or_reordered(cases_file):
    few = [entry(n) for n in range(30)]
    before = splits(cases_file(few))
    after = splits(cases_file([*(entry(n) for n in range(30, 60)), *reversed(few)]))
    assert before.items() <= after.items()
    assert set(before.values()) == {"train", "selection", "held_out"}


@shares_a_folder
@given(st.lists(st.tuples(st.integers(0, 12), st.integers(0, 8)), max_size=14))
def test_no_session_and_no_prompt_lands_on_both_sides(cases_file, pairs):
    path = cases_file([entry(n, session=f"s{s}" if s else "") for n, s in pairs])
    cases = load_suite([path]).cases
    for shared in ("prompt", "session"):
        held = {getattr(case, shared) for case in cases if case.split == "held_out"}
        seen = {getattr(case, shared) for case in cases if case.split != "held_out"}
        assert held & seen <= {""}


def test_a_case_follows_the_split_of_its_session(cases_file):
    others = [entry(n, session="s") for n in range(1, 9)]
    assert set(splits(cases_file([entry(0, "held_out", session="s"), *others])).values()) == {
        "held_out"
    }


@pytest.mark.parametrize(
    "other",
    [
        entry(2, "train", session="s"),
        entry(2, "train", prompt=" NOTE  1"),
        entry(2, prompt="note 1", origin="model"),
    ],
)
def test_a_leak_across_the_seal_is_refused(cases_file, other):
    with pytest.raises(HookdError, match=r"held.out"):
        load_suite([cases_file([entry(1, "held_out", session="s"), other])])


@pytest.mark.parametrize("origin", ["model", "synthetic", "anything else"])
def test_a_model_made_case_trains_and_never_accepts(cases_file, origin):
    path = cases_file([entry(1, "held_out", origin=origin), entry(2, "held_out")])
    assert splits(path) == {"1": "train", "2": "held_out"}


def test_what_cannot_be_trusted_or_judged_is_left_out_with_a_reason(cases_file):
    path = cases_file(
        [
            entry(1, origin="harvested"),
            entry(2, origin="harvested", reviewed=True),
            entry(3, checks=[]),
            entry(4, checks=[], expected_output="A short note"),
            entry(5, prompt="note 2"),
        ]
    )
    suite = load_suite([path])
    assert [case.id for case in suite.cases] == ["2"]
    for (_, reason), word in zip(
        suite.left_out, ["review", "no checks", "--judge", "repeats"], strict=True
    ):
        assert word in reason
    assert [case.id for case in load_suite([path], has_judge=True).cases] == ["2", "4"]


def test_a_bare_list_of_queries_is_a_trigger_corpus(tmp_path):
    path = tmp_path / "triggers.json"
    path.write_text(
        '[{"query": "a", "should_trigger": true}, {"query": "b", "should_trigger": false}]'
    )
    assert [case.should_trigger for case in load_suite([path]).split("trigger")] == [True, False]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_how_a_file_was_saved_changes_nothing(cases_file, encoding):
    path = cases_file([entry("заметка")])
    clean = load_suite([path]).hash
    text = json.dumps(json.loads(path.read_text()), indent=2, ensure_ascii=False)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert load_suite([path]).hash == clean


def test_the_hash_covers_checks_and_input_files(cases_file, tmp_path):
    (tmp_path / "input.txt").write_text("one")
    hashes = {
        load_suite([cases_file([entry(1, expect=word, files=["input.txt"])])]).hash for word in "ab"
    }
    (tmp_path / "input.txt").write_text("two")
    assert len(hashes | {load_suite([tmp_path / "cases.json"]).hash}) == 3


@pytest.mark.parametrize(
    ("mistake", "named"),
    [
        ({"checks": [{"output_contain": "x"}]}, "unknown key"),
        ({"checks": [{}]}, "exactly one key"),
        ({"checks": [{"output_contains": ""}]}, "output_contains"),
        ({"checks": [{"command": "a\0"}]}, "NUL"),
        ({"checks": [{"output_matches": "("}]}, "unterminated"),
        ({"checks": [{"tool_calls": "be nice"}]}, "not a check"),
        ({"checks": [{"file_exists": "../x"}]}, "inside the workspace"),
        ({"split": "heldout"}, "split"),
        ({"allowed_tools": ["Bash"]}, "allowed_tools"),
        ({"commit": "--help"}, "commit"),
        ({"files": ["../outside"]}, "not a file in its folder"),
        ({"files": ["cases.json"]}, "not a file in its folder"),
    ],
)
def test_a_mistake_is_named(cases_file, mistake, named):
    with pytest.raises(HookdError, match=named):
        load_suite([cases_file([entry(1) | mistake])])


_VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(max_size=5)
    | st.sampled_from(["\0", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("command"), inner),
    max_leaves=4,
)


@shares_a_folder
@given(st.sampled_from(["id", "prompt", "checks", "files", "workspace", "session"]), _VALUES)
def test_any_value_gives_cases_or_an_expected_error(cases_file, key, value):
    with suppress(HookdError):
        suite = load_suite([cases_file([entry(1) | {key: value}])])
        assert len(suite.cases) + len(suite.left_out) == 1 and suite.hash


def test_one_prompt_in_two_sessions_is_one_piece_of_evidence(cases_file):
    path = cases_file([entry(n, expect=str(n), prompt="same", session=f"s{n}") for n in (1, 2)])
    first, second = load_suite([path]).cases
    assert first.group == second.group
