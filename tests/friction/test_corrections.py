import json
import subprocess
import sys
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hookd.friction import corrections
from hookd.friction.classes import PLAIN_WORDS
from hookd.friction.corrections import detect
from hookd.friction.features import features
from hookd.harnesses.session import Message
from tests.transcripts import agent, human, write_session

# The agent's last words and calls before a message.
SETTINGS = [
    {"agent_said": "Done.", "index": 1},
    {"agent_said": "I added the parser and its tests.", "agent_did": ("edit", "shell"), "index": 5},
    {"agent_said": "Shall I go on?", "agent_did": ("read",), "index": 2},
]


def judged(text, **setting):
    return detect(Message("m", 1, 0.0, text, **(setting or SETTINGS[1])))


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    "text",
    [
        "No problem, go ahead",
        "Add an undo button",
        "Stop the dev server",
        "haz un segundo intento",
        "No errors here. Commit it.",
        "If the upload fails, show a toast",
        "No, that's fine",
        "No, thanks. That's all for today.",
        "Show a message when the upload fails.",
        'Add a "No results" state to the list.',
        "Perfect, no changes needed.",
        "Great, the tests no longer fail.",
        "That fixed the crash.",
        "問題ないです。進めてください",
        "没问题，提交吧",
        "Нет проблем, делай",
        "No arquivo principal, crie a rota",
    ],
)
def test_a_harmless_use_of_an_objecting_word_is_no_correction(text, setting):
    assert not judged(text, **setting).is_correction


@pytest.mark.parametrize("setting", SETTINGS)
@pytest.mark.parametrize(
    "text",
    [
        "You missed the null case",
        "You forgot to update the docs.",
        "You removed my comments!",
        "Third time: read the file first",
        "Нет, не так, верни как было",
        "違う、やり直して",
        "不对，你改错文件了",
        "還是不行",
        "Das funktioniert immer noch nicht",
        "Sigue sin compilar",
        "Ça ne fonctionne toujours pas",
        "Ainda não está funcionando",
        'Traceback (most recent call last):\n  File "run.py", line 2\nValueError: bad port',
    ],
)
def test_objections_and_failure_reports_are_corrections(text, setting):
    assert judged(text, **setting).is_correction


def test_a_lone_no_objects_unless_it_answers_a_question():
    assert judged("Nope.", agent_said="It should work now.", index=2).is_correction
    assert not judged("Nope.", agent_said="Shall I commit?", index=2).is_correction


def test_a_bug_report_that_opens_a_session_is_no_correction():
    assert judged("The export doesn't work").is_correction
    assert not judged("The export doesn't work", index=0).is_correction


def test_a_first_message_can_correct_work_that_something_else_started():
    assert judged("No, that's the wrong file", index=0, agent_did=("edit",)).is_correction


def test_a_slash_command_is_no_correction():
    assert not judged("/debug it still fails", index=3, channel="command").is_correction


@pytest.mark.parametrize("stop", ["interrupt", "rejection"])
def test_stopping_the_agent_makes_the_next_words_likelier_to_correct_it(stop):
    calm = judged("use the script", **SETTINGS[1])
    stopped = judged("use the script", after=stop, **SETTINGS[1])
    assert stopped.probability > calm.probability


def test_a_detection_names_its_cues_in_plain_words():
    cues = judged("No, you forgot the index. Revert that.").cues
    assert {"opens with no", "says what the agent missed or broke", "asks to undo"} <= set(cues)
    assert "pastes failure output" in judged("```\nfatal: bad object HEAD\n```").cues


def test_cue_names_survive_being_joined_by_commas():
    assert not any("," in words for words in PLAIN_WORDS.values())


@pytest.mark.parametrize(
    "variant",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("'", "’"),
        lambda text: text.replace(" ", "\xa0"),
        lambda text: unicodedata.normalize("NFD", text),
    ],
)
@pytest.mark.parametrize(
    "text", ["No, it doesn't load.\nYou didn't test it", "Ça n'est pas réglé", "まだダメです"]
)
def test_how_a_text_was_encoded_or_typed_changes_nothing(text, variant):
    assert judged(variant(text)) == judged(text)


@pytest.mark.parametrize("unit", ["a_b.c/", "no ", "`", "まだ", "\n", "x"])
def test_the_middle_of_a_huge_text_is_never_read(unit):
    def of(text):
        return features(Message("m", 1, 0.0, text, index=1))

    side = unit * 1_000_000
    assert of(side + " you broke it, revert " + side) == of(unit * 2000)


def test_words_after_a_long_paste_are_read():
    log = "12:00:01 GET /items 200\n" * 5000
    assert "asks to undo" in judged(log + "that is wrong, revert it").cues


@given(st.text(st.characters()) | st.text("no't ?.,`_*|^$@~まだ不не\n"))
def test_any_text_gets_a_probability_and_every_correction_a_reason(text):
    detection = judged(text)
    assert 0 <= detection.probability <= 1
    assert detection.cues or not detection.is_correction


def test_results_do_not_depend_on_the_order_of_sets_and_need_no_numpy():
    script = (
        "import sys\n"
        "from hookd.friction.corrections import Message, detect\n"
        "print(detect(Message('', 1, 0, 'hmm no, why is it still not there? revert', index=2)))\n"
        "assert 'numpy' not in sys.modules"
    )
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env={"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(outputs) == 1


@pytest.mark.parametrize("changed", ["cues/ja.txt", "weights.json"])
def test_the_version_changes_with_the_cues_and_the_weights(changed, tmp_path):
    package = corrections.WEIGHTS.parent.parent
    subprocess.run(["cp", "-R", package, tmp_path], check=True)

    def version():
        script = "from hookd.friction.corrections import *; print(DETECTOR_VERSION, end='')"
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)

    assert version() == corrections.DETECTOR_VERSION
    with open(tmp_path / "hookd/friction" / changed, "a") as file:
        file.write("\n")
    assert version() != corrections.DETECTOR_VERSION


def test_the_score_command_shows_the_line_and_cues_of_a_correction(hookd, tmp_path):
    rows = ["Add a parser", agent(), human("You missed the null case"), agent(), "Thanks"]
    path = write_session(tmp_path, "one", tmp_path, *rows)
    [session] = json.loads(hookd("score", path, "--json").stdout)
    [signal] = session["signals"]
    assert (signal["kind"], signal["line"]) == ("correction", 4)
    assert "says what the agent missed or broke" in signal["cues"]
