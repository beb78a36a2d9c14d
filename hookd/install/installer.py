"""Wires hookd into the harnesses and the service manager, and takes it out again."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from hookd.core.errors import HookdError
from hookd.install import invocation
from hookd.install.changes import Change, apply, changes_to
from hookd.install.record import Record
from hookd.install.services import MANAGERS, ServiceManager
from hookd.install.status import Place, known_places


class Installer:
    """A step that fails is noted in `failures`, and the others still run."""

    def __init__(self, record: Record, stop_daemon: Callable[[], object], *, dry_run: bool) -> None:
        self._record = record
        self._stop_daemon = stop_daemon
        self._dry_run = dry_run
        self.changes: list[Change] = []
        self.steps: list[tuple[str, str]] = []
        """What each part is, and how it stands now."""
        self.left_to_do: list[str] = []
        self.failures: list[HookdError] = []

    def let_start_hook_launch(self, launches: bool) -> None:
        launcher = invocation.command(invocation.daemon_variables())
        self._record.launcher = launcher if launches else []

    def wire(self, harnesses: Sequence[str], tools: set[str]) -> None:
        record = self._record
        record.command = invocation.command(invocation.state_variables())
        for place in map(Place.of, harnesses):
            with self._step(place.title):
                settings = place.open(record)
                settings.wire(record.command, record.launcher)
                settings.enforce(tools)
                obstacle = settings.obstacle(settings.hooks())
                state = "wired" if self._write(settings.files()) else "already wired"
                if list(place) not in record.places:
                    record.places.append(list(place))
                self.steps.append((place.title, f"{state} in {settings.file.path}"))
                if obstacle:
                    self.left_to_do.append(f"{place.title}: {obstacle}")

    def start_service(self, manager: ServiceManager) -> None:
        # An alert command may be anywhere on the person's PATH.
        path = os.pathsep.join(filter(os.path.isabs, os.get_exec_path()))
        files = manager.files(invocation.program(), invocation.daemon_variables() | {"PATH": path})
        with self._step("Daemon"):
            self._write(dict.fromkeys(map(Path, self._record.service_files)) | files)
            self._record.service, self._record.service_files = manager.name, list(map(str, files))
            if not self._dry_run:
                self._stop_daemon()  # One that a hook or the person started would be in the way.
                manager.start(list(files))
            self.steps.append(("Daemon", f"run by {manager.name}, with a timed health check"))

    def unwire(self, harnesses: Sequence[str]) -> None:
        record = self._record
        for place in known_places(record):
            if place.harness not in harnesses:
                continue
            with self._step(place.title):
                settings = place.open(record)
                settings.unwire()
                if self._write(settings.files()):
                    self.steps.append((place.title, f"removed from {settings.file.path}"))
                record.places = [other for other in record.places if other != list(place)]
                del record.as_found[place.folder]

    def remove_service(self) -> None:
        record = self._record
        with self._step("Daemon"):
            for manager in MANAGERS.values():
                recorded = record.service_files if record.service == manager.name else []
                files = dict.fromkeys([*manager.files("hookd", {}), *map(Path, recorded)])
                if not recorded and not changes_to(files):
                    continue
                if not self._dry_run:
                    manager.stop()
                self._write(files)
                if not self._dry_run:
                    manager.reload()
                self.steps.append(("Daemon", f"removed from {manager.name}"))
            record.service, record.service_files, record.launcher = "", [], []
            if not self._dry_run and self._stop_daemon():
                self.steps.append(("Daemon", "stopped"))

    def _write(self, files: dict[Path, bytes | None]) -> bool:
        changes = changes_to(files)
        if not self._dry_run:
            apply(changes, self._record.made_folders)
        self.changes += changes
        return bool(changes)

    @contextlib.contextmanager
    def _step(self, part: str) -> Iterator[None]:
        try:
            yield
        except HookdError as error:
            self.failures.append(HookdError(f"{part}: {error}", error.remedy))
        except OSError as error:
            reason = f"{part}: {error.filename or 'a file'} cannot be written ({error.strerror})."
            self.failures.append(HookdError(reason, "Mend that, then run this again."))
