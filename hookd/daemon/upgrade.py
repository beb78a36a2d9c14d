"""Notices that hookd was upgraded under the running daemon."""

import os
import subprocess
from contextlib import suppress

import hookd
from hookd.core.errors import HookdError
from hookd.core.home import Home
from hookd.daemon.logs import log
from hookd.daemon.worker import PYTHON
from hookd.health.heartbeat import ENVIRONMENT_ERRORS
from hookd.store.database import Store

_PACKAGE = os.path.dirname(hookd.__file__)
_TRIAL_SECONDS = 30
# The new code has to load, and to accept the configuration.
_TRIAL = (
    "import hookd.cli.main, hookd.cli.daemon, hookd.daemon.service, hookd.pipeline.ingest;"
    "from hookd.config.settings import load_settings; from hookd.core.home import Home;"
    "load_settings(Home.from_environment())"
)


def _fingerprint() -> int:
    stamps = []
    for folder, subfolders, names in os.walk(_PACKAGE):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        for name in names:
            with suppress(FileNotFoundError):
                status = os.stat(f"{folder}/{name}")
                stamps.append((name, status.st_size, status.st_mtime_ns, status.st_ino))
    return hash(frozenset(stamps))


def has_newer_database(home: Home) -> bool:
    try:
        with Store(home):
            return False
    except ENVIRONMENT_ERRORS as error:
        # Of the ways in which opening it fails, only the refusal is a plain HookdError.
        return type(error) is HookdError


class UpgradeWatch:
    def __init__(self) -> None:
        self._running = self._last_seen = _fingerprint()
        self.is_settling = False

    def is_ready(self) -> bool:
        """Whether new code is installed, has stopped changing since the last look, and starts."""
        seen = _fingerprint()
        self.is_settling, self._last_seen = seen != self._last_seen, seen
        if seen == self._running or self.is_settling:
            return False
        try:
            command = [*PYTHON, "-c", _TRIAL]
            subprocess.run(command, capture_output=True, timeout=_TRIAL_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError):
            log.warning("new code does not start")
            return False
        return True
