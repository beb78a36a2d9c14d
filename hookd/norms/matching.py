"""Whether two wordings are one rule, opposite rules, or only about the same thing."""

from collections.abc import Mapping

from hookd.core.terms import terms

_NEGATIONS = {"never", "not", "don", "t"}


def signature(action: str) -> str:
    found = terms(action)
    sign = "-" if found & _NEGATIONS else "+"
    return " ".join(sign + term for term in sorted(found - _NEGATIONS - {"alway"}))


def same(a: str, b: str) -> bool:
    return bool(a) and a == b


def opposed(a: str, b: str) -> bool:
    return a != b and similarity(a, b) == 1


def similarity(a: str, b: str) -> float:
    left, right = ({term[1:] for term in each.split()} for each in (a, b))
    return len(left & right) / max(1, len(left | right))


def trigger_cues(trigger: str, action: str) -> list[str]:
    return sorted(terms(f"{trigger} {action}"))


class Index:
    def __init__(self) -> None:
        self._signatures: dict[str, str] = {}

    def add(self, key: str, signature: str) -> None:
        self._signatures[key] = signature

    def same(self, signature: str) -> list[str]:
        return [key for key, known in self._signatures.items() if same(known, signature)]

    def opposed(self, signature: str) -> list[str]:
        return [key for key, known in self._signatures.items() if opposed(known, signature)]


def covered(signatures: Mapping[str, str], document: str) -> set[str]:
    stated = {signature(line) for line in document.splitlines()}
    return {key for key, known in signatures.items() if known in stated}
