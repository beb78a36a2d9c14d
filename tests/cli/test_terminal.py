import os
import pty
import sqlite3
import subprocess
import sys
import termios
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from tests.clock import DAY
from tests.world import PNPM

HOOKD = Path(sys.executable).with_name("hookd")


def at_terminal(*arguments, answers=(), **env):
    """Run at a real terminal, typing each answer once its prompt has appeared."""
    ours, theirs = pty.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    shown, answers = b"", list(answers)
    command = [HOOKD, *map(str, arguments)]
    with subprocess.Popen(command, env=os.environ | env, **streams) as process, suppress(OSError):
        os.close(theirs)
        while chunk := os.read(ours, 4096):
            shown += chunk
            if answers and answers[0][0] in shown:
                answer = answers.pop(0)[1]
                # Switching to single keys discards whatever was typed before the switch.
                while b"\n" not in answer and termios.tcgetattr(ours)[3] & termios.ICANON:
                    time.sleep(0.01)
                os.write(ours, answer)
    os.close(ours)
    assert process.returncode == 0, shown
    return shown.decode().replace("\r\n", "\n")


def test_colour_needs_a_terminal_and_no_no_color(world):
    world.add("Never force-push")
    assert "\x1b[32m" in at_terminal("norms")
    assert "\x1b" not in at_terminal("norms", NO_COLOR="1") + world.hookd("norms").stdout


def test_a_narrow_terminal_wraps_and_loses_nothing(world):
    action = "Keep every migration reversible and write its rollback in the same change"
    world.add(action)
    shown = at_terminal("norms", COLUMNS="40", NO_COLOR="1")
    assert max(map(len, shown.splitlines())) <= 40
    assert action in " ".join(shown.split())


def test_transcript_text_cannot_steer_the_terminal(world):
    world.teach("No, that's wrong \x1b]0;x\x07\x9b2J\u202e. Never force-push.", session="s\x1b[2J")
    for arguments in (["sessions"], ["sessions", "show", "s"], ["norms", "show", world.norm().id]):
        assert not set("\x1b\x07\x9b\u202e") & set(at_terminal(*arguments, NO_COLOR="1"))


def test_a_first_scan_at_a_terminal_ends_in_the_review(world):
    world.write("Hello", PNPM, at=time.time() - 40 * DAY)
    answers = [(b"Review them now?", b"y\n"), (b"[q]uit", b"a")]
    assert "Accepted" in at_terminal("scan", world.transcripts, answers=answers)
    assert world.norm().live


def test_a_closed_pipe_is_no_error(world):
    world.add("Never force-push")
    result = subprocess.run(f"'{HOOKD}' norms --json | true", shell=True, capture_output=True)
    assert result.stderr == b""


def test_a_deleted_working_folder_is_named_as_the_cause(world, tmp_path):
    script = f"mkdir gone && cd gone && rmdir ../gone && '{HOOKD}' norms"
    result = subprocess.run(script, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1
    assert "current folder has been deleted" in result.stderr


def test_bare_hookd_gives_the_next_step(world):
    assert "Next: `hookd install`" in world.hookd().stdout
    world.hookd("pause")
    assert "Next: `hookd resume`" in world.hookd().stdout


def test_the_shell_completes_commands_and_ids(world):
    norm = world.add("Never force-push")
    script = (
        f'PATH={HOOKD.parent}:$PATH; eval "$(hookd completion bash)"; COMP_WORDS=(hookd "$@");'
        ' COMP_CWORD=$#; _hookd_completion hookd; echo "${COMPREPLY[@]}"'
    )
    for words, expected in ((["nor"], "norms"), (["norms", "show", norm[:2]], norm)):
        completed = subprocess.check_output(["bash", "-c", script, "bash", *words], text=True)
        assert completed.split() == [expected]


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("[friction]\ncorection = 2", "friction.corection: unknown key"),
        ("[delivery]\nbudget = 'big'", "delivery.budget"),
        ("[friction]\nthreshold = nan", "friction.threshold"),
        ("[friction\n", "line 1"),
    ],
)
def test_a_mistake_in_the_configuration_is_named(world, text, named):
    Path(world.store.home.config).write_text(text)
    assert named in world.hookd("config", status=1).stderr


def test_a_configuration_saved_on_windows_is_read(world):
    text = b"\xef\xbb\xbf# \xe8\xa8\xad\xe5\xae\x9a\r\n[delivery]\r\nbudget = 900\r\n"
    Path(world.store.home.config).write_bytes(text)
    assert world.json("config")["delivery"]["budget"] == 900


def test_a_newer_database_is_refused_untouched(hookd, home):
    hookd("norms")
    with closing(sqlite3.connect(home.database)) as connection:
        connection.execute("PRAGMA user_version = 999")
    before = Path(home.database).read_bytes()
    assert "newer hookd" in hookd("norms", status=1).stderr
    assert Path(home.database).read_bytes() == before
