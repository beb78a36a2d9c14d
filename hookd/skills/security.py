"""The security gate: what the scanners find in a proposal, less what the skill had already."""

import hashlib
import os
import re
import shlex
import shutil
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.harnesses.process import Finished, run_process
from hookd.safety.redaction import excerpt
from hookd.safety.scanner import scan_skill
from hookd.skills.document import text_of
from hookd.skills.proposals import Proposal, changed
from hookd.skills.revision import Files, write_files

ALREADY_THERE = "the skill had it before this proposal"
WITHHELD = "withheld_secret"
_OUTSIDE_SECONDS = 300


class Finding(NamedTuple):
    id: str
    rule: str
    path: str
    line: int
    excerpt: str
    reason: str
    waiver: str = ""
    """Why it does not block."""


def findings(
    proposal: Proposal, base: Files, outside_command: str, waivers: Mapping[str, str]
) -> list[Finding]:
    """Raises HookdError if the outside scanner cannot give a verdict."""
    old, new = [], []
    for change in proposal.changes:
        old += _scan(change.path, change.old)
        new += _scan(change.path, change.new)
    if outside_command:
        objections = _scan_outside(outside_command, proposal.name, changed(base, proposal.changes))
        new += objections
        old += _scan_outside(outside_command, proposal.name, base) if objections and base else []
    # Counted, so that a second copy of an old hazard is a new one.
    spare = Counter(finding.id for finding in old)
    judged = []
    for finding in new:
        spare[finding.id] -= 1
        waiver = ALREADY_THERE if spare[finding.id] >= 0 else waivers.get(finding.id, "")
        judged.append(finding._replace(waiver=waiver))
    reason = "it added a secret, which was cut out before storing; revise it without one"
    return judged + [
        Finding(_id(WITHHELD, path), WITHHELD, path, 0, "", reason) for path in proposal.withheld
    ]


def _id(*parts: str) -> str:
    return hashlib.sha256(os.fsencode("\0".join(parts))).hexdigest()[:8]


def _scan(path: str, content: bytes | None) -> list[Finding]:
    if content is None:
        return []
    if b"\0" in content:
        identity = _id(path, hashlib.sha256(content).hexdigest())
        return [Finding(identity, "binary", path, 0, "", "it is not text, so it cannot be read")]
    return [
        Finding(_id(path, each.fingerprint), each.rule, path, each.line, each.excerpt, each.reason)
        for each in scan_skill(text_of(content))
    ]


def _scan_outside(command: str, name: str, files: Files) -> list[Finding]:
    """One finding for each line that a scanner prints when it objects."""
    with tempfile.TemporaryDirectory(prefix="hookd-scan-") as scratch:
        folder = os.path.join(os.path.realpath(scratch), name)
        write_files(folder, files)
        done = _run(command, folder)
    if done.status == 0:
        return []
    lines = [line for line in done.stdout.replace(folder, name).splitlines() if line.strip()]
    if done.status != 1 or not lines:
        said = excerpt(done.stdout + done.stderr, 300) or "no message"
        raise HookdError(f"the outside scanner exited with status {done.status} ({said})")
    # Digits are left out of the id, since line numbers move when text is added.
    return [
        Finding(_id(re.sub(r"\d+", "", line)), "outside", "", 0, excerpt(line, 200), "it objects")
        for line in lines
    ]


def _run(command: str, folder: str) -> Finished:
    try:
        program, *arguments = shlex.split(command)
    except ValueError:
        raise HookdError("skills.scanner_command is not a command line") from None
    found = shutil.which(os.path.expanduser(program))
    if not found:
        raise HookdError(f"the outside scanner {program} was not found")
    argv = [os.path.abspath(found), *arguments, folder]
    # Not from inside the skill, whose files must not be taken for the scanner's own.
    return run_process(argv, stdin="", cwd=Path("/"), env=os.environ, timeout=_OUTSIDE_SECONDS)
