"""Where hookd keeps its configuration and state."""

import os


def _xdg(variable: str, default: str) -> str:
    value = os.environ.get(variable, "")
    # The XDG specification says to ignore a relative path.
    return os.path.join(value if os.path.isabs(value) else os.path.expanduser(default), "hookd")


class Home:
    """Paths are strings because the hook cannot afford to import pathlib."""

    def __init__(self, config_folder: str, state: str) -> None:
        self.config = f"{config_folder}/config.toml"
        self.state = state
        self.database = f"{state}/hookd.db"
        self.backups = f"{state}/backups"
        self.spool = f"{state}/spool"
        self.waiting_events = f"{state}/spool/new"
        self.unfinished_events = f"{state}/spool/tmp"
        self.answers = f"{state}/answers"
        self.marks = f"{state}/marks"
        self.hook_trouble = f"{state}/trouble"
        self.paused = f"{state}/paused"
        self.exclusions = f"{state}/excluded.json"
        self.installation = f"{state}/installation.json"
        self.log = f"{state}/daemon.log"
        self.report = f"{state}/report.html"

    @staticmethod
    def from_environment() -> "Home":
        if folder := os.environ.get("HOOKD_HOME"):
            folder = os.path.abspath(os.path.expanduser(folder))
            return Home(folder, folder)
        return Home(_xdg("XDG_CONFIG_HOME", "~/.config"), _xdg("XDG_STATE_HOME", "~/.local/state"))
