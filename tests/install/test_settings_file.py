import json
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from hookd.core.errors import HookdError
from hookd.harnesses.settings_file import SettingsFile

TEXT = st.text('ab"\\/*,:[]{} é語\n', max_size=6)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
HOOKS = st.fixed_dictionaries({}, optional={"Stop": st.lists(VALUES, max_size=2), "x": VALUES})
DOCUMENTS = st.fixed_dictionaries({}, optional={"a": VALUES, "hooks": HOOKS, "z": VALUES})
GAPS = ["", "", " ", "\n", "\n\t", "\r\n  ", ' /* "], */ ', " // it's \"}, \n", "/**/"]
KEYS = ("hooks", "Stop")


@st.composite
def spelt(draw, value):
    """JSON text with any white space and comments between its tokens."""

    def gap():
        return draw(st.sampled_from(GAPS))

    def spell(value):
        if isinstance(value, dict):
            items = [f"{spell(key)}:{spell(item)}" for key, item in value.items()]
            return f"{gap()}{{{','.join(items) or gap()}}}{gap()}"
        if isinstance(value, list):
            return f"{gap()}[{','.join(map(spell, value)) or gap()}]{gap()}"
        return gap() + json.dumps(value, ensure_ascii=False) + gap()

    return draw(st.sampled_from(["", "\ufeff"])) + spell(value)


def edit(path, memory, change):
    file = SettingsFile(path, memory, comments=True)
    change(file)
    path.write_bytes(file.content())
    return SettingsFile(path, memory, comments=True).get((), {})


@settings(max_examples=200)
@given(DOCUMENTS, VALUES, st.data())
def test_adding_changes_one_value_and_removing_gives_back_every_byte(document, value, data):
    original = data.draw(spelt(document)).encode()
    hooks = document.get("hooks", {})
    present = hooks.get("Stop", [])
    with tempfile.TemporaryDirectory() as folder:
        path, memory = Path(folder, "settings.json"), {}
        path.write_bytes(original)
        added = edit(path, memory, lambda file: file.append(KEYS, value))
        assert added == document | {"hooks": hooks | {"Stop": [*present, value]}}
        edit(path, memory, lambda file: file.remove((*KEYS, len(present))))
        assert path.read_bytes() == original


@given(st.lists(VALUES, min_size=2, max_size=4), st.data())
def test_any_entry_can_be_removed_whatever_surrounds_it(items, data):
    index = data.draw(st.integers(0, len(items) - 1))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "settings.json")
        path.write_bytes(data.draw(spelt({"list": items})).encode())
        left = edit(path, {}, lambda file: file.remove(("list", index)))
    assert left == {"list": items[:index] + items[index + 1 :]}


def test_an_addition_follows_the_files_own_layout(tmp_path):
    path = tmp_path / "settings.json"
    path.write_bytes(b'{\r\n\t"theme": "dark" // mine\r\n}\r\n')
    edit(path, {}, lambda file: file.append(("list",), 1))
    expected = b'{\r\n\t"theme": "dark", // mine\r\n\t"list": [\r\n\t\t1\r\n\t]\r\n}\r\n'
    assert path.read_bytes() == expected


def test_of_two_members_with_one_name_the_last_is_edited(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text('{"list": [1], "list": [2]}')
    assert edit(path, {}, lambda file: file.append(("list",), 3)) == {"list": [2, 3]}


@pytest.mark.parametrize(
    "text", ['{"a": "' + "\\" * 200_001, "{" + "/*" * 200_000, "[" * 200_000], ids=len
)
def test_a_large_malformed_file_is_refused(tmp_path, text):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(HookdError, match="not valid JSON"):
        SettingsFile(tmp_path / "settings.json", {}, comments=True)
