"""One alert for an outage and one for its end, on each channel that is set up."""

import json
import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from html import escape
from typing import NamedTuple

from hookd.config.health import HealthSettings
from hookd.core.errors import HookdError
from hookd.core.files import FileLock, open_private, remove
from hookd.core.home import Home
from hookd.health.assessment import Health

TIMEOUT = 15.0
# The text is an argument, so that nothing in it is read as script.
_APPLESCRIPT = (
    *("-e", "on run argv"),
    *("-e", "display notification (item 2 of argv) with title (item 1 of argv)"),
    *("-e", "end run"),
)


class Alert(NamedTuple):
    status: str
    title: str
    problems: list[str]

    @property
    def text(self) -> str:
        return "\n".join([self.title, *self.problems])


class Delivery(NamedTuple):
    channel: str
    error: str


def send_alerts(home: Home, health: Health, settings: HealthSettings) -> list[Delivery]:
    """A channel counts as told only once it has taken the alert, so a failure is tried again."""
    if health.healthy:
        alert = Alert("recovered", "hookd is healthy again", [])
    else:
        alert = Alert("unhealthy", "hookd is unhealthy", health.problems)
    deliveries = []
    with FileLock(f"{home.state}/alerts.lock", 5 * TIMEOUT):
        for channel, send in _channels(settings).items():
            # An empty file, because a full disk or a damaged database may be the outage.
            told = f"{home.state}/alerted/{channel}"
            # A pause hides problems, and does not end them.
            if os.path.exists(told) != health.healthy or (health.paused and health.healthy):
                continue
            deliveries.append(_deliver(channel, partial(send, alert)))
            if deliveries[-1].error:
                continue
            if health.healthy:
                remove(told)
            else:
                with suppress(OSError):
                    os.close(open_private(told, os.O_WRONLY))
    if settings.ping_url and health.healthy:
        deliveries.append(_deliver("ping", partial(_request, settings.ping_url)))
    return deliveries


def _channels(settings: HealthSettings) -> dict[str, Callable[[Alert], None]]:
    channels: dict[str, Callable[[Alert], None]] = {}
    notifier = shutil.which("osascript" if sys.platform == "darwin" else "notify-send")
    if settings.desktop and notifier:
        channels["desktop"] = partial(_notify_desktop, notifier)
    if settings.command:
        channels["command"] = partial(_run_command, settings.command)
    if settings.webhook_url:
        channels["webhook"] = partial(_call_webhook, settings.webhook_url)
    return channels


def _deliver(channel: str, send: Callable[[], None]) -> Delivery:
    try:
        send()
    except (HookdError, OSError) as error:
        return Delivery(channel, str(error))
    return Delivery(channel, "")


def _notify_desktop(notifier: str, alert: Alert) -> None:
    body = "\n".join(alert.problems[:3])
    if notifier.endswith("osascript"):
        _run([notifier, *_APPLESCRIPT, alert.title, body])
    else:
        # The body of a notification is markup, in which notify-send also reads backslashes.
        body = escape(body, quote=False).replace("\\", "\\\\")
        _run([notifier, "--app-name=hookd", "--", alert.title, body])


def _run_command(command: str, alert: Alert) -> None:
    variables = {"HOOKD_STATUS": alert.status, "HOOKD_MESSAGE": alert.text}
    _run(["/bin/sh", "-c", command], alert.text + "\n", variables)


def _run(command: list[str], stdin: str = "", variables: dict[str, str] | None = None) -> None:
    with subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env={**os.environ, **(variables or {})},
        start_new_session=True,
    ) as process:
        try:
            process.communicate(stdin.encode(errors="replace"), TIMEOUT)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise HookdError(f"it did not finish within {TIMEOUT:.0f} s") from None
    if process.returncode:
        raise HookdError(f"it exited with status {process.returncode}")


def _call_webhook(url: str, alert: Alert) -> None:
    # Slack and its kin show `text`, in which angle brackets make links and mentions.
    text = escape(alert.text, quote=False)
    document = {"status": alert.status, "text": text, "problems": alert.problems}
    _request(url, json.dumps(document).encode())


def _request(url: str, body: bytes | None = None) -> None:
    from http.client import HTTPException
    from urllib.error import HTTPError
    from urllib.request import HTTPRedirectHandler, Request, build_opener

    class NoRedirects(HTTPRedirectHandler):
        """Following one would drop the body, and reach a host that nobody configured."""

        def redirect_request(self, *_: object) -> None:
            return None

    headers = {"User-Agent": "hookd"} | ({"Content-Type": "application/json"} if body else {})
    # The address is often the secret, so no message repeats it.
    try:
        build_opener(NoRedirects).open(Request(url, body, headers), timeout=TIMEOUT).close()
    except HTTPError as error:
        raise HookdError(f"the server answered {error.code}") from None
    except (HTTPException, ValueError):
        raise HookdError("its address, or the server's answer, is not valid HTTP") from None
