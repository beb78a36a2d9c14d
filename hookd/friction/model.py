"""Turn a message's features into a probability: a sum of weights, plus shallow decision trees.

The weights say what each feature means alone. The trees say what features mean together, such as
an "ok" that is followed by a "but".
"""

import math
import struct
from collections.abc import Set
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("weights.json")

_MOST_LEAVES = 16  # of a tree: the bits of one "H" in a struct


class Model:
    """A tree is a number, or `[feature, the tree if it is absent, the tree if it is present]`.

    All trees are walked at once, with a bit for each leaf. A feature that is present rules out the
    leaves on its absent side, and the first leaf left in a tree is where a walk would have ended.
    """

    def __init__(self, bias: float, weights: dict[str, float], trees: list[Any]) -> None:
        self.bias, self.weights, self.trees = bias, weights, trees
        self._rules_out: dict[str, int] = {}
        self._leaves: list[dict[int, float]] = []
        self._first_leaves = 0
        for number, tree in enumerate(trees):
            self._leaves.append({})
            self._first_leaves |= 1 << number * _MOST_LEAVES
            self._index(tree, number * _MOST_LEAVES)

    def probability(self, features: Set[str]) -> float:
        ruled_out = 0
        for feature in features:
            ruled_out |= self._rules_out.get(feature, 0)
        reached = (ruled_out + self._first_leaves) & ~ruled_out
        bits = struct.unpack(
            f"<{len(self.trees)}H", reached.to_bytes(2 * len(self.trees), "little")
        )
        terms = [self.bias, *map(self.weights.__getitem__, self.weights.keys() & features)]
        terms += map(dict.__getitem__, self._leaves, bits)
        # fsum gives the same result in any order, and a set's order differs between runs.
        return 1 / (1 + math.exp(-math.fsum(terms)))

    def _index(self, tree: Any, shift: int) -> int:
        """Give the next bits of the latest tree to these leaves, and return them."""
        leaves = self._leaves[-1]
        if type(tree) is not list:
            bit = 1 << len(leaves)
            leaves[bit] = tree
            return bit
        feature, absent, present = tree
        bits = self._index(absent, shift)
        self._rules_out[feature] = self._rules_out.get(feature, 0) | bits << shift
        return bits | self._index(present, shift)
