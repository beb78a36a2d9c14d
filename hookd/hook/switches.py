"""Where hookd is switched off: in a session started with HOOKD_DISABLE, or an excluded project."""

import os

from hookd.core.errors import HookdError
from hookd.core.home import Home
from hookd.hook import wire
from hookd.hook.marks import Marks


def is_disabled() -> bool:
    return os.environ.get("HOOKD_DISABLE", "").lower() not in ("", "0", "false", "no")


def disabled_mark(home: Home, session: str) -> Marks:
    """The sweep would otherwise find the session's transcript after all."""
    return Marks.of_session(home, session, "off")


def exclusions(home: Home) -> list[str]:
    """Project names, and folders that stand for everything below them."""
    if not os.path.exists(home.exclusions):
        return []
    document = wire.read(home.exclusions)
    if document is None:
        raise HookdError("the list of excluded projects is damaged", f"Mend {home.exclusions}.")
    return list(document["excluded"])


def is_excluded(excluded: list[str], project: str, folder: str) -> bool:
    if not excluded:
        return False
    places = (project + "/", os.path.realpath(folder) + "/" if folder else "")
    return any(place.startswith(name.rstrip("/") + "/") for name in excluded for place in places)
