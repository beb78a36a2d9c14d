"""What hooks remember between calls: what has been said already, so that it is said once."""

import os

from hookd.core.files import FileLock, open_private, remove
from hookd.core.home import Home

ANNOUNCED = "announced"
SUGGESTED = "suggested"
OFFERED = "offered"
_PATIENCE = 0.2
_PRIME = 2**127 - 25


def file_name(text: str) -> str:
    """A short name for any text. Importing hashlib would cost a quarter of a Python start."""
    return f"{int.from_bytes(b'.' + text.encode('utf-8', 'surrogatepass')) % _PRIME:032x}"


class Marks:
    """A set of words in a file."""

    def __init__(self, home: Home, name: str) -> None:
        self.path = f"{home.marks}/{name}"

    @staticmethod
    def of_session(home: Home, session: str, topic: str = "given") -> "Marks":
        return Marks(home, f"sessions/{file_name(session)}.{topic}")

    def exists(self) -> bool:
        return os.path.exists(self.path)

    def read(self) -> set[str]:
        try:
            with open(self.path, "rb") as file:
                return set(file.read().decode("utf-8", "replace").split())
        except FileNotFoundError:
            return set()

    def claim(self, words: list[str]) -> list[str]:
        """Add the words, and return those that no other hook had added."""
        if not words:
            return []
        new = words
        try:
            with FileLock(self.path, _PATIENCE):
                known = self.read()
                new = [word for word in words if word not in known]
                if new:
                    with open(open_private(self.path, os.O_WRONLY | os.O_APPEND), "wb") as file:
                        file.write(("\n" + "\n".join(new)).encode())
        except OSError:
            # On a full disk, saying a thing twice is better than delivering nothing.
            pass
        return new

    def clear(self) -> None:
        remove(self.path)
