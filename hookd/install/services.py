"""Runs the daemon and its health check under systemd or launchd."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import time
from pathlib import Path
from typing import ClassVar

from hookd.core.errors import HookdError
from hookd.core.shipped import shipped

_PATIENCE = 120
_PLAIN_PATH = re.compile(r"[\w/.+-]+", re.ASCII)


class ServiceManager:
    name: ClassVar[str]
    logs: ClassVar[str]
    """The command that shows why the daemon did not start."""
    _program: ClassVar[tuple[str, ...]]

    def is_available(self) -> bool:
        raise NotImplementedError

    def files(self, program: str, variables: dict[str, str]) -> dict[Path, bytes | None]:
        raise NotImplementedError

    def start(self, files: list[Path]) -> None:
        """Also restarts, so that an upgrade takes effect."""
        raise NotImplementedError

    def stop(self) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        """Notice that files are gone."""

    def inactive(self) -> list[str]:
        """The names of those of our services that should be active and are not."""
        raise NotImplementedError

    def _ask(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        words = [*self._program, *arguments]
        if not shutil.which(words[0]):
            return subprocess.CompletedProcess(words, 127, "", "not found")
        try:
            return subprocess.run(
                words,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_PATIENCE,
            )
        except subprocess.TimeoutExpired:
            return subprocess.CompletedProcess(words, 124, "", "no answer")

    def _insist(self, *arguments: str) -> None:
        result = self._ask(*arguments)
        if result.returncode:
            raise HookdError(
                f"`{shlex.join(result.args)}` failed: {result.stderr.strip()}",
                f"See `{self.logs}`, then run `hookd install` again.",
            )


def _unit_folder(config_home: str) -> Path:
    return (
        Path(config_home if os.path.isabs(config_home) else Path.home() / ".config")
        / "systemd/user"
    )


def _unit_word(text: str) -> str:
    escaped = re.sub(r'[\x00-\x1f"\\]', lambda match: f"\\x{ord(match[0]):02x}", text)
    return '"' + escaped.replace("%", "%%") + '"'


class Systemd(ServiceManager):
    name = "systemd"
    logs = "journalctl --user -u hookd"
    _program = ("systemctl", "--user")
    _ENABLED = ("hookd.service", "hookd-health.timer")
    _UNITS = (*_ENABLED, "hookd-health.service")

    def is_available(self) -> bool:
        return self._ask("show-environment").returncode == 0

    def files(self, program: str, variables: dict[str, str]) -> dict[Path, bytes | None]:
        if not _PLAIN_PATH.fullmatch(program):
            # systemd refuses quotes and the like in a program's path, but not in an argument.
            program = "/bin/sh " + _unit_word(program).replace("$", "$$")
        lines = [f"Environment={_unit_word(f'{k}={v}')}\n" for k, v in variables.items()]
        start = "".join([*lines, f"ExecStart={program}"])
        folder = _unit_folder(os.environ.get("XDG_CONFIG_HOME", ""))
        units = {name: (shipped("systemd") / name).read_text("utf-8") for name in self._UNITS}
        return {
            folder / name: text.replace("ExecStart=/usr/bin/env hookd", start).encode()
            for name, text in units.items()
        }

    def start(self, files: list[Path]) -> None:
        # A variable that only the shell's profile sets is unknown to systemd.
        seen = re.search(r"^XDG_CONFIG_HOME=(.*)", self._ask("show-environment").stdout, re.M)
        if files[0].parent != _unit_folder(seen[1] if seen else ""):
            self._insist("link", "--force", *map(str, files))
        self._insist("daemon-reload")
        self._insist("enable", *self._ENABLED)
        self._insist("restart", *self._ENABLED)

    def stop(self) -> None:
        self._ask("stop", *self._UNITS)
        self._ask("disable", *self._UNITS)

    def reload(self) -> None:
        self._ask("daemon-reload")

    def inactive(self) -> list[str]:
        return [unit for unit in self._ENABLED if self._ask("is-active", unit).returncode]


class Launchd(ServiceManager):
    name = "launchd"
    logs = "hookd health"
    _program = ("launchctl",)
    _AGENTS: ClassVar[dict[str, tuple[list[str], dict[str, object]]]] = {
        "hookd.daemon": (["daemon"], {"RunAtLoad": True, "KeepAlive": {"SuccessfulExit": False}}),
        "hookd.health": (["health", "--alert"], {"StartInterval": 300}),
    }
    _DOMAIN = f"gui/{os.getuid()}"

    def is_available(self) -> bool:
        return self._ask("print", self._DOMAIN).returncode == 0

    def files(self, program: str, variables: dict[str, str]) -> dict[Path, bytes | None]:
        common = {"EnvironmentVariables": variables, "Umask": 0o077}
        return {
            Path.home() / f"Library/LaunchAgents/{label}.plist": plistlib.dumps(
                {"Label": label, "ProgramArguments": [program, *arguments]} | common | schedule
            )
            for label, (arguments, schedule) in self._AGENTS.items()
        }

    def start(self, files: list[Path]) -> None:
        self.stop()
        for file in files:
            # bootout returns before the job is gone, and until then bootstrap fails.
            for _ in range(20):
                if not self._ask("bootstrap", self._DOMAIN, str(file)).returncode:
                    break
                time.sleep(0.5)
            else:
                self._insist("bootstrap", self._DOMAIN, str(file))

    def stop(self) -> None:
        for label in self._AGENTS:
            self._ask("bootout", f"{self._DOMAIN}/{label}")

    def inactive(self) -> list[str]:
        return [
            label
            for label in self._AGENTS
            if self._ask("print", f"{self._DOMAIN}/{label}").returncode
        ]


MANAGERS = {manager.name: manager for manager in (Systemd(), Launchd())}


def available_manager() -> ServiceManager | None:
    return next((manager for manager in MANAGERS.values() if manager.is_available()), None)
