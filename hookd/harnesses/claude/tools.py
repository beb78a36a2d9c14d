"""Claude Code's tool calls, and what their results mean."""

from hookd.harnesses.reader import Call, call_from
from hookd.harnesses.rows import Row, table, text
from hookd.harnesses.session import CallKind, Outcome
from hookd.harnesses.wrappers import OWN_PREFIX

INTERRUPT_MARKERS = ("[Request interrupted by user", "Interrupted by user")

KINDS: dict[str, CallKind] = {
    "Bash": "shell",
    "PowerShell": "shell",
    "Edit": "edit",
    "MultiEdit": "edit",
    "Write": "edit",
    "NotebookEdit": "edit",
    "Read": "read",
    "Grep": "read",
    "Glob": "read",
    "LS": "read",
    "NotebookRead": "read",
    "EnterPlanMode": "plan",
    "ExitPlanMode": "plan",
    "exit_plan_mode": "plan",
    "AskUserQuestion": "question",
}

_REJECTED = ("The user doesn't want to proceed with this tool use", "User rejected tool use")
_LEAD_INS = (
    "To tell you how to proceed, the user said:",
    "The user provided the following reason for the rejection:",
)
_APPENDED_NOTE = "Note: The user's next message may contain"
_CANNED_FEEDBACK = ("The user wants to clarify these questions", "The user has indicated they")
_CANCELLED = (
    "Sibling tool call errored",
    "Cancelled: parallel tool call",
    "[Tool call skipped",
    "The user doesn't want to take this action right now",
)
_DENIED = (
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions ",
    "This command requires approval",
    "File is in a directory that is denied",
    "PreToolUse:",
    "Hook PreToolUse:",
    "Blocked by hook",
    "BLOCKED",
    OWN_PREFIX,
)
_SHUTDOWN = "This command was cut off"


def call_of(block: Row) -> Call:
    return call_from(text(block.get("name")), table(block.get("input")), KINDS)


def failure_of(row: Row, output: str) -> Outcome:
    """What a result marked `is_error` means. Most are no error of the tool's."""
    denial = text(row.get("toolDenialKind"))
    start = output[:200].removeprefix("<tool_use_error>")
    if row.get("toolDenialByPerson") or row.get("userFeedback"):
        return "rejected"
    if denial == "cancelled" or start.startswith(_CANCELLED):
        return "unknown"
    if row.get("toolCallEnded") == "stopped_during_run" or start.startswith(INTERRUPT_MARKERS):
        return "interrupted"
    if denial in ("", "user-rejected") and start.startswith(_REJECTED):
        return "rejected"
    if denial or table(row.get("permissionDecision")).get("decision") == "reject":
        return "denied"
    if start.startswith("Exit code"):
        if start.partition("\n")[2].startswith(INTERRUPT_MARKERS):
            return "interrupted"
        return "unknown" if _SHUTDOWN in output[-1000:] else "error"
    return "denied" if start.startswith(_DENIED) else "error"


def feedback_of(row: Row, output: str) -> str:
    """What the person typed into a rejection."""
    words = text(row.get("userFeedback"))
    for lead_in in _LEAD_INS:
        words = words or output.partition(lead_in)[2].partition(_APPENDED_NOTE)[0]
    return "" if words.lstrip().startswith(_CANNED_FEEDBACK) else words
