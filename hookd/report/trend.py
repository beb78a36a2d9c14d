"""The report's headline: am I repeating myself less?"""

from math import exp, lgamma, log
from typing import NamedTuple

WINDOW_DAYS = 28
PROMPTS_NEEDED = 50
EVENTS_NEEDED = 10
_CHANCE = 0.05


class Window(NamedTuple):
    prompts: int
    events: int

    @property
    def rate(self) -> float:
        return 100 * self.events / self.prompts if self.prompts else 0.0


class Trend(NamedTuple):
    before: Window
    after: Window

    @property
    def verdict(self) -> str:
        """`unknown`, `less`, `more` or `same`. A change counts only beyond chance."""
        events = self.before.events + self.after.events
        if min(self.before.prompts, self.after.prompts) < PROMPTS_NEEDED or events < EVENTS_NEEDED:
            return "unknown"
        share = self.after.prompts / (self.before.prompts + self.after.prompts)
        if _at_most(self.after.events, events, share) < _CHANCE:
            return "less"
        return "more" if _at_most(self.before.events, events, 1 - share) < _CHANCE else "same"


def _at_most(hits: int, trials: int, chance: float) -> float:
    """The binomial distribution's lower tail."""
    return sum(
        exp(
            lgamma(trials + 1)
            - lgamma(count + 1)
            - lgamma(trials - count + 1)
            + count * log(chance)
            + (trials - count) * log(1 - chance)
        )
        for count in range(hits + 1)
    )
