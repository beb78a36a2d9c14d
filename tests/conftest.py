import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import settings

from tests.clock import Clock

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

INHERITED = ("PATH", "LANG", "TMPDIR", "PYTEST_", "HOOKD_TEST_")


@pytest.fixture(autouse=True)
def user_home(tmp_path_factory, monkeypatch):
    """Every test gets a scratch home and an environment that shows no agent."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if not name.startswith(INHERITED):
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(folder))
    monkeypatch.setenv("HOOKD_HOME", str(folder / "hookd"))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    (folder / ".gitconfig").write_text(
        "[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n"
    )
    return folder


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def home():
    from hookd.core.home import Home

    return Home.from_environment()


@pytest.fixture
def store(home, clock):
    from hookd.store.database import Store

    with Store(home, clock) as opened:
        yield opened


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """A git repository with one commit, as the working directory."""
    folder = tmp_path / "app"
    subprocess.run(["git", "init", "-q", folder], check=True)
    subprocess.run(["git", "-C", folder, "commit", "-qm", "Start", "--allow-empty"], check=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture
def hookd():
    """Run the installed command as a process, and insist on its exit status."""

    def run(*arguments, status=0, stdin="", env=None, cwd=None):
        result = subprocess.run(
            [Path(sys.executable).with_name("hookd"), *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | (env or {}),
            cwd=cwd,
            timeout=120,
        )
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def world(store, clock, hookd, repo, tmp_path):
    from tests.world import World

    # The processes that it starts use the real time.
    clock.now = time.time()
    return World(store, hookd, repo, tmp_path / "transcripts")
