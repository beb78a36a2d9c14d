"""The content words of a text. The hook loads this module, so it imports nothing."""

_STOP = frozenset("a an the to of in on for and or is are be it this that we you i when".split())


def terms(text: str) -> set[str]:
    """Lower-cased, lightly stemmed content words."""
    words = "".join(c if c.isalnum() else " " for c in text.lower()).split()
    return {word.removesuffix("s") for word in words if word not in _STOP}


def triggered(cues: list[str], prompt_terms: set[str]) -> bool:
    """Whether a prompt holds every term of some cue. A cue is terms joined by spaces."""
    return any(prompt_terms.issuperset(cue.split()) for cue in cues if cue)
