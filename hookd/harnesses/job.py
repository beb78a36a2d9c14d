"""A headless run in neutral terms: what is asked of an agent, and what it did."""

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from hookd.harnesses.locations import harness_home
from hookd.harnesses.session import ToolCall
from hookd.harnesses.settings_file import SettingsFile

# What a harness needs to reach its model from behind a company's proxy.
NETWORK_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"),
    *("http_proxy", "https_proxy", "all_proxy", "no_proxy"),
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS"),
)


@dataclass(frozen=True)
class Job:
    prompt: str
    scratch: Path
    """An empty folder for this run alone, which the caller removes."""
    model: str = ""
    skill: Path | None = None
    """A copy of the one skill that the agent may load, in a folder of the skill's name."""
    allowed: tuple[str, ...] = ()
    """Each is `read`, `edit`, `shell`, or `shell:` and the start of a command."""
    refused: tuple[str, ...] = ()
    """Tools that the agent sees and may try, in vain."""
    pass_env: tuple[str, ...] = ()

    @property
    def workspace(self) -> Path:
        return self.scratch / "work"

    @property
    def home(self) -> Path:
        return self.scratch / "home"

    @property
    def offered(self) -> set[str]:
        return {tool.partition(":")[0] for tool in (*self.allowed, *self.refused)}

    @property
    def allowed_commands(self) -> list[str]:
        return [tool.removeprefix("shell:") for tool in self.allowed if tool.startswith("shell:")]


class Launch(NamedTuple):
    command: list[str]
    env: dict[str, str]
    """Added to the allowlisted environment."""


class Answer(NamedTuple):
    text: str
    cost: float | None = None
    """In US dollars. Here and below, None means that the agent does not say."""
    calls: tuple[ToolCall, ...] | None = None
    loaded_skill: bool | None = None


def variables(*prefixes: str, source: Mapping[str, Any] = os.environ) -> dict[str, str]:
    return {name: str(value) for name, value in source.items() if name.startswith(prefixes)}


def events(stream: str) -> Iterator[dict[str, Any]]:
    """The objects of a JSON-lines stream. Harnesses print notices between them."""
    for line in stream.split("\n"):
        if line.startswith("{"):
            yield json.loads(line)


def own_settings(harness: str) -> SettingsFile:
    """The person's settings.json, which says how the harness signs in. It is only read."""
    return SettingsFile(harness_home(harness) / "settings.json", {}, comments=True)


def share_login(source: Path, target: Path, *names: str) -> None:
    """Link rather than copy, so that a refreshed token reaches the person's own file."""
    target.mkdir(parents=True, exist_ok=True)
    for name in names:
        if (source / name).exists():
            (target / name).symlink_to((source / name).absolute())
