"""The content words of a text. The hook loads this module, so it imports nothing."""


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_STOP = word_set("""
    a an the to of in on for and or is are be it this that we you i when
""")
_FOLDED = str.maketrans("àáâãäçèéêëìíîïñòóôõöùúûüё’", "aaaaaceeeeiiiinooooouuuuе'")
_RUSSIAN_ENDINGS = word_set("""
    ировать ируйте ируй ивать ывать ивай ывай айте яйте уйте ойте ать ять ить еть ите ами ями ого
    его ому ему ыми ими аем яем уем ешь ишь ает яет ует али или ал ил ял ай яй уй ой ей ий ый ая яя
    ое ее ые ие ую юю ов ев ам ям ах ях ом ем ым им ых их ия ию ии а я о е ы и у ю ь й
""")


def is_ideographic(char: str) -> bool:
    """Whether a character is of a script that puts no spaces between words."""
    return "\u3040" <= char <= "\u30ff" or "\u3400" <= char <= "\u9fff"


def fold(text: str) -> str:
    """Lower case without the accents that people often leave off."""
    text = text.casefold()
    return text if text.isascii() else text.translate(_FOLDED)


def stem(word: str) -> str:
    """A folded word without its English or Russian ending."""
    if "а" <= word[-1:] <= "я":
        for size in range(min(7, len(word) - 3), 0, -1):
            if word[-size:] in _RUSSIAN_ENDINGS:
                return word[:-size]
        return word
    if len(word) < 4 or not word.isalpha():
        return word
    if word.endswith(("ies", "ied")):
        return word[:-3] + "y"
    if word[-1] == "s" and word[-2] not in "su":
        word = word[:-1]
    if word.endswith("ing") and len(word) > 5:
        word = word[:-3]
    elif word.endswith("ed") and len(word) > 4:
        word = word[:-2]
    if len(word) > 3 and (word[-1] == "e" or word[-1] == word[-2]):
        word = word[:-1]
    return word


def pairs(run: str) -> list[str]:
    """Neighbouring characters, which stand in for the words of Chinese and Japanese."""
    return [run[at : at + 2] for at in range(max(1, len(run) - 1))]


def terms(text: str) -> set[str]:
    """Lower-cased, lightly stemmed content words."""
    text = fold(text)
    breaks = {ord(char): " " for char in set(text) if not char.isalnum()}
    found: set[str] = set()
    for word in set(text.translate(breaks).split()) - _STOP:
        if word.isascii():
            found.add(stem(word))
            continue
        for run in _runs(word):
            found.update(pairs(run) if is_ideographic(run[0]) else [stem(run)])
    return found


def triggered(cues: list[str], prompt_terms: set[str]) -> bool:
    """Whether a prompt holds every term of some cue. A cue is terms joined by spaces."""
    return any(prompt_terms.issuperset(cue.split()) for cue in cues if cue)


def _runs(word: str) -> list[str]:
    """Split where the script changes, as in `用pnpm安装`."""
    runs, start = [], 0
    for at in range(1, len(word)):
        if is_ideographic(word[at]) != is_ideographic(word[start]):
            runs.append(word[start:at])
            start = at
    return [*runs, word[start:]]
