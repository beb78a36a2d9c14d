"""Find the folder that a Gemini CLI session ran in, of which its header has only a hash."""

import os
import re

from hookd.harnesses.reader import MAX_PATH

_WORKSPACE = r"(?:\*\*Workspace Directories:\*\*\s+- |working in the directory: )([^\r\n]+)"


def from_marker(transcript: str) -> str:
    """From the file that newer versions leave beside the `chats` folder."""
    project, chats, _ = os.path.abspath(transcript).rpartition("/chats/")
    marker = os.path.join(project, ".project_root")
    if not chats or not os.path.isfile(marker):
        return ""
    try:
        with open(marker, encoding="utf-8-sig", errors="replace") as file:
            return file.read(MAX_PATH).strip()
    except OSError:
        return ""


def from_context(session_context: str) -> str:
    match = re.search(_WORKSPACE, session_context)
    return match[1].strip()[:MAX_PATH] if match else ""


def hash_of(folder: str) -> str:
    """Older versions also name the folder that holds a project's transcripts by it."""
    from hashlib import sha256  # slow to import, and seldom needed

    return sha256(folder.encode(errors="replace")).hexdigest()


def from_hash(project_hash: str, mentions: list[str]) -> str:
    """The folder, of those above the absolute paths mentioned, that has the project's hash."""
    for path in mentions:
        if path.startswith("/") and len(path) <= MAX_PATH:
            while path:
                if hash_of(path) == project_hash:
                    return path
                path = path.rpartition("/")[0]
    return ""
