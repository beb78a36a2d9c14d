import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.config.friction import FrictionSettings
from hookd.friction.score import BEFORE_COMMIT, ERROR_CAP, PLAN_DIALOGUE, Mark, Part, score

DEFAULTS = FrictionSettings()
ROUND = FrictionSettings(
    correction=10, interrupt=4, rejection=2, tool_error=1, tool_error_cap=2.5, plan_factor=0.5
)

any_marks = st.lists(
    st.builds(
        Mark,
        st.sampled_from(["interrupt", "rejection", "correction", "tool_error", "commit"]),
        st.just(1),
        st.sampled_from([None, "shell", "plan", "question"]),
    ),
    max_size=40,
)


def marks(*kinds, call=None):
    return [Mark(kind, line, call) for line, kind in enumerate(kinds, 1)]


def total(*kinds, call=None):
    return score(marks(*kinds, call=call), DEFAULTS).total


def test_a_calm_session_scores_nothing():
    assert total() == total("commit") == 0


def test_each_signal_adds_its_configured_weight():
    result = score(marks("correction", "interrupt", "rejection", "tool_error"), ROUND)
    assert result.parts == [Part(10), Part(4), Part(2), Part(1)]
    assert result.total == 17


def test_only_friction_before_the_last_commit_is_discounted():
    result = score(marks("correction", "commit", "interrupt", "commit", "correction"), ROUND)
    discounted = [Part(5, BEFORE_COMMIT), Part(0), Part(2, BEFORE_COMMIT), Part(0)]
    assert result.parts == [*discounted, Part(10)]


def test_the_cap_on_tool_errors_goes_to_the_latest():
    result = score(marks("tool_error", "tool_error", "commit", "tool_error", "tool_error"), ROUND)
    assert result.parts == [
        Part(0, ERROR_CAP),
        Part(0.25, f"{ERROR_CAP}, {BEFORE_COMMIT}"),
        *(Part(0), Part(1), Part(1)),
    ]


@pytest.mark.parametrize("call", ["plan", "question"])
def test_sending_back_a_plan_weighs_less_but_a_correction_of_it_does_not(call):
    result = score(marks("rejection", "correction", call=call), ROUND)
    assert result.parts == [Part(1, PLAN_DIALOGUE), Part(10)]


def test_by_default_tool_errors_and_plan_dialogue_do_not_make_high_friction():
    assert (
        total(*["tool_error"] * 1000) + total(*["rejection"] * 10, call="plan") < DEFAULTS.threshold
    )


def test_by_default_one_correction_is_not_high_friction_even_among_tool_errors():
    assert total("correction", *["tool_error"] * 1000) < DEFAULTS.threshold


def test_by_default_a_commit_turns_two_corrections_into_productive_friction():
    assert total("correction", "correction") >= DEFAULTS.threshold
    assert total("correction", "correction", "commit") < DEFAULTS.threshold


@given(any_marks)
def test_the_parts_explain_the_total(marks):
    result = score(marks, DEFAULTS)
    assert len(result.parts) == len(marks)
    assert result.total == pytest.approx(sum(part.points for part in result.parts))
    for mark, part in zip(marks, result.parts, strict=True):
        full = getattr(DEFAULTS, mark.kind, 0)
        assert 0 <= part.points <= full
        assert bool(part.note) == (part.points < full)


@given(any_marks, st.sampled_from(["interrupt", "rejection", "correction", "tool_error"]))
def test_more_friction_never_lowers_the_score_and_a_commit_never_raises_it(marks, kind):
    before = score(marks, DEFAULTS).total
    assert score([*marks, Mark(kind, 1)], DEFAULTS).total >= before - 1e-6
    assert score([*marks, Mark("commit", 1)], DEFAULTS).total <= before + 1e-6
