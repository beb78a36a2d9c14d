"""Tell whether a shell call made a commit.

Neither status nor output suffices: `git commit || true` succeeds without committing, and
`git commit -q` commits without a word.
"""

import re

from hookd.core.shell import commands

_MENTION = re.compile(r"git\b[^\n;&|]{0,300}? commit\b")
_ANNOUNCEMENT = re.compile(r"\[[^\s\]][^\n\]]{0,200} [0-9a-f]{7,40}\] ")
_FAILURE = (
    r"(?im)nothing (?:added )?to commit|no changes added|^(?:fatal|error|aborting)\b|\bfailed\b"
    r"|running in background"
)
_VALUED_GIT_OPTIONS = ("-C", "-c", "--git-dir", "--work-tree")


def made_commit(command: str, output: str, succeeded: bool) -> bool:
    if not _MENTION.search(command):
        return False
    if _ANNOUNCEMENT.search(output):
        return True
    if not succeeded or re.search(_FAILURE, output):
        return False
    every = commands(command)
    for argv in every:
        options = _commit_options(argv)
        if options is None or "--dry-run" in options or "--help" in options or "-h" in options:
            continue
        is_quiet = any(re.fullmatch(r"--quiet|-[asn]*q[a-zA-Z]*", option) for option in options)
        if argv is every[-1] or (is_quiet and "||" not in command):
            return True
        if re.search(r"\d files? changed", output):
            return True
    return False


def _commit_options(argv: list[str]) -> list[str] | None:
    at = 1
    while at < len(argv) and argv[at].startswith("-"):
        at += 2 if argv[at] in _VALUED_GIT_OPTIONS else 1
    return argv[at + 1 :] if argv[0] == "git" and argv[at : at + 1] == ["commit"] else None
