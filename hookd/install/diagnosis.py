"""Follows an event's way from each harness's settings to the daemon, and says where it stops."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from typing import Literal, NamedTuple

from hookd.core.errors import HookdError
from hookd.core.files import names_in, remove
from hookd.core.home import Home
from hookd.core.liveness import daemon_running
from hookd.harnesses.wiring import HarnessSettings, Hook
from hookd.hook import wire
from hookd.install.changes import changes_to
from hookd.install.enforcement import why_not_enforced
from hookd.install.record import Record
from hookd.install.services import MANAGERS
from hookd.install.status import known_places

_HOOK_PATIENCE = 10
_DAEMON_PATIENCE = 15


class Finding(NamedTuple):
    name: str
    state: Literal["ok", "warning", "failed"]
    detail: str


def check_harnesses(home: Home, record: Record, tools: set[str]) -> Iterator[Finding]:
    """`tools` are the kinds of tool that enforced norms concern."""
    is_wired_anywhere = False
    for place in known_places(record):
        try:
            settings = place.open(record)
            if not settings.hooks():
                state: Literal["failed", "warning"] = (
                    "failed" if list(place) in record.places else "warning"
                )
                remedy = f"Run: hookd install --harness {place.harness}"
                yield Finding(place.title, state, f"No hooks in {settings.file.path}. {remedy}")
                continue
            is_wired_anywhere = True
            yield from _check_wired(home, record, settings, tools)
        except HookdError as error:
            yield Finding(place.title, "failed", f"{error} {error.remedy}".strip())
    if not is_wired_anywhere:
        yield Finding("Hooks", "failed", "No harness runs hookd. Run: hookd install")


def _check_wired(
    home: Home, record: Record, settings: HarnessSettings, tools: set[str]
) -> Iterator[Finding]:
    title = settings.title
    hooks = [hook for hook in settings.hooks() if hook.event != settings.tool_event]
    missing = {hook.event for hook in settings.shipped_hooks()} - {hook.event for hook in hooks}
    gone = [hook.program for hook in hooks if not os.access(hook.program, os.X_OK)]
    if missing or gone:
        fault = f"{gone[0]} is gone" if gone else f"No hook for {', '.join(sorted(missing))}"
        raise HookdError(f"{fault}.", "Run: hookd install")
    if obstacle := settings.obstacle(hooks):
        yield Finding(title, "failed", f"Wired, but {obstacle}")
    else:
        yield Finding(title, "ok", f"{len(hooks)} hooks in {settings.file.path}")
    if not os.path.exists(home.paused):
        end = next(hook for hook in hooks if hook.event == "SessionEnd")
        yield Finding(f"{title} test event", *_send_test_event(home, end))
    if tools:
        reason = why_not_enforced(settings, tools)
        detail = f"Not active: {reason}" if reason else f"active for {' and '.join(sorted(tools))}"
        yield Finding(f"{title} enforcement", "failed" if reason else "ok", detail)
    if record.command:
        settings.wire(record.command, record.launcher)
        if stale := changes_to(settings.files()):
            detail = f"hookd's entries in {stale[0].path} are out of date. Run: hookd install"
            yield Finding(f"{title} entries", "warning", detail)


def _send_test_event(home: Home, hook: Hook) -> tuple[Literal["ok", "failed"], str]:
    """Run the wired command as a harness with none of this shell's variables would."""
    waiting, touched = set(names_in(home.waiting_events)), _spool_touched(home)
    # With no session and no transcript, the daemon takes the event and stores nothing.
    payload = {"hook_event_name": hook.event, "cwd": "/"}
    try:
        result = subprocess.run(
            ["/bin/sh", "-c", hook.command],
            input=json.dumps(payload),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env={"HOME": os.path.expanduser("~"), "PATH": os.defpath},
            timeout=_HOOK_PATIENCE,
        )
    except subprocess.TimeoutExpired:
        return "failed", f"`{hook.command}` did not end."
    if result.returncode or result.stderr:
        last_words = "".join(result.stderr.strip().splitlines()[-1:])
        return "failed", f"`{hook.command}` exited {result.returncode}: {last_words}"
    if _spool_touched(home) == touched:
        return "failed", (
            f"It did not reach {home.spool}. Either that cannot be written, or the hooks were"
            " installed with another HOOKD_HOME or XDG_STATE_HOME: run `hookd install` again."
        )
    new = (f"{home.waiting_events}/{n}" for n in set(names_in(home.waiting_events)) - waiting)
    return _await_daemon(home, [path for path in new if not (wire.read(path) or {}).get("session")])


def _await_daemon(home: Home, events: list[str]) -> tuple[Literal["ok", "failed"], str]:
    has_daemon = daemon_running(home)
    deadline = time.monotonic() + _DAEMON_PATIENCE * has_daemon
    while (left := list(filter(os.path.exists, events))) and time.monotonic() < deadline:
        time.sleep(0.05)
    for path in left:
        remove(path)
    if not has_daemon:
        return "ok", "reached the spool"
    if left:
        return "failed", f"The daemon did not take it in {_DAEMON_PATIENCE} s. See {home.log}."
    return "ok", "reached the daemon"


def _spool_touched(home: Home) -> int:
    """The daemon may take an event at once, but the folder that it passed through shows it."""
    folder = home.unfinished_events
    return os.stat(folder).st_mtime_ns if os.path.isdir(folder) else 0


def check_service(record: Record) -> Finding:
    if record.launcher:
        detail = "none here, so the start hook launches the daemon; no timer sends alerts"
        return Finding("Service", "ok", detail)
    if not (manager := MANAGERS.get(record.service)):
        return Finding("Service", "warning", "Nothing starts the daemon. `hookd install` would.")
    if inactive := manager.inactive():
        detail = f"Not active: {', '.join(inactive)}. See `{manager.logs}`, and run: hookd install"
        return Finding("Service", "failed", detail)
    return Finding("Service", "ok", f"active in {manager.name}")
