"""Notices that hookd was upgraded under the running daemon."""

import os
import subprocess
import sys
from contextlib import suppress

import hookd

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
            command = [sys.executable, "-P", "-c", _TRIAL]
            subprocess.run(command, capture_output=True, timeout=_TRIAL_SECONDS, check=True)
        except (OSError, subprocess.SubprocessError):
            return False
        return True
