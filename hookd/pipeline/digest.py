"""Boils a transcript down to the little that is kept of it. It touches no database."""

import os
import stat
from dataclasses import dataclass, field, replace

from hookd import __version__
from hookd.core.errors import HookdError
from hookd.core.files import stamp_of
from hookd.friction.corrections import DETECTOR_VERSION, detect
from hookd.harnesses.reading import READER_VERSION, NotATranscriptError, read_parts
from hookd.harnesses.session import Act, Message, Session
from hookd.norms.extraction import EXTRACTOR_VERSION, find
from hookd.norms.model import Finding
from hookd.norms.observation import Watch, observe
from hookd.norms.shown import find_shown
from hookd.safety.redaction import excerpt
from hookd.store.acts import ActRow

VERSION = f"{__version__} {READER_VERSION} {DETECTOR_VERSION} {EXTRACTOR_VERSION}"
"""A transcript that another version read is read again."""

MESSAGE_CHARACTERS = 300
_DETAIL_CHARACTERS = 120
_HUMAN_ACTS = ("interrupt", "rejection")


@dataclass(slots=True)
class Job:
    path: str
    cursor: str = ""
    carried: str = ""
    watches: list[Watch] = field(default_factory=list)


@dataclass(slots=True)
class Digest:
    path: str
    watches: list[Watch]
    carried: str
    stamp: str = ""
    header: Session | None = None
    """The session without its messages, acts and calls. None where nothing could be read."""
    acts: list[ActRow] = field(default_factory=list)
    skills: list[Act] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)
    attributed_to_line: int = 0
    """Where a person is last known to have typed. That vouches for the messages before it."""
    problem: str = ""
    is_foreign: bool = False
    """The file is missing, or is no transcript: a problem only if someone said that it was."""


def digest(job: Job) -> Digest:
    """Never raises, so that one bad file cannot stall the others."""
    result = Digest(job.path, job.watches, job.carried)
    try:
        status = os.stat(job.path)
        result.stamp = stamp_of(job.path, status)
        if not stat.S_ISREG(status.st_mode):
            raise NotATranscriptError("It is not a regular file.")
        for part in read_parts(job.path, job.cursor, calls=bool(job.watches)):
            _take(result, part, undated=status.st_mtime)
    except Exception as error:
        cause = error.__cause__ if isinstance(error.__cause__, OSError) else error
        foreign = isinstance(cause, NotATranscriptError | FileNotFoundError)
        # Without a stamp, the next sweep tries again: the disk's trouble may pass.
        stamp = "" if isinstance(cause, OSError) else result.stamp
        return Digest(job.path, [], "", stamp, problem=reason_for(error), is_foreign=foreign)
    return result


def reason_for(error: Exception) -> str:
    if isinstance(error, HookdError):
        return excerpt(str(error), MESSAGE_CHARACTERS)
    if isinstance(error, OSError):
        return f"{error.strerror}."
    # The error's own text could quote the transcript.
    return f"hookd failed on it with {type(error).__name__}."


def _take(result: Digest, part: Session, undated: float) -> None:
    from_start = part.from_start or bool(result.header and result.header.from_start)
    ended_at = part.ended_at or undated
    result.header = replace(
        part,
        messages=[],
        acts=[],
        calls=[],
        from_start=from_start,
        started_at=part.started_at or ended_at,
        ended_at=ended_at,
    )
    if part.from_start:
        result.carried = ""
    has_person = part.mode != "headless"
    for message in part.messages:
        message.at = message.at or ended_at
        _take_message(result, message, has_person)
    for act in part.acts:
        act.at = act.at or ended_at
        if has_person or act.kind not in _HUMAN_ACTS:
            detail = excerpt(act.detail, _DETAIL_CHARACTERS)
            result.acts.append(ActRow(act.id, act.kind, act.line, act.at, detail, act.call_kind))
    result.skills += [act for act in part.acts if act.kind == "skill"]
    if has_person:
        shown, result.carried = find_shown(part.calls, part.session_id, result.carried)
        result.findings += shown
    if result.watches:
        observe(result.watches, part)


def _take_message(result: Digest, message: Message, has_person: bool) -> None:
    kind = "feedback" if message.channel == "feedback" else "prompt"
    text = excerpt(message.text, MESSAGE_CHARACTERS) if has_person else ""
    row = ActRow(message.id, kind, message.line, message.at, text)
    result.acts.append(row)
    if message.attributable:
        result.attributed_to_line = message.line
    if has_person:
        detection = detect(message)
        if detection.is_correction:
            result.acts.append(row._replace(kind="correction", cues=", ".join(detection.cues)))
        result.findings += find(message, detection.is_correction)
