"""hookd as users get it: outside the checkout, from a wheel and from a git URL.

These build and download, so they run only with HOOKD_TEST_PACKAGE=1.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent.parent
# Before the fixtures clear it: pip needs its own settings to reach its index.
ENVIRONMENT = dict(os.environ)

pytestmark = pytest.mark.skipif(
    not os.environ.get("HOOKD_TEST_PACKAGE"), reason="set HOOKD_TEST_PACKAGE=1 to build and install"
)


def call(*words, **variables):
    subprocess.run(list(map(str, words)), check=True, env=ENVIRONMENT | variables)


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tools")
    call(sys.executable, "-m", "venv", folder)
    call(folder / "bin/pip", "install", "-q", "pipx", "uv")
    return folder / "bin"


@pytest.fixture(scope="module")
def wheel(tools, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    call(tools / "pip", "wheel", "-q", "--no-deps", "--wheel-dir", folder, CHECKOUT)
    return next(folder.iterdir())


@pytest.mark.parametrize("way", ["pip and a git URL", "pipx and a wheel", "uv and a wheel"])
def test_an_installed_hookd_installs_itself_and_runs_its_demo(
    tools, wheel, way, tmp_path, files, managers, commands, user_home
):
    place, links = tmp_path / "my tools", tmp_path / "my tools/bin"
    if way.startswith("pipx"):
        folders = {"PIPX_HOME": f"{place}/pipx", "PIPX_BIN_DIR": str(links)}
        call(tools / "pipx", "install", wheel, PIPX_MAN_DIR=f"{place}/man", **folders)
    elif way.startswith("uv"):
        folders = {"UV_TOOL_DIR": f"{place}/uv", "UV_TOOL_BIN_DIR": str(links)}
        call(tools / "uv", "tool", "install", "--python", sys.executable, wheel, **folders)
    else:
        call(sys.executable, "-m", "venv", place)
        call(links / "pip", "install", "-q", f"git+{CHECKOUT.as_uri()}")

    def hookd(*arguments):
        return subprocess.check_output([links / "hookd", *arguments], cwd=tmp_path, text=True)

    assert "use pnpm" in hookd("demo")
    managers.provide("systemctl")
    hookd("install", "--harness", "claude")
    assert f"'{place}/" in commands(files["claude"])["Stop"]
    assert str(place) in (user_home / ".config/systemd/user/hookd.service").read_text()
    hookd("daemon", "--once")
    assert json.loads(hookd("doctor", "--json"))["ok"]
    hookd("uninstall")
    assert not files["claude"].exists()
