import math

from hypothesis import given
from hypothesis import strategies as st

from hookd.friction.model import Model

NAMES = st.sampled_from("abcdef")
LEAVES = st.integers(-9, 9).map(lambda tenths: tenths / 10)


def trees(depth):
    if not depth:
        return LEAVES
    return st.tuples(NAMES, trees(depth - 1), trees(depth - 1)).map(list) | LEAVES


def walk(tree, features):
    return walk(tree[1 + (tree[0] in features)], features) if type(tree) is list else tree


@given(st.lists(trees(4), max_size=4), st.sets(NAMES))
def test_the_model_gives_what_walking_each_tree_gives(forest, features):
    total = math.fsum([0.5, 2.0 * ("a" in features), *(walk(tree, features) for tree in forest)])
    assert Model(0.5, {"a": 2.0}, forest).probability(features) == 1 / (1 + math.exp(-total))
