"""The two ways in which a file can fail to be read as a transcript."""

from hookd.core.errors import HookdError


class UnreadableTranscriptError(HookdError):
    """The file looks like a transcript, but nothing can be learnt from it."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(
            message, remedy or "Check the file. If it is intact, a newer hookd may read it."
        )


class NotATranscriptError(HookdError):
    """The file is something else, or holds no conversation yet."""

    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(
            message,
            remedy or "Name a Claude Code, Codex, Gemini CLI or hookd/1 transcript of a session.",
        )
