"""Trains the correction detector, and writes hookd/friction/weights.json.

python benchmarks/train_corrections.py CORPUS [--check]

CORPUS holds turns.jsonl and sessions/. This needs the `train` extra: numpy and scikit-learn.
"""

import argparse
import json
import math
import random
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from correction_data import Example, corpus_examples, training_examples
from scipy.sparse import csr_matrix
from sklearn.ensemble import GradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from hookd.friction.corrections import could_correct
from hookd.friction.features import features
from hookd.friction.model import WEIGHTS, Model

TREE_SHARE = 0.6
DIGITS = 4
# Half of the written examples are corrections. Weighted, they are as rare as in real use.
WRITTEN_WEIGHTS = {True: 0.4, False: 1.0}


def train(corpus: list[Example]) -> Model:
    """A model fitted to these labelled messages and to the written examples."""
    corpus = [example for example in corpus if could_correct(example.message)]
    written = [each for each in _in_real_settings(corpus) if could_correct(each.message)]
    found = [features(example.message) for example in corpus + written]
    names = sorted(set().union(*found))
    table = csr_matrix(np.array([[name in row for name in names] for row in found], np.float32))
    labels = np.array([example.is_correction for example in corpus + written])
    weights = np.array([1.0] * len(corpus) + [WRITTEN_WEIGHTS[e.is_correction] for e in written])

    line = LogisticRegression(C=0.2, solver="liblinear", intercept_scaling=10, random_state=0)
    line.fit(table, labels, sample_weight=weights)
    forest = GradientBoostingClassifier(
        n_estimators=240,
        learning_rate=0.05,
        max_depth=4,
        min_samples_leaf=10,
        max_features=0.1,
        subsample=0.6,
        random_state=0,
    )
    forest.fit(table, labels, sample_weight=weights)

    prior = math.log(weights[labels].sum() / weights[~labels].sum())
    return Model(
        bias=_rounded((1 - TREE_SHARE) * line.intercept_[0] + TREE_SHARE * prior),
        weights={
            name: _rounded((1 - TREE_SHARE) * weight)
            for name, weight in zip(names, line.coef_[0], strict=True)
        },
        trees=[
            _nested(tree.tree_, 0, names, TREE_SHARE * forest.learning_rate)
            for [tree] in forest.estimators_
        ],
    )


def _in_real_settings(corpus: list[Example]) -> list[Example]:
    """The written examples, each after a real turn, or the model would learn to tell them apart."""
    settings = [e.message for e in corpus if e.transcript and e.message.after == "none"]
    dice = random.Random(0)
    placed = []
    for example in training_examples():
        message, real = example.message, dice.choice(settings)
        if message.index:
            message = replace(message, index=real.index or 1)
            if message.after == "none" and "?" not in message.agent_said:
                message = replace(message, agent_said=real.agent_said, agent_did=real.agent_did)
        placed.append(replace(example, message=message))
    return placed


def _nested(tree: Any, node: int, names: list[str], scale: float) -> Any:
    if tree.children_left[node] < 0:
        return _rounded(scale * tree.value[node, 0, 0])
    sides = (tree.children_left[node], tree.children_right[node])
    return [names[tree.feature[node]], *(_nested(tree, side, names, scale) for side in sides)]


def _rounded(number: float) -> float:
    return round(float(number), DIGITS)


def as_json(model: Model) -> str:
    """One weight or tree to a line, so that a change can be read."""
    weights = json.dumps(model.weights, indent=0)
    trees = ",\n".join(json.dumps(tree, separators=(",", ":")) for tree in model.trees)
    return f'{{"bias": {model.bias},\n"weights": {weights},\n"trees": [\n{trees}\n]}}\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--check", action="store_true", help="compare, and write nothing")
    arguments = parser.parse_args()
    text = as_json(train(corpus_examples(arguments.corpus)))
    if not arguments.check:
        WEIGHTS.write_text(text, encoding="utf-8")
    elif text != WEIGHTS.read_text(encoding="utf-8"):
        sys.exit("The shipped weights differ from those that this corpus and these cues give.")


if __name__ == "__main__":
    main()
