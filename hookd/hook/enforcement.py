"""Refuses a tool call that breaks an enforced norm. It never grants a permission."""

from hookd.core.checks import judge
from hookd.core.home import Home
from hookd.hook.marks import Marks
from hookd.hook.payload import Event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hookd.hook.answer import Answer


def refusal_for(home: Home, event: Event, answer: "Answer", root: str) -> dict[str, object]:
    command, edited = event.command(), event.edited()
    changes = []
    for norm_id, action, check in answer["enforced"]:
        marks = Marks.of_session(home, event.session, norm_id)
        was_primed = check["kind"] == "before" and marks.exists()
        verdict, primed = judge(check, command, edited, event.cwd, root, was_primed)
        if verdict == "broken":
            return _refusal(event, f"[hookd] The user enforces this norm ({norm_id}): {action}")
        if primed != was_primed:
            changes.append((marks, primed))
    # Only now, since a refused call runs nothing.
    for marks, primed in changes:
        if primed:
            marks.claim(["primed"])
        else:
            marks.clear()
    return {}


def _refusal(event: Event, reason: str) -> dict[str, object]:
    if event.name == "BeforeTool":
        return {"decision": "deny", "reason": reason}
    decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": {"hookEventName": event.name, **decision}}
