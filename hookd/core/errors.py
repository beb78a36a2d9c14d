"""The one kind of error that users are meant to see. Anything else is a bug."""


class HookdError(Exception):
    def __init__(self, message: str, remedy: str = "") -> None:
        super().__init__(message)
        self.remedy = remedy
