"""`hookd emit`: answer the harness from rendered files, and leave the daemon an event."""

import os
import sys
import time

from hookd.core.errors import HookdError
from hookd.core.files import open_private, write_atomically
from hookd.core.home import Home
from hookd.core.project import project_of, root_of
from hookd.hook import wire
from hookd.hook.payload import Event, read_event
from hookd.hook.switches import disabled_mark, exclusions, is_disabled, is_excluded

TYPE_CHECKING = False
if TYPE_CHECKING:
    import signal
else:
    import _signal as signal  # the public module imports enum

# Codex allows its end hook one second. The second alarm bounds the clean-up after the first.
_FIRST_ALARM, _LATER_ALARMS = 0.5, 0.2


def emit(arguments: list[str]) -> None:
    home = Home.from_environment()
    signal.signal(signal.SIGALRM, _give_up)
    signal.setitimer(signal.ITIMER_REAL, _FIRST_ALARM, _LATER_ALARMS)
    try:
        _handle(home, arguments)
    except Exception as error:
        _note_trouble(home, error)


def _give_up(*_: object) -> None:
    raise HookdError("a hook ran out of time, waiting for its input or the disk")


def _handle(home: Home, arguments: list[str]) -> None:
    harness, start_daemon = _options(home, arguments)
    event = read_event(harness)
    if is_disabled():
        if event.session:
            disabled_mark(home, event.session).claim(["off"])
        return
    if os.path.exists(home.paused):
        return
    project, root = project_of(event.cwd), root_of(event.cwd)
    if is_excluded(exclusions(home), project, event.cwd):
        return
    record: dict[str, object] = {
        "moment": event.moment,
        "fresh": int(event.source in ("", "startup", "clear")),
        "session": event.session,
        "transcript": event.transcript,
        "project": project,
        "root": root,
        "at": time.time(),
    }
    try:
        disabled_mark(home, event.session).clear()
        if reply := _reply(home, event, project, root, record):
            sys.stdout.write(wire.encode(reply) + "\n")
            sys.stdout.flush()
    finally:
        # Tool calls are many, and the end of their turn announces the transcript anyway.
        if event.moment != "tool":
            _spool(home, record)
    if start_daemon:
        from hookd.core.liveness import launch_daemon

        signal.setitimer(signal.ITIMER_REAL, 0)
        launch_daemon(home, sys.argv[0])


def _options(home: Home, arguments: list[str]) -> tuple[str, bool]:
    harness, start_daemon = "", False
    words = iter([word for argument in arguments for word in argument.split("=", 1)])
    for word in words:
        if word == "--harness":
            harness = next(words, "")
        elif word == "--start-daemon":
            start_daemon = True
        else:
            _note_trouble(home, HookdError("hookd emit was given an unknown option"))
    return harness, start_daemon


def _reply(
    home: Home, event: Event, project: str, root: str, record: dict[str, object]
) -> dict[str, object]:
    if event.moment in ("end", "other") or (event.moment == "prompt" and event.in_subagent):
        return {}

    from hookd.hook.answer import load_answer

    answer = load_answer(home, project, root)
    if event.moment == "tool":
        if not answer or not answer["enforced"]:
            return {}

        from hookd.hook.enforcement import refusal_for

        return refusal_for(home, event, answer, root)

    from hookd.hook.delivery import context_for
    from hookd.hook.notices import notices_for

    reply: dict[str, object] = {}
    if answer and (context := context_for(home, event, answer, root, record)):
        reply["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": context}
    if event.moment != "subagent" and (notices := notices_for(home, event, answer)):
        reply["systemMessage"] = notices
    return reply


def _spool(home: Home, record: dict[str, object]) -> None:
    name = f"{time.time_ns()}-{os.urandom(4).hex()}.json"
    # No fsync: it is the hook's slowest tail, and a sweep finds what a power cut loses.
    write_atomically(
        f"{home.waiting_events}/{name}",
        wire.encode(record).encode(),
        durable=False,
        scratch=f"{home.unfinished_events}/{name}",
    )


def _note_trouble(home: Home, error: Exception) -> None:
    """The reason is an empty file's name, which a full disk usually still takes."""
    if isinstance(error, HookdError):
        reason = str(error).replace("/", " ")[:200]
    elif isinstance(error, OSError):
        reason = f"a hook could not use its files: {error.strerror}".replace("/", " ")
    else:
        reason = f"a hook failed with {type(error).__name__}"
    path = f"{home.hook_trouble}/{reason}"
    os.close(open_private(path, os.O_WRONLY))
    os.utime(path)
