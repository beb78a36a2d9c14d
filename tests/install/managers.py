"""Stand-ins for systemctl and launchctl, so that no test reaches a real service manager."""

import os
import shlex

_SCRIPT = """#!/bin/sh
echo "{name} $*" >>{log}
case "$*" in
{cases}
esac
exit {status}
"""


class Managers:
    """Neither answers until `provide` is called."""

    def __init__(self, folder, monkeypatch):
        self.folder = folder
        self._log = folder / "calls"
        self._log.touch()
        for name in ("systemctl", "launchctl"):
            self.provide(name, status=1)
        monkeypatch.setenv("PATH", str(folder), prepend=os.pathsep)

    def provide(self, name, cases="", status=0):
        """`cases` are arms of a shell `case` over the arguments."""
        log = shlex.quote(str(self._log))
        script = self.folder / name
        script.write_text(_SCRIPT.format(name=name, log=log, cases=cases, status=status))
        script.chmod(0o755)

    @property
    def calls(self):
        return self._log.read_text().splitlines()
