"""Whether an agent followed a norm that it was given, judged from its tool calls."""

from collections.abc import Sequence
from dataclasses import dataclass

from hookd.core.checks import judge
from hookd.core.project import root_of
from hookd.core.terms import terms, triggered
from hookd.harnesses.session import Session

_TEXT_READ = 2000


@dataclass(slots=True)
class Watch:
    """One delivered norm in one session, and what has been seen of it so far."""

    norm: str
    check: dict[str, str] | None
    cues: list[str]
    since: float
    primed: bool = False
    came_up: bool = False
    followed: bool = False
    broken: bool = False


def observe(watches: Sequence[Watch], part: Session) -> None:
    """Update the watches with the next part of a transcript."""
    root = root_of(part.cwd)
    for watch in watches:
        watch.primed &= not part.from_start
        if watch.check:
            _check_calls(watch, watch.check, part, root)
    if waiting := [watch for watch in watches if not watch.check and watch.cues]:
        texts = [(message.at, message.text) for message in part.messages]
        texts += [(call.at, call.command) for call in part.calls if call.command]
        for at, text in texts:
            words = terms(text[:_TEXT_READ])
            for watch in waiting:
                watch.came_up |= at >= watch.since and triggered(watch.cues, words)


def _check_calls(watch: Watch, check: dict[str, str], part: Session, root: str) -> None:
    for call in part.calls:
        if call.kind not in ("shell", "edit"):
            continue
        edited = list(call.paths) if call.kind == "edit" else []
        verdict, primed = judge(check, call.command, edited, part.cwd, root, watch.primed)
        # Trying to break a norm counts, even where a person or a hook stopped the call.
        was_stopped = call.outcome in ("rejected", "denied")
        if not was_stopped:
            watch.primed = primed
        if call.at >= watch.since:
            watch.broken |= verdict == "broken"
            watch.followed |= verdict == "followed" and not was_stopped
