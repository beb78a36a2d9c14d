"""The daemon's log: private JSON lines that rotate. Errors go in only through `describe`."""

import logging
import sys
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from typing import Any

from hookd.core.files import open_private
from hookd.core.home import Home

# structlog would load rich for a console renderer that is not used, at a tenth of the memory.
_modules: dict[str, Any] = sys.modules
_modules.setdefault("rich", None)
import structlog  # noqa: E402

if _modules["rich"] is None:
    del _modules["rich"]

MAX_BYTES = 1_000_000
_OLDER_FILES = 2

_logger = logging.getLogger("hookd.daemon")
_logger.addHandler(logging.NullHandler())
_logger.setLevel(logging.INFO)
_logger.propagate = False

log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    _logger,
    wrapper_class=structlog.stdlib.BoundLogger,
    processors=[
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="iso", key="at"),
        structlog.processors.JSONRenderer(),
    ],
)


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=open_private)

    def handleError(self, record: logging.LogRecord) -> None:  # noqa: N802
        """A full disk costs the line, and nothing else."""


def start_logging(home: Home, *, to_terminal: bool = False) -> None:
    _logger.handlers = [_PrivateFile(home.log, "a", MAX_BYTES, _OLDER_FILES, delay=True)]
    if to_terminal:
        _logger.addHandler(logging.StreamHandler(sys.stderr))
