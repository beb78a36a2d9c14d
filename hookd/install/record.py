"""What `hookd install` did, so that it can be kept up and undone from any shell."""

import contextlib
import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field

from hookd.core.files import FileLock, remove, write_atomically
from hookd.core.home import Home
from hookd.hook import wire


@dataclass
class Record:
    command: list[str] = field(default_factory=list)
    """hookd as wired. A lesson offer spells it the same way, or no allow rule would match."""
    launcher: list[str] = field(default_factory=list)
    """The same for the start hook, where that starts the daemon."""
    service: str = ""
    """The name of the service manager that runs the daemon, if one does."""
    service_files: list[str] = field(default_factory=list)
    places: list[list[str]] = field(default_factory=list)
    """Each wired harness and its folder. A harness may have several."""
    as_found: dict[str, dict[str, str]] = field(default_factory=dict)
    """By folder: see SettingsFile."""
    made_folders: list[str] = field(default_factory=list)

    @staticmethod
    def load(home: Home) -> "Record":
        """Without one, hookd still knows its own entries in the usual places."""
        stored = wire.read(home.installation) or {}
        return Record(**{name: stored[name] for name in stored.keys() & asdict(Record()).keys()})


@contextlib.contextmanager
def editing(home: Home, *, dry_run: bool = False) -> Iterator[Record]:
    """One editor at a time. It is saved even after a failure, since some files may have changed."""
    if dry_run:
        yield Record.load(home)
        return
    lock = f"{home.installation}.lock"
    with FileLock(lock):
        record = Record.load(home)
        try:
            yield record
        finally:
            if record.places or record.service:
                write_atomically(home.installation, json.dumps(asdict(record), indent=2).encode())
            else:
                remove(home.installation)
                remove(lock)
                with contextlib.suppress(OSError):
                    os.rmdir(home.state)
