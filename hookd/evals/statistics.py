"""Telling a real difference between two versions of a skill from the noise between runs."""

import math
from collections.abc import Sequence
from statistics import fmean, variance

# Differences are rounded to this many steps. Rounding is symmetric, so the test stays valid.
_STEPS = 120


def sign_flip_p(differences: Sequence[float]) -> float:
    """The exact chance of so large a total if each difference were as likely negative.

    This is the one-sided paired permutation test. It assumes only that the pairs are independent.
    """
    steps = [round(difference * _STEPS) for difference in differences]
    unit = math.gcd(*steps)
    if not unit:
        return 1.0
    # chances[n] is the chance that the positive differences add up to n units.
    chances = [1.0]
    for size in sorted(abs(step) // unit for step in steps if step):
        padding = [0.0] * size
        chances = [(a + b) / 2 for a, b in zip(chances + padding, padding + chances, strict=True)]
    return min(1.0, sum(chances[sum(step for step in steps if step > 0) // unit :]))


def fisher_p(passes_before: int, passes_after: int, runs: int) -> float:
    """The exact chance of so few passes afterwards, with `runs` on each side and no true change."""
    passes = passes_before + passes_after
    ways = sum(math.comb(runs, n) * math.comb(runs, passes - n) for n in range(passes_after + 1))
    return ways / math.comb(2 * runs, passes)


def mean_score(scores: Sequence[Sequence[float]]) -> float:
    """Here and below, `scores` has a row for each case and a column for each repeat."""
    return fmean(map(fmean, scores))


def standard_error(scores: Sequence[Sequence[float]]) -> float:
    """How far the mean would move if the same cases were run again."""
    noise = sum(variance(row) / len(row) for row in scores if len(row) > 1)
    return math.sqrt(noise) / len(scores)
