"""Fixtures for the real harnesses. Run these tests with tests/real/run.

A program fixture puts its command on PATH and its mock's address and dummy key in the
environment, so a harness that hookd itself starts talks to the mock too.
"""

import os
import subprocess
from pathlib import Path

import pytest

from tests.install.managers import Managers
from tests.real.model import MockModel
from tests.real.programs import PROGRAMS


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.real_harness)


@pytest.fixture(autouse=True)
def only_loopback():
    links = subprocess.check_output(["ip", "-brief", "link", "show", "up"], text=True)
    interfaces = [link.split()[0] for link in links.splitlines() if link]
    if interfaces != ["lo"] or "HOOKD_TEST_HARNESSES" not in os.environ:
        pytest.exit("Use tests/real/run: a real harness runs only where loopback is all there is.")


@pytest.fixture
def model():
    with MockModel() as server:
        yield server
        server.shutdown()


@pytest.fixture
def programs(model, user_home, repo, monkeypatch, tmp_path_factory):
    """All three by name. The working directory is a repository that they trust."""
    monkeypatch.setenv("PATH", os.environ["HOOKD_TEST_HARNESSES"], prepend=os.pathsep)
    monkeypatch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("SHELL", "/bin/bash")
    ready = {name: program(model, user_home) for name, program in PROGRAMS.items()}
    for program in ready.values():
        for variable, value in program.set_up().items():
            monkeypatch.setenv(variable, value)
        program.trust(repo)
    return ready


@pytest.fixture(params=PROGRAMS)
def program(request, programs):
    """Runs the test once for each harness."""
    return programs[request.param]


@pytest.fixture
def claude(programs):
    return programs["claude"]


@pytest.fixture
def codex(programs):
    return programs["codex"]


@pytest.fixture
def gemini(programs):
    return programs["gemini"]


@pytest.fixture
def install(programs, hookd, tmp_path_factory, monkeypatch):
    """Runs `hookd install` as in a container, so that the first session starts the daemon."""
    Managers(tmp_path_factory.mktemp("managers"), monkeypatch)

    def run(*wanted):
        hookd("install")
        if programs["codex"] in wanted:
            programs["codex"].approve_hooks()

    yield run
    hookd("uninstall")
