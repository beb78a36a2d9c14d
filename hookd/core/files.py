"""Private, atomic files and the locks that guard them."""

import fcntl
import os
import time

from hookd.core.errors import HookdError


def make_private_folder(path: str) -> None:
    """Unlike `os.makedirs`, this keeps the parents that it creates private too."""
    if not os.path.isdir(path):
        make_private_folder(os.path.dirname(os.path.abspath(path)))
        os.makedirs(path, 0o700, exist_ok=True)


def open_private(path: str, flags: int) -> int:
    """Open a file, creating it and its folder for this user alone."""
    try:
        return os.open(path, flags | os.O_CREAT, 0o600)
    except FileNotFoundError:
        make_private_folder(os.path.dirname(path))
        return os.open(path, flags | os.O_CREAT, 0o600)


def write_atomically(
    path: str, data: bytes, *, mode: int = 0o600, durable: bool = True, scratch: str = ""
) -> None:
    """Readers see the old bytes or the new. `durable` makes that hold through a power cut."""
    scratch = scratch or f"{path}.{os.urandom(4).hex()}.tmp"
    descriptor = open_private(scratch, os.O_WRONLY | os.O_TRUNC)
    try:
        with open(descriptor, "wb") as file:
            os.fchmod(descriptor, mode)
            file.write(data)
            file.flush()
            if durable:
                os.fsync(descriptor)
        make_private_folder(os.path.dirname(os.path.abspath(path)))
        os.replace(scratch, path)
    except OSError:
        remove(scratch)
        raise
    if durable:
        sync_folder(os.path.dirname(os.path.abspath(path)))


def sync_folder(path: str) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def remove(path: str) -> None:
    try:
        os.unlink(path)
    except FileNotFoundError:
        pass


def names_in(folder: str) -> list[str]:
    """The sorted entries of a folder that need not exist yet."""
    try:
        return sorted(os.listdir(folder))
    except FileNotFoundError:
        return []


def stamp_of(path: str, status: os.stat_result | None = None) -> str:
    """Text that changes when the file does. It is empty for a file that is not there."""
    try:
        status = status or os.stat(path)
    except OSError:
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}:{status.st_mode}"


class LockBusyError(HookdError):
    pass


class FileLock:
    """An exclusive lock between processes and threads, which dies with its holder."""

    def __init__(self, path: str, patience: float = 30.0) -> None:
        self._path = path
        self._patience = patience

    def __enter__(self) -> None:
        self._descriptor = open_private(self._path, os.O_RDWR)
        deadline = time.monotonic() + self._patience
        while True:
            try:
                fcntl.flock(self._descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                return
            except BlockingIOError:
                if time.monotonic() >= deadline:
                    os.close(self._descriptor)
                    raise LockBusyError(
                        f"Another hookd process holds {self._path}.", "Try again when it is done."
                    ) from None
                time.sleep(0.005)

    def __exit__(self, *_: object) -> None:
        # Closing alone would leave it held by any child forked meanwhile.
        fcntl.flock(self._descriptor, fcntl.LOCK_UN)
        os.close(self._descriptor)
