"""What the agent is told at a start or a prompt: norms, and the offer to write a lesson."""

import sys
import time

from hookd.core.home import Home
from hookd.hook import wire
from hookd.hook.answer import instructions, uncovered, within_budget
from hookd.hook.marks import OFFERED, Marks, file_name
from hookd.hook.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookd.hook.answer import Answer, Entry

_PROMPT_CHARACTERS = 4000
_STARTED = "started"
COMMAND_PLACEHOLDER = "\0"


def context_for(
    home: Home, event: Event, answer: "Answer", root: str, record: dict[str, object]
) -> str:
    """The text for the agent. What it gave and left out is added to `record`."""
    available = uncovered(answer, event.harness, root)
    if event.moment == "prompt":
        given = _for_prompt(home, event, available, answer["budget"])
    else:
        given = within_budget(available, answer["budget"])
    if given:
        record["given"] = [entry[0] for entry in given]
    if event.moment == "start":
        Marks.of_session(home, event.session).claim([_STARTED, *[entry[0] for entry in given]])
        candidates = {entry[0] for entry in available}
        record["omitted"] = {
            "covered": [entry[0] for entry in answer["norms"] if entry[0] not in candidates],
            "budget": sorted(candidates.difference([entry[0] for entry in given])),
        }
    offer = "" if event.moment == "subagent" else _offer(home, event, answer, record)
    return "\n\n".join(filter(None, [instructions(given), offer]))


def _for_prompt(home: Home, event: Event, available: "list[Entry]", budget: int) -> "list[Entry]":
    marks = Marks.of_session(home, event.session)
    if event.harness == "gemini" and available:
        from hookd.hook.compaction import is_newly_compressed

        if is_newly_compressed(event.transcript, marks):
            again = within_budget(available, budget)
            marks.claim([entry[0] for entry in again])
            return again
    given = marks.read()
    if _STARTED not in given:
        given.update([entry[0] for entry in within_budget(available, budget)])
    waiting = [entry for entry in available if entry[0] not in given]
    if not waiting:
        return []

    from hookd.core.terms import terms, triggered

    words = terms(event.prompt[:_PROMPT_CHARACTERS])
    matching = within_budget([e for e in waiting if triggered(e[3].split("|"), words)], budget)
    claimed = marks.claim([entry[0] for entry in matching])
    return [entry for entry in matching if entry[0] in claimed]


def _offer(home: Home, event: Event, answer: "Answer", record: dict[str, object]) -> str:
    for session, live_until, text in answer["offers"]:
        is_due = session == event.session or (event.moment == "start" and live_until < time.time())
        if is_due and Marks(home, OFFERED).claim([file_name(session)]):
            import shlex

            record["offered"] = session
            # The harness's allow rule matches the command only as the installer spelt it.
            command = (wire.read(home.installation) or {}).get("command") or sys.argv[:1]
            return str(text).replace(COMMAND_PLACEHOLDER, shlex.join(command))
    return ""
