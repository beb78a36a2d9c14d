"""Wakes the daemon when an event arrives. A notification only ever means "look now"."""

import os
from collections.abc import Callable

from watchdog.events import (
    FileCreatedEvent,
    FileMovedEvent,
    FileSystemEvent,
    FileSystemEventHandler,
)
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from hookd.core.files import make_private_folder
from hookd.daemon.logs import log
from hookd.health.heartbeat import describe


class SpoolWatcher(FileSystemEventHandler):
    def __init__(self, folder: str, wake: Callable[[], None]) -> None:
        self._folder = folder
        self._wake = wake
        self._observer: BaseObserver | None = None
        self._inode = 0
        self._has_complained = False

    def on_any_event(self, event: FileSystemEvent) -> None:
        self._wake()

    def keep_watching(self) -> bool:
        """Watch anew if need be, as a deleted or replaced folder leaves the observer deaf."""
        try:
            make_private_folder(self._folder)
            inode = os.stat(self._folder).st_ino
            if inode != self._inode or not self._is_listening():
                self.stop()
                observer = Observer()
                observer.schedule(
                    self, self._folder, event_filter=[FileCreatedEvent, FileMovedEvent]
                )
                observer.start()
                self._observer, self._inode = observer, inode
        except OSError as error:
            if not self._has_complained:
                log.warning("cannot watch the spool, so polling it", error=describe(error))
            self._has_complained = True
            return False
        return True

    def _is_listening(self) -> bool:
        threads = [self._observer, *self._observer.emitters] if self._observer else []
        return len(threads) > 1 and all(thread.is_alive() for thread in threads)

    def stop(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer = None
