"""Which harnesses are here, and which of them hookd is wired into."""

import contextlib
import shutil
from pathlib import Path
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.core.home import Home
from hookd.harnesses.claude.settings import ClaudeSettings
from hookd.harnesses.codex.settings import CodexSettings
from hookd.harnesses.gemini.settings import GeminiSettings
from hookd.harnesses.locations import HARNESSES, harness_home
from hookd.harnesses.wiring import HarnessSettings
from hookd.install.record import Record

_SETTINGS = {kind.name: kind for kind in (ClaudeSettings, CodexSettings, GeminiSettings)}


class Place(NamedTuple):
    """A harness and one folder of its settings."""

    harness: str
    folder: str

    @staticmethod
    def of(harness: str) -> "Place":
        return Place(harness, str(harness_home(harness).expanduser().absolute()))

    @property
    def title(self) -> str:
        return _SETTINGS[self.harness].title

    def open(self, record: Record) -> HarnessSettings:
        as_found = record.as_found.setdefault(self.folder, {})
        return _SETTINGS[self.harness](Path(self.folder), as_found)


def found_harnesses() -> list[str]:
    return [name for name in HARNESSES if harness_home(name).is_dir() or shutil.which(name)]


def known_places(record: Record) -> list[Place]:
    """Those that were wired, and those that this shell's harnesses use."""
    return sorted({*map(Place._make, record.places), *map(Place.of, found_harnesses())})


def wired_harnesses() -> list[str]:
    record = Record.load(Home.from_environment())
    wired = set()
    for place in known_places(record):
        with contextlib.suppress(HookdError):
            if place.open(record).hooks():
                wired.add(place.harness)
    return sorted(wired)
