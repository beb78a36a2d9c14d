import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.norms.confidence import STRENGTHS, Entry, after_absence, fold, level_of


def ledgers(*kinds):
    entry = st.builds(Entry, st.integers(0, 9), st.sampled_from(kinds), st.text("abc", max_size=3))
    return st.lists(entry, min_size=1, max_size=40)


def confidence(*kinds):
    return fold(Entry(at, kind, f"s{at}") for at, kind in enumerate(kinds))[-1].confidence


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (["stated"], 0.6),
        (["stated", "stated"], 0.84),
        (["hinted"], 0.3),
        (["stated", "contrary"], 0.24),
        (["stated", *["followed"] * 200], 0.79),
        (["lesson"] * 9, 0.45),
    ],
)
def test_confidence_is_as_documented(kinds, expected):
    assert confidence(*kinds) == expected


def test_levels_begin_at_their_bounds():
    assert list(map(level_of, (0.4999, 0.5, 0.7999, 0.8))) == ["low", "medium", "medium", "high"]


def test_saying_it_again_in_one_session_adds_nothing():
    assert fold([Entry(1, "stated", "s"), Entry(2, "stated", "s")])[-1].confidence == 0.6


def test_only_a_long_absence_costs():
    assert [after_absence(0.8, sessions) for sessions in (0, 20, 420)] == [0.8, 0.8, 0.4]


@given(ledgers(*STRENGTHS, "contrary"), st.randoms())
def test_order_of_arrival_does_not_matter(entries, random):
    steps = fold(entries)
    assert fold(random.sample(entries * 2, 2 * len(entries))) == steps
    assert all(0 <= step.confidence <= 1 for step in steps)


@given(ledgers("followed", "quiet", "lesson", "doubted", "imported"))
def test_nothing_but_a_persons_word_makes_a_norm_high(entries):
    assert level_of(fold([Entry(-1, "stated", "first"), *entries])[-1].confidence) == "medium"
