import os
import shlex
import subprocess
import sys
import time
from pathlib import Path

import pytest

from hookd.core.errors import HookdError
from hookd.harnesses import headless
from hookd.harnesses.command import anchored
from hookd.harnesses.headless import ask

linux = pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets orphans be adopted")


def eventually(condition):
    for _ in range(2000):
        if condition():
            return True
        time.sleep(0.01)
    return False


def is_gone(pid_file):
    return not Path(f"/proc/{pid_file.read_text().strip()}").exists()


def test_a_command_gets_the_prompt_as_text_and_hooks_are_off():
    prompt = "$(touch x) `id` 違う\n" * 20_000
    reply = ask('cat; echo "$HOOKD_DISABLE"; ls', prompt, timeout=30)
    assert reply == (prompt + "1", None)


def test_the_scratch_folder_is_removed():
    folder = ask("mkdir -p a/b; chmod 500 a; pwd", "", timeout=30).text
    assert "hookd-run-" in folder and not os.path.exists(folder)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("echo partial; echo no credit >&2; exit 4", 'status 4. It said: "no credit"'),
        ("true", "empty"),
        (r"printf '\377\376'", "not text"),
        ("no-such-program-here", "status 127"),
        ("kill -9 $$", "status 137"),
        ("yes", "printed more than"),
    ],
)
def test_a_failure_is_an_error_that_names_its_cause(command, cause):
    with pytest.raises(HookdError, match=cause):
        ask(command, "hello", timeout=30)


def test_a_secret_in_the_error_is_redacted():
    token = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6"
    with pytest.raises(HookdError) as caught:
        ask(f"echo {token} >&2; false", "", timeout=30)
    assert token not in str(caught.value)


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_harness_that_is_missing_or_talks_nonsense_is_an_error(agent, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HookdError, match="not on PATH"):
        ask(agent, "hello", timeout=30)
    for output in ("Hello", '{"type": 5}', '{"type": "result"', '{"type": "result"}'):
        (tmp_path / agent).write_text(f"#!/bin/sh\necho '{output}'\n")
        (tmp_path / agent).chmod(0o755)
        with pytest.raises(HookdError, match="could not be understood"):
            ask(agent, "hello", timeout=30)


@linux
def test_a_detached_child_ends_with_the_run(tmp_path):
    pid = tmp_path / "pid"
    ask(f"setsid sleep 600 & echo $! >{pid}; sleep 0.1; echo done", "", timeout=30)
    assert is_gone(pid)


def test_a_run_that_hangs_is_ended_at_its_time_limit():
    with pytest.raises(HookdError, match=r"within 0\.2 s"):
        ask("sleep 600", "", timeout=0.2)


@linux
def test_a_run_ends_even_when_hookd_is_killed(tmp_path):
    pid = tmp_path / "pid"
    command = f"setsid sleep 600 & echo $! >{pid}.new; mv {pid}.new {pid}; wait"
    script = f"import {headless.__name__} as h; h.ask({command!r}, '', timeout=600)"
    env = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=env) as process:
        started = eventually(pid.exists)
        process.kill()
    assert started and eventually(lambda: is_gone(pid))


def test_a_script_is_found_from_where_the_command_was_typed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("my agent.sh", "notes.txt", "out.sh"):
        (tmp_path / name).write_text("echo found\n")
    assert ask("sh 'my agent.sh'", "", timeout=30).text == "found"
    full = shlex.quote(str(tmp_path / "my agent.sh"))
    assert anchored('sh "my agent.sh" notes.txt >out.sh') == f"sh {full} notes.txt >out.sh"
    assert anchored("echo 'unclosed") == "echo 'unclosed"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("sh agent", "sh {}/agent"),
        (
            "MODE=a timeout 5s python3 -u agent app.py",
            "MODE=a timeout 5s python3 -u {}/agent app.py",
        ),
        ("uv run ./agent ./app.py", "uv run {}/agent ./app.py"),
        ("tee app.py", "tee app.py"),
        ("env tee ./app.py", "env tee ./app.py"),
        ("python -m fixer app.py", "python -m fixer app.py"),
    ],
)
def test_only_the_program_leads_out_of_the_scratch_folder(tmp_path, monkeypatch, command, expected):
    monkeypatch.chdir(tmp_path)
    for name in ("agent", "app.py", "tee"):
        (tmp_path / name).write_text("mine")
    assert anchored(command) == expected.format(tmp_path)
