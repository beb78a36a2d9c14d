import ast
from pathlib import Path

import pytest

from hookd.core import terms as module
from hookd.core.terms import terms, triggered


@pytest.mark.parametrize(
    "forms",
    [
        "commit commits committed Committing",
        "dependency dependencies",
        "merge merges merged merging",
        "push pushes pushing",
        "тест тесты тестов тестами",
        "español ESPANOL",
    ],
)
def test_the_forms_of_a_word_are_one_term(forms):
    assert len(terms(forms)) == 1


def test_text_without_spaces_gives_pairs_of_characters_and_its_latin_words():
    assert terms("用pnpm安装依赖") == {"用", "pnpm", "安装", "装依", "依赖"}


def test_a_cue_needs_all_its_terms():
    assert triggered(["", "deploy", "cach queu"], terms("Flush the cache, then the queues."))
    assert not triggered(["", "cach queu"], terms("Flush the cache"))


def test_the_module_imports_nothing():
    tree = ast.parse(Path(module.__file__).read_text(encoding="utf-8"))
    assert not [node for node in ast.walk(tree) if isinstance(node, ast.Import | ast.ImportFrom)]
