import pytest

from hookd.friction import classes, pasted
from hookd.friction.features import features
from hookd.friction.lexicon import CUES, read, sections
from hookd.friction.phrases import PhraseTable
from hookd.friction.words import UNSPACED_FROM, words_of
from hookd.harnesses.session import Message

LANGUAGES = sorted(path.stem for path in CUES.glob("*.txt"))
CLASSES = {
    *(classes.OBJECTIONS | classes.FAILURES | classes.HINTS | classes.REQUESTS),
    *classes.CALM,
    *classes.NEUTRAL,
}


def matches(phrase, text):
    return bool(PhraseTable([("cue", phrase)]).find(words_of(text)))


def facts(text, **setting):
    return features(Message("m", 1, 0.0, text, index=1, **setting))


@pytest.mark.parametrize(
    ("phrase", "yes", "no"),
    [
        ("roll_back|undo it", "roll back it", "roll it"),
        ("not [really] good", "not good", "not very good"),
        ("fail*", "it FAILED", "unfailing"),
        ("you *ed", "you deleted it", "you need it"),
        ("why ~ you", "why on earth did you", "why, you"),
        ("why ~ you", "why you", "why on this earth did you"),
        ("^ no", "- no", "say no"),
        (". stop .", "please, stop", "stop it"),
        ("sure ?", "sure?!", "sure."),
        ("not _", "not src/app.py", "not app"),
        ("まだ ~~ ない", "まだ全然動かない", "まだ。ない"),
    ],
)
def test_the_phrase_syntax(phrase, yes, no):
    assert matches(phrase, yes)
    assert not matches(phrase, no)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_language_has_phrases_for_every_class(language):
    assert set(sections(language)) - {"spelling", "ordinary"} == CLASSES


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_phrase_holds_a_word_that_could_never_match(language):
    table = dict(sections(language))
    rewritten = {
        written
        for written, meant in (entry.split("=") for entry in table.pop("spelling"))
        if written not in meant.split("_")
    }
    table.pop("ordinary", None)
    choices = {
        choice
        for phrases in table.values()
        for phrase in phrases
        for slot in phrase.split()
        for choice in slot.strip("[]").split("|")
        if choice != "_" and not slot.startswith("~")
    }
    words = {w for c in choices for w in (c if c >= UNSPACED_FROM else c.split("_"))}
    words -= set("^$.,?@")
    assert not words & rewritten
    assert [word for word in words if words_of(word.strip("*"))[1:-1] != [word.strip("*")]] == []


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "no, the die cast model was also fine"),
        ("en", "kubectl"),
        ("de", "falsch"),
        ("pt", "no arquivo não aparece nada"),
        ("es", "el botón no hace nada"),
        ("fr", "ça n'est pas bon"),
        ("ru", "build опять красный"),
        ("zh", "build 失敗"),
        ("ja", "build が失敗"),
    ],
)
def test_a_text_is_read_in_its_language(language, text):
    assert read(text).language == language


def test_english_words_count_inside_another_script():
    assert "undo" in facts("それ revert して")


def test_a_cue_inside_a_name_or_code_does_not_fire():
    assert not facts("open broken_links.py and `revert`") & {"broken", "undo"}


def test_what_is_only_supposed_reports_nothing():
    assert "broken" in facts("the build fails")
    assert "broken" not in facts("tell me if the build fails")
    assert "broken" in facts("if I click it, the page crashes")
    assert "broken" not in facts("失敗した場合は通知")


def test_the_same_request_again_is_noticed():
    earlier = "Center the header above the table"
    assert "repeats" in facts("center the header please", previous_text=earlier)
    assert "repeats" not in facts("write release notes", previous_text=earlier)


@pytest.mark.parametrize("line", ["me@box:~/app$ make it so", "me@box app % make it so"])
def test_a_shell_prompt_marks_a_pasted_line(line):
    assert pasted.split(line).pasted == line


def test_output_and_code_are_parted_from_typed_words():
    text = "look at this\n$ make test\n```\nnot good\n```\nTypeError: x is null\nany idea?"
    assert pasted.split(text).typed == "look at this\nany idea?"
    assert pasted.shows_failure(pasted.split(text).pasted)
    assert not pasted.shows_failure("12 passed, 0 failed, 0 errors")
