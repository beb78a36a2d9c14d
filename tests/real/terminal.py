"""An interactive program in tmux."""

import re
import shlex
import subprocess
import time
import uuid

PATIENCE = 120


def wait_until(condition, describe=lambda: ""):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Waited in vain.\n{describe()}"
        time.sleep(0.2)
    return result


class Terminal:
    def __init__(self, command, cwd, env):
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-L", f"hookd-{uuid.uuid4().hex}"]
        line = shlex.join(["env", "-i", *(f"{k}={v}" for k, v in env.items()), *command])
        self._call("new-session", "-d", "-x", "200", "-y", "70", "-c", cwd, f"exec {line}")

    def _call(self, *arguments):
        return subprocess.run([*self._tmux, *arguments], capture_output=True, encoding="utf-8")

    @property
    def screen(self):
        return self._call("capture-pane", "-p", "-J", "-S", "-500").stdout

    def wait_for(self, pattern):
        return self.wait_until(lambda: re.search(pattern, self.screen))

    def wait_until(self, condition):
        return wait_until(condition, lambda: self.screen)

    def press(self, *keys):
        for key in keys:
            # Keys that arrive together are taken for a paste, in which Enter sends nothing.
            time.sleep(1)
            self._call("send-keys", key)

    def enter(self, text):
        self._call("send-keys", "-l", text)
        self.wait_for(re.escape(text[:60]))
        self.press("Enter")

    def wait_for_exit(self):
        self.wait_until(lambda: self._call("has-session").returncode)

    def close(self):
        self._call("kill-server")
