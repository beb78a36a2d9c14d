"""The form in which a language is described. Its patterns are compiled on first use."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property

from hookd.norms.quotation import lowered, masked

_GROUP = re.compile(r"\\(\d)")


def either(alternatives: str) -> str:
    """One pattern from alternatives that are separated by ` | ` or by lines."""
    lines = (line.strip() for line in alternatives.strip().splitlines())
    return "(?:" + "|".join(lines).replace(" | ", "|") + ")"


class Language:
    """Everything that is particular to one language. Its patterns are in lower case.

    `edits` turn a clause into a bare instruction, in order. Each is a cue's name, a pattern and its
    replacement, and the cue counts as seen where the pattern matches:

    - standing, everywhere: "from now on", "in all my projects"
    - future: the same, but as a trailing remark
    - noted: "update AGENTS.md with", which need not be followed by a rule
    - memo: "remember:", "add to AGENTS.md that"
    - recall: "remember that we"
    - scold: "I told you to"
    - local: "in this repository"
    - convention, preference, reminder: "we use", "I prefer", "make sure to"
    - elliptical: "pnpm, not npm"
    - duty, request, hedge: "we should", "can you", "maybe"
    - filler: says nothing
    - complaint: "why did you", "you forgot to"
    - habit: "stop doing"

    `cues` are only looked for, and one that a language leaves out is never seen:

    - directive: the clause tells the agent what to do
    - declared, obligation: it says how things should be, or must be
    - sweeping: "every commit message ..."
    - universal, prohibition, contrast, choice: "always", "don't", "instead of", "use"
    - occasion, recurring, general: "before committing", "every time", "wherever possible"
    - temporary, particular, dangling: "for now", "this file", "do it"
    - product: about what the software does, not about how the agent works
    - insistence: "make sure that"
    - definite: a ban on one thing, as in "don't amend the commit"
    - errand: a means for one job, as in "use the script to find the bug"
    - task: an errand, such as "fix" or "go on"
    - question, reported: "how do I", "the reviewer says:"
    - pointer: "add that to AGENTS.md"
    - boundary: where a second instruction may start inside a sentence
    - disuse: "don't use", which a replacement may follow
    - preamble, replacement: a clause that needs the next one, or belongs to the last one

    `grammar`, `concepts` and `spellings` are what signatures are made from.
    """

    def __init__(
        self,
        *,
        lead_in: str,
        tail: str,
        edits: Sequence[tuple[str, str, str]],
        cues: Mapping[str, str],
        grammar: str,
        concepts: str = "",
        spellings: Sequence[tuple[str, str]] = (),
        spaced: bool = True,
        base_form: Callable[[str], str | None] = str,
    ) -> None:
        self.grammar = grammar
        self.concepts = concepts
        self.spaced = spaced
        self._lead_in = lead_in
        self._tail = tail
        self._edits = edits
        self._cues = cues
        self._spellings = spellings
        self._base_form = base_form
        self._compiled: dict[str, re.Pattern[str]] = {}

    def cue(self, name: str) -> re.Pattern[str]:
        if name not in self._compiled:
            pattern = either(self._cues.get(name, "(?!)"))
            if self.spaced and name != "boundary":
                pattern = rf"(?<!\w){pattern}(?!\w)"
            self._compiled[name] = re.compile(pattern)
        return self._compiled[name]

    def instruction(self, clause: str) -> tuple[str, set[str]]:
        """The clause without what only frames it, and the cues that the framing gave."""
        seen = set()
        text = self._without_tail(self._without_lead_in(clause))
        lower = lowered(text)
        for name, look, replacement in self._editors:
            if not (match := look(lower)) or masked(text).startswith("_", *match.span()):
                continue
            if (edited := self._replaced(text, match, replacement)) is not None:
                seen.add(name)
                text = self._without_lead_in(edited)
                lower = lowered(text)
        return self._without_tail(text) if seen else text, seen

    def _without_tail(self, text: str) -> str:
        """Drop the reason and the courtesies that follow an instruction."""
        while tail := self._tail_pattern.search(masked(text)):
            text = text[: tail.start()]
        return text.rstrip(" ,;:.!?-–—…，。！？、；")

    def respelled(self, folded: str) -> str:
        for pattern, replacement in self._respellers:
            folded = pattern.sub(replacement, folded)
        return folded

    def _replaced(self, text: str, match: re.Match[str], replacement: str) -> str | None:
        """The match is in the lowered text, but the words that it keeps stay as they were typed."""
        if "{verb}" in replacement:
            verb = self._base_form(match["verb"])
            if verb is None:
                return None
            replacement = replacement.replace("{verb}", verb)
        filled = _GROUP.sub(lambda group: text[slice(*match.span(int(group[1])))], replacement)
        return text[: match.start()] + filled + text[match.end() :]

    def _without_lead_in(self, text: str) -> str:
        lead_in = self._lead_in_pattern.match(lowered(text))
        return text[lead_in.end() if lead_in else 0 :].rstrip()

    @cached_property
    def _lead_in_pattern(self) -> re.Pattern[str]:
        end = r"(?![\w'-])" if self.spaced else ""
        marks = r"[\s,:;!，、：！—–…]|[.-]+(?:\s|$)"
        return re.compile(rf"^(?:{marks}|{either(self._lead_in)}{end})*+")

    @cached_property
    def _tail_pattern(self) -> re.Pattern[str]:
        return re.compile(either(self._tail))

    @cached_property
    def _editors(self) -> list[tuple[str, Callable[[str], re.Match[str] | None], str]]:
        return [
            (name, re.compile(old).match if old[0] == "^" else re.compile(old).search, new)
            for name, old, new in self._edits
        ]

    @cached_property
    def _respellers(self) -> list[tuple[re.Pattern[str], str]]:
        return [(re.compile(old), new) for old, new in self._spellings]


INSTRUCTION_FILE = r"@?`?(?:claude|agents?|gemini)\.md`?"
