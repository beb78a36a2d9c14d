"""A text as a list of plain words and the edges of its clauses."""

import re
import unicodedata

EDGES = frozenset("^,.?$")
UNSPACED_FROM = "\u2600"
"""From here on (emoji, kana and Han), each character is a word."""

NAME = "_"
"""Stands for a path, an identifier, or a span of code."""

_TOKEN = re.compile(
    r"[^\W\u2600-\U0010ffff]++|[,;:.!?\n()…—\u2600-\U0010ffff]| - "
    r"|(?<=[\u3040-\u9fff]) (?=[\u3040-\u9fff])"
)
_NAME = re.compile(r"`[^`\n]*+`|(?<![!-~])[@(\"]?[-\w~]*+(?:[./_\\:=]++[-\w#?&%+@]++)++", re.ASCII)
# French drops a vowel and joins two words, as in "l'erreur".
_ELISION = re.compile(r"['’](?:(?<=\b[cdjlmnst].)|(?<=qu.))")
_MARKS = dict.fromkeys([",", ";", ":", "(", ")", "—", " - ", " ", "、"], ",") | dict.fromkeys(
    "!\n…。", "."
)
_PLAIN = str.maketrans("àáâãäçèéêëíîïñóôõöùúûüё", "aaaaaceeeeiiinoooouuuuе", "'’\ufe0f\ufeff\u200b")


def folded(text: str) -> str:
    """Without the case, accents and apostrophes that people often leave out."""
    text = _ELISION.sub(" ", text.casefold())
    if text.isascii():
        return text.replace("'", "")
    return unicodedata.normalize("NFKC", text).lower().translate(_PLAIN)


def words_of(text: str) -> list[str]:
    """Starts with `^` and ends with `$`. A run of marks becomes its strongest: `?`, `.` or `,`."""
    words = ["^"]
    for token in _TOKEN.findall(_NAME.sub(f" {NAME} ", folded(text))):
        word = _MARKS.get(token, token)
        if word not in EDGES or words[-1] not in EDGES:
            words.append(word)
        else:
            words[-1] = max(words[-1], word)
    return [*words, "$"]
