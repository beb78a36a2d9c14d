"""Turn a message's features into a probability: a sum of weights, plus shallow decision trees.

The weights say what each feature means alone. The trees say what features mean together, such as
an "ok" that is followed by a "but".
"""

import math
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, slots=True)
class Model:
    bias: float
    weights: dict[str, float]
    trees: list[Any]
    """A tree is a number, or `[feature, the tree if it is absent, the tree if it is present]`."""

    def probability(self, features: Set[str]) -> float:
        terms = [self.bias, *(self.weights.get(feature, 0.0) for feature in features)]
        for tree in self.trees:
            while type(tree) is list:
                tree = tree[2] if tree[0] in features else tree[1]
            terms.append(tree)
        # fsum gives the same result in any order, and a set's order differs between runs.
        return 1 / (1 + math.exp(-math.fsum(terms)))
