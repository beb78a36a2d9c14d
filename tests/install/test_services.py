import os
import plistlib
import shutil
import subprocess
import time

import pytest

from hookd.core.liveness import daemon_running
from hookd.core.shipped import shipped

UNITS = ["hookd-health.service", "hookd-health.timer", "hookd.service"]
needs_systemd = pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="no systemd-analyze")


def verify(folder, runtime, **variables):
    command = ["systemd-analyze", "--user", "verify", "--recursive-errors=no"]
    result = subprocess.run(
        [*command, *(folder / unit for unit in UNITS)],
        env=os.environ | {"XDG_RUNTIME_DIR": str(runtime)} | variables,
        capture_output=True,
        text=True,
    )
    return result.returncode, result.stdout + result.stderr


@needs_systemd
def test_the_units_pass_verification_as_shipped(tmp_path):
    assert verify(shipped("systemd"), tmp_path) == (0, "")


@needs_systemd
def test_the_units_pass_verification_as_installed(run, files, managers, user_home, tmp_path):
    managers.provide("systemctl")
    run("install")
    assert verify(user_home / ".config/systemd/user", tmp_path) == (0, "")


@needs_systemd
def test_systemd_reads_an_awkward_path_and_variable_as_they_are(
    run, files, managers, user_home, tmp_path, awkward_hookd, monkeypatch
):
    managers.provide("systemctl")
    monkeypatch.setenv("CODEX_HOME", str(awkward_hookd.parent))
    run("install")
    folder = user_home / ".config/systemd/user"
    assert verify(folder, tmp_path) == (0, "")
    _, parsed = verify(folder, tmp_path, SYSTEMD_LOG_LEVEL="debug")
    assert f"Environment: CODEX_HOME={awkward_hookd.parent}\n" in parsed
    # Its dump quotes as a shell would. It turns `$$` into `$` only when it runs the command.
    argument = str(awkward_hookd).replace("\\", "\\\\").replace('"', '\\"').replace("$", "\\$\\$")
    assert f'Command Line: /bin/sh "{argument}" daemon' in parsed


def test_systemd_starts_the_daemon_and_the_timer_and_uninstall_undoes_it(
    run, files, managers, user_home, snapshot, home
):
    managers.provide("systemctl")
    before = snapshot()
    run("install")
    folder = user_home / ".config/systemd/user"
    assert sorted(os.listdir(folder)) == UNITS
    for unit, arguments in [(UNITS[0], "health --alert"), (UNITS[2], "daemon")]:
        assert f'Environment="HOOKD_HOME={home.state}"' in (folder / unit).read_text()
        assert f"/hookd {arguments}\n" in (folder / unit).read_text()
    assert managers.calls[-3:] == [
        "systemctl --user daemon-reload",
        "systemctl --user enable hookd.service hookd-health.timer",
        "systemctl --user restart hookd.service hookd-health.timer",
    ]
    assert "--start-daemon" not in files["claude"].read_text()
    run("uninstall")
    assert [call.split()[2] for call in managers.calls[-3:]] == ["stop", "disable", "daemon-reload"]
    assert snapshot() == before


@pytest.mark.parametrize("systemd_knows", [True, False])
def test_units_in_a_folder_that_systemd_does_not_know_are_linked(
    run, files, managers, monkeypatch, tmp_path, systemd_knows
):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    known = f"*show-environment) echo XDG_CONFIG_HOME={tmp_path};;"
    managers.provide("systemctl", known * systemd_knows)
    run("install")
    assert sorted(os.listdir(tmp_path / "systemd/user")) == UNITS
    assert any(" link " in call for call in managers.calls) != systemd_knows


def test_a_service_that_does_not_start_is_an_error_and_can_still_be_uninstalled(
    run, files, managers, snapshot
):
    before = snapshot()
    managers.provide("systemctl", "*restart*) echo Job failed >&2; exit 1;;")
    said = run("install", status=1)
    assert "Job failed" in said
    assert "journalctl" in said
    run("uninstall")
    assert snapshot() == before


def test_a_shell_that_cannot_reach_systemd_does_not_add_a_second_starter(run, files, managers):
    managers.provide("systemctl")
    run("install")
    managers.provide("systemctl", status=1)
    assert run("install").count("already wired") == 3


def test_launchd_gets_two_agents(run, files, managers, user_home, home, snapshot, awkward_hookd):
    managers.provide("launchctl")
    before = snapshot()
    run("install")
    paths = sorted((user_home / "Library/LaunchAgents").iterdir())
    daemon, health = (plistlib.loads(path.read_bytes()) for path in paths)
    assert daemon["ProgramArguments"] == [str(awkward_hookd), "daemon"]
    assert daemon["EnvironmentVariables"]["HOOKD_HOME"] == home.state
    assert health["ProgramArguments"][1:] == ["health", "--alert"]
    domain = f"gui/{os.getuid()}"
    assert managers.calls[-2:] == [f"launchctl bootstrap {domain} {path}" for path in paths]
    run("uninstall")
    assert managers.calls[-1] == f"launchctl bootout {domain}/{health['Label']}"
    assert snapshot() == before


def test_no_service_means_that_nothing_starts_the_daemon(run, files, managers):
    managers.provide("systemctl")
    assert "Keep `hookd daemon` running" in run("install", "--no-service")
    run("uninstall", "--dry-run")
    assert managers.calls == []
    assert "--start-daemon" not in files["claude"].read_text()


def test_without_a_manager_the_start_hook_launches_the_daemon_and_uninstall_stops_it(
    run, files, commands, home
):
    run("install")
    wired = commands(files["claude"])
    assert [event for event in wired if "--start-daemon" in wired[event]] == ["SessionStart"]
    try:
        subprocess.run(wired["SessionStart"], shell=True, input=b"{}", check=True)
        deadline = time.monotonic() + 60
        while not daemon_running(home) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert "reached the daemon" in run("doctor", status=1)  # Codex has not trusted it.
    finally:
        assert "stopped" in run("uninstall")
    assert not daemon_running(home)
