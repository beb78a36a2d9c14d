"""The few lines that the person sees."""

import os
import time

from hookd.core.home import Home
from hookd.core.liveness import trouble
from hookd.hook.marks import ANNOUNCED, SUGGESTED, Marks
from hookd.hook.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookd.hook.answer import Answer

_MOST_NEWS = 3
_DAY = 86400


def notices_for(home: Home, event: Event, answer: "Answer | None") -> str:
    # Under `claude -p` nobody would read them, and each is said only once.
    if event.harness == "claude" and os.environ.get("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli":
        return ""
    lines = []
    problem = trouble(home)
    if problem and Marks.of_session(home, event.session, "warned").claim(["unhealthy"]):
        lines.append(problem)
    if answer:
        lines += _news(home, answer["news"])
    if answer and event.moment == "start":
        lines += _suggestion(home, answer["suggestions"])
    return "\n".join(lines)


def _news(home: Home, news: dict[str, str]) -> list[str]:
    lines = [news[key] for key in Marks(home, ANNOUNCED).claim(list(news))]
    if len(lines) > _MOST_NEWS:
        return [f"hookd: {len(lines)} norms are now live. See them, and undo any: hookd norms"]
    return lines


def _suggestion(home: Home, suggestions: dict[str, str]) -> list[str]:
    marks = Marks(home, SUGGESTED)
    if not suggestions or (
        marks.exists() and abs(time.time() - os.path.getmtime(marks.path)) < _DAY
    ):
        return []
    known = marks.read()
    best = [key for key in suggestions if key not in known][:1]
    return [suggestions[key] for key in marks.claim(best)]
