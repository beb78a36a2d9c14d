import json
import shutil
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from hookd.cli.main import cli
from tests.install.managers import Managers

FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
}


@pytest.fixture(autouse=True)
def managers(tmp_path_factory, monkeypatch):
    """PATH holds neither a real service manager nor any harness."""
    folder = tmp_path_factory.mktemp("bin")
    for tool in ("git", "dirname", "readlink", "systemd-analyze"):
        if found := shutil.which(tool):
            (folder / tool).symlink_to(found)
    monkeypatch.setenv("PATH", str(folder))
    return Managers(folder, monkeypatch)


@pytest.fixture
def files(user_home):
    """Each harness's settings file. The folders exist, and the files do not."""
    paths = {name: user_home / path for name, path in FILES.items()}
    for path in paths.values():
        path.parent.mkdir()
    return paths


@pytest.fixture
def run(monkeypatch):
    """A command in this process, which is quicker than the `hookd` fixture. Returns its output."""
    monkeypatch.setattr(sys, "argv", [str(Path(sys.executable).with_name("hookd"))])

    def invoke(*arguments, status=0):
        result = CliRunner().invoke(cli, arguments, catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return invoke


@pytest.fixture
def commands():
    """The command of each hook in a settings file, by event and matcher."""

    def read(path):
        return {
            " ".join([event, group.get("matcher", "")]).strip(): handler["command"]
            for event, groups in json.loads(path.read_bytes())["hooks"].items()
            for group in groups
            for handler in group["hooks"]
        }

    return read


@pytest.fixture
def snapshot(user_home):
    """Every file and folder in the home but hookd's own, with its bytes and mode."""
    return lambda: {
        path: (path.is_file() and path.read_bytes(), path.lstat().st_mode)
        for path in user_home.rglob("*")
        if not path.is_relative_to(user_home / "hookd")
    }


@pytest.fixture
def awkward_hookd(tmp_path, run, monkeypatch):
    """Makes `run` act as an installation whose path needs every kind of quoting."""
    folder = tmp_path / 'Dev\'s "new" $HOME 100% \\ (é)'
    (folder / "bin").mkdir(parents=True)
    for name in ("hookd", "hookd-python"):
        shutil.copy(Path(sys.executable).with_name(name), folder / "bin")
    monkeypatch.setattr(sys, "argv", [str(folder / "bin/hookd")])
    return folder / "bin/hookd"
