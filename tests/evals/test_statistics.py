from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.evals.statistics import fisher_p, sign_flip_p, standard_error


@given(st.lists(st.integers(-3, 3), max_size=9))
def test_the_paired_test_agrees_with_trying_every_sign(thirds):
    signs = list(product((1, -1), repeat=len(thirds)))
    totals = [sum(a * b for a, b in zip(each, thirds, strict=True)) for each in signs]
    expected = sum(total >= sum(thirds) for total in totals) / len(signs)
    assert sign_flip_p([third / 3 for third in thirds]) == pytest.approx(expected)


def test_fishers_test_gives_the_tea_tasting_figures():
    assert fisher_p(4, 0, 4) == pytest.approx(1 / 70)
    assert fisher_p(3, 1, 4) == pytest.approx(17 / 70)


def test_the_standard_error_counts_noise_and_not_difficulty():
    assert standard_error([[1, 1], [0, 0]]) == 0
    assert standard_error([[1, 0], [0, 0]]) == pytest.approx(0.25)
