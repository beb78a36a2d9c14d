"""Where each harness keeps its files, and how transcripts are found there."""

import os
import stat
from collections.abc import Iterable, Iterator
from pathlib import Path

HARNESSES = ("claude", "codex", "gemini")

_TRANSCRIPT_FOLDERS = {
    "claude": ("projects",),
    "codex": ("sessions", "archived_sessions"),
    "gemini": ("tmp",),
}
_SUFFIXES = (".jsonl", ".json")
_NEVER_TRANSCRIPTS = (".meta.json", "sessions-index.json")
_SKIPPED_FOLDERS = frozenset({".git", "node_modules", "tool-results", "tool-outputs"})


def harness_home(name: str) -> Path:
    """The folder that holds a harness's settings and transcripts. It may not exist."""
    if name == "gemini":
        # Unlike the other two, this variable names the folder's parent.
        return Path(os.environ.get("GEMINI_CLI_HOME") or Path.home()) / ".gemini"
    variable = {"claude": "CLAUDE_CONFIG_DIR", "codex": "CODEX_HOME"}[name]
    return Path(os.environ.get(variable) or Path.home() / f".{name}")


def transcript_roots() -> list[str]:
    """Every existing folder under which a harness writes transcripts."""
    roots = (
        harness_home(name) / folder for name in HARNESSES for folder in _TRANSCRIPT_FOLDERS[name]
    )
    return [str(root) for root in roots if os.path.isdir(root)]


def find_transcripts(
    paths: Iterable[str | os.PathLike[str]],
) -> Iterator[tuple[str, os.stat_result]]:
    """Each file that may be a transcript, once, by absolute path, in order of name.

    A file named outright is yielded whatever it is called; in folders only *.jsonl and *.json
    are. Symbolic links are followed, and no file or folder is visited twice. Paths that are
    missing or cannot be listed are passed over, since harnesses delete files at any time.
    """
    seen: set[tuple[int, int]] = set()
    waiting = [(os.path.abspath(path), True) for path in paths][::-1]
    while waiting:
        path, named = waiting.pop()
        try:
            status = os.stat(path)
            if (status.st_dev, status.st_ino) in seen:
                continue
            if stat.S_ISDIR(status.st_mode):
                seen.add((status.st_dev, status.st_ino))
                waiting.extend((child, False) for child in sorted(_children(path), reverse=True))
                continue
        except OSError:
            continue
        if stat.S_ISREG(status.st_mode) and (named or _is_candidate(path)):
            seen.add((status.st_dev, status.st_ino))
            yield path, status


def subagent_transcripts(path: str) -> list[str]:
    """The subagents' files that sit beside a parent's transcript.

    Codex files a subagent's rollout by date like any other, so only a sweep finds those.
    """
    folder, name = os.path.split(path)
    stem = os.path.splitext(name)[0]
    folders = [os.path.join(folder, stem, "subagents")]
    if stem.startswith("session-"):
        # Gemini CLI names the parent's file by the start of its id, the children's folder in full.
        short_id = stem.rpartition("-")[2]
        folders += map(str, filter(os.path.isdir, _named_like(Path(folder), short_id)))
    return [found for found, _ in find_transcripts(folders)]


def _named_like(folder: Path, prefix: str) -> list[Path]:
    try:
        return [child for child in folder.iterdir() if prefix and child.name.startswith(prefix)]
    except OSError:
        return []


def _children(folder: str) -> list[str]:
    with os.scandir(folder) as entries:
        return [
            entry.path
            for entry in entries
            if _is_candidate(entry.name)
            or (entry.name not in _SKIPPED_FOLDERS and os.path.isdir(entry))
        ]


def _is_candidate(name: str) -> bool:
    return name.endswith(_SUFFIXES) and not name.endswith(_NEVER_TRANSCRIPTS)
