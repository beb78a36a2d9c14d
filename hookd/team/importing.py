"""Norms from files. They start low, and bring neither confidence, evidence nor enforcement."""

import os
from collections.abc import Sequence
from typing import NamedTuple

from hookd.core.checks import describe
from hookd.core.errors import HookdError
from hookd.hook.switches import exclusions, is_excluded
from hookd.norms.matching import Index, signature
from hookd.safety.redaction import excerpt, redact
from hookd.safety.scanner import scan_norm
from hookd.store.database import Store
from hookd.store.decisions import (
    MAX_ACTION,
    MAX_TRIGGER,
    add_norm,
    clean_check,
    clean_wording,
    decide,
    index_of,
)
from hookd.store.norms import get_norm
from hookd.store.projects import GLOBAL
from hookd.store.team import forgotten_in
from hookd.team.formats import PortableNorm, from_instincts, from_json
from hookd.team.markdown import from_markdown, section_of

MAX_BYTES = 5_000_000
MAX_NORMS = 1000
_SUFFIXES = (".json", ".md", ".yaml", ".yml")


class Outcome(NamedTuple):
    result: str
    """`imported`, `known` or `skipped`."""
    action: str
    id: str | None = None
    reason: str | None = None


def read_text(path: str) -> str:
    """Exactly the file's characters, with any byte order mark and carriage returns."""
    with open(path, "rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise HookdError(f"{path} is over the limit of {MAX_BYTES:,} bytes.")
    try:
        return content.decode()
    except UnicodeDecodeError:
        raise HookdError(f"{path} is not UTF-8 text.", "Save it as UTF-8.") from None


def read_norms(paths: Sequence[str]) -> list[tuple[str, PortableNorm]]:
    """Each norm in these files and folders, with the name of its file."""
    found: list[tuple[str, PortableNorm]] = []
    for path in paths:
        is_folder = os.path.isdir(path)
        before = len(found)
        for file in _files_in(path) if is_folder else [path]:
            found += [(os.path.basename(file), norm) for norm in _norms_in(file, is_folder)]
            if len(found) > MAX_NORMS:
                raise HookdError(f"One import takes at most {MAX_NORMS:,} norms.", "Split it up.")
        if len(found) == before:
            raise HookdError(
                f"{path} holds no norms.",
                "hookd reads its own JSON, Markdown lists, and instinct files or folders of them.",
            )
    return found


def _files_in(folder: str) -> list[str]:
    paths = (os.path.join(top, name) for top, _, names in os.walk(folder) for name in names)
    return sorted(path for path in paths if path.endswith(_SUFFIXES[1:]) and os.path.isfile(path))


def _norms_in(path: str, only_instincts: bool) -> list[PortableNorm]:
    text = read_text(path).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if (instincts := from_instincts(text)) or only_instincts:
        return instincts
    if path.endswith(".json") or (text.lstrip()[:1] in ("[", "{") and not path.endswith(".md")):
        return from_json(text, path)
    return [] if path.endswith(_SUFFIXES[2:]) else from_markdown(section_of(text, path) or text)


def import_norms(
    store: Store, found: Sequence[tuple[str, PortableNorm]], project: str, keep_scope: bool
) -> list[Outcome]:
    """Add what is new to `project`, or with `keep_scope` to where each norm says it belongs."""
    if not keep_scope and len({norm.project for _, norm in found if norm.scope != "global"}) > 1:
        raise HookdError(
            "These norms come from several projects.", "Add --keep-scope to put each in its own."
        )
    importer = _Importer(store)
    outcomes = []
    with store.decision():
        for source, norm in found:
            own_place = GLOBAL if norm.scope == "global" else norm.project or project
            try:
                outcomes.append(importer.add(norm, own_place if keep_scope else project, source))
            except HookdError as error:
                outcomes.append(Outcome("skipped", excerpt(norm.action, 80), reason=str(error)))
    return outcomes


class _Importer:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._excluded = exclusions(store.home)
        self._indexes: dict[str, tuple[Index, Index]] = {}

    def add(self, norm: PortableNorm, project: str, source: str) -> Outcome:
        if norm.status not in ("active", "merged"):
            raise HookdError("It was retired where it came from.")
        if len(project) > 1000 or not project.isprintable() or redact(project) != project:
            raise HookdError("Its project's name is not valid.")
        if is_excluded(self._excluded, project, ""):
            raise HookdError("Its project is excluded.")
        action = clean_wording(norm.action, "action", MAX_ACTION)
        trigger = norm.trigger.strip() and clean_wording(norm.trigger, "trigger", MAX_TRIGGER)
        known, forgotten = self._indexes_of(project)
        meaning = signature(action)
        if same := known.same(meaning):
            return Outcome("known", action, min(same))
        if forgotten.same(meaning):
            raise HookdError("You had it forgotten. `hookd norms add` brings it back.")
        norm_id = add_norm(
            self._store,
            project,
            action,
            trigger=trigger,
            check=_checked(norm.check) if norm.check else None,
            origin="imported",
            source=f"imported from {excerpt(source, 100)}",
            known=known,
        )
        known.add(norm_id, meaning)
        return Outcome("imported", action, norm_id)

    def _indexes_of(self, project: str) -> tuple[Index, Index]:
        if project not in self._indexes:
            known = index_of(self._store, project)
            self._indexes[project] = (known, forgotten_in(self._store, project))
        return self._indexes[project]


def _checked(check: dict[str, str]) -> dict[str, str]:
    try:
        return clean_check(describe(check))
    except KeyError:
        raise HookdError("Its check is not of a known kind.") from None


def accept_imported(store: Store, outcomes: Sequence[Outcome]) -> None:
    """Confirm the candidates, except where that would vouch for a hazard or undo a rejection."""
    with store.decision():
        for norm_id in dict.fromkeys(outcome.id for outcome in outcomes if outcome.id):
            norm = get_norm(store, norm_id)
            is_candidate = norm.status == "active" and not norm.live
            if is_candidate and not scan_norm(f"{norm.trigger}: {norm.action}"):
                decide(store, norm, "confirmed")
