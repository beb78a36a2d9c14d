"""Cases as they are run: which may run at all, and on which side of the seal each one falls."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from hookd.core.errors import HookdError
from hookd.evals.casefile import MAX_BYTES, Check, Entry, Query, read_case_file
from hookd.evals.hashing import digest, script_hashes

HARVESTED = "harvested"
# Any other origin is taken for a model's.
_REAL_ORIGINS = ("person", "human", "user", HARVESTED)
_SHARES = ["held_out"] * 8 + ["selection"] * 5 + ["train"] * 7


@dataclass(frozen=True)
class Case:
    id: str
    prompt: str
    split: str = ""
    """A `Split`, or `trigger`."""
    checks: tuple[Check, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    workspace: str = ""
    commit: str = ""
    allowed: tuple[str, ...] = ("read",)
    denied: tuple[str, ...] = ()
    origin: str = "person"
    session: str = ""
    norm: str = ""
    should_trigger: bool | None = None
    family: str = ""
    """Shared by the cases that sessions and prompts tie together."""

    @cached_property
    def task(self) -> str:
        """Identifies what the agent is asked, however it is checked, numbered or spaced."""
        return digest(self.prompt.casefold().split(), self.files, self.commit)

    @cached_property
    def key(self) -> str:
        checks = [(check.written, script_hashes(check.command or "")) for check in self.checks]
        setting = (self.workspace, self.allowed, self.denied, self.should_trigger)
        return digest(self.task, self.prompt, checks, setting)

    @property
    def group(self) -> str:
        """Cases of one group are not independent evidence."""
        return self.family or self.session or self.task


@dataclass
class Suite:
    cases: list[Case] = field(default_factory=list)
    left_out: list[tuple[Case, str]] = field(default_factory=list)
    """Each with the reason that it does not run."""
    paths: list[Path] = field(default_factory=list)

    def split(self, *names: str) -> list[Case]:
        return [case for case in self.cases if case.split in names]

    @cached_property
    def contents(self) -> list[bytes]:
        return [path.read_bytes() for path in self.paths]

    @property
    def hash(self) -> str:
        return digest(sorted((case.key, case.split, case.group) for case in self.cases))


def load_suite(paths: Iterable[Path], *, has_judge: bool = False, workspace: str = "") -> Suite:
    suite = Suite(paths=list(dict.fromkeys(path.resolve() for path in paths)))
    written: list[tuple[Case, str]] = []
    queries = []
    for path in suite.paths:
        file = read_case_file(path)
        prefix = f"{path.stem}:" if len(suite.paths) > 1 else ""
        shared = workspace or _beside(path, file.workspace)
        for number, entry in enumerate(file.evals, start=1):
            name = f"{prefix}{number if entry.id is None else entry.id}"
            case = _case(entry, name, path, shared, has_judge)
            written.append((case, _why_left_out(entry, case)))
        for number, query in enumerate(file.triggers, start=1):
            queries.append(_trigger(query, f"{prefix}trigger-{number}", shared))
    placed = zip(_with_splits([case for case, _ in written]), written, strict=True)
    seen: dict[str, Case] = {}
    for case, reason in [(case, why) for case, (_, why) in placed] + [(q, "") for q in queries]:
        if not reason and seen.setdefault(case.key, case) is not case:
            reason = f"it repeats case {seen[case.key].id}"
        if reason:
            suite.left_out.append((case, reason))
        else:
            suite.cases.append(case)
    return suite


def _beside(path: Path, name: str) -> str:
    return name and os.path.realpath(path.parent / os.path.expanduser(name))


def _case(entry: Entry, name: str, path: Path, workspace: str, has_judge: bool) -> Case:
    criteria = entry.expectations or filter(None, [entry.expected_output])
    checks = [*entry.checks, *(Check(judge=criterion) for criterion in criteria)]
    return Case(
        id=name,
        prompt=entry.prompt,
        split=entry.split or "",
        checks=tuple(check for check in checks if has_judge or not check.judge),
        files=tuple(_input_file(path, file) for file in entry.files),
        workspace=_beside(path, entry.workspace) or workspace,
        commit=entry.commit,
        allowed=tuple(entry.allowed_tools),
        denied=tuple(entry.denied_tools),
        origin=entry.origin,
        session=entry.session,
        norm=entry.norm,
    )


def _trigger(query: Query, name: str, workspace: str) -> Case:
    return Case(
        name, query.query, "trigger", workspace=workspace, should_trigger=query.should_trigger
    )


def _input_file(cases: Path, name: str) -> tuple[str, bytes]:
    """In SKILL/evals/evals.json, the common format names a file from the skill's folder."""
    roots = [cases.parent, *([cases.parent.parent] if cases.parent.name == "evals" else [])]
    for root in roots if not os.path.isabs(name) and ".." not in Path(name).parts else []:
        file = Path(os.path.realpath(root / name.replace("\0", "")))
        if file.is_relative_to(root) and file.is_file() and file != cases:
            if file.stat().st_size > MAX_BYTES:
                raise HookdError(f"{file} is over the limit of {MAX_BYTES:,} bytes for an input.")
            return name, file.read_bytes()
    raise HookdError(
        f"{cases} names the input {name}, which is not a file in its folder.",
        "Put it there, and name it by its relative path.",
    )


def _why_left_out(entry: Entry, case: Case) -> str:
    if entry.origin == HARVESTED and not entry.reviewed:
        return "it awaits `hookd skills cases review`"
    if not case.checks:
        is_for_a_judge = entry.checks or entry.expectations or entry.expected_output
        return "it needs --judge" if is_for_a_judge else "it has no checks"
    return ""


def _with_splits(cases: Sequence[Case]) -> list[Case]:
    """Cases that share a session or a task stay on one side, chosen by hash where none is given."""
    families = _families(cases)
    stated: dict[str, Case] = {}
    for case, family in zip(cases, families, strict=True):
        if case.split and case.origin in _REAL_ORIGINS:
            other = stated.setdefault(family, case)
            if (other.split == "held_out") != (case.split == "held_out"):
                raise HookdError(
                    f"Cases {other.id} and {case.id} share a prompt or a session, and only one"
                    " is held out.",
                    "Give them the same `split`.",
                )
    real = {f for case, f in zip(cases, families, strict=True) if case.origin in _REAL_ORIGINS}
    placed = []
    for case, family in zip(cases, families, strict=True):
        by_hash = _SHARES[int(digest(family), 16) % len(_SHARES)]
        side = stated[family].split if family in stated else by_hash
        if case.origin in _REAL_ORIGINS:
            placed.append(replace(case, split=case.split or side, family=family))
        elif family in real and side == "held_out":
            raise HookdError(
                f"Case {case.id} is model-made, and has the prompt or session of a held-out one.",
                "Remove it.",
            )
        else:
            may_stay = case.split in ("scenario", "regression")
            placed.append(replace(case, split=case.split if may_stay else "train"))
    return placed


def _families(cases: Sequence[Case]) -> list[str]:
    """For each case, the least of the groups that it is tied to, directly or through others."""
    parents: dict[str, str] = {}

    def root(group: str) -> str:
        while group in parents:
            group = parents[group]
        return group

    first: dict[str, str] = {}
    for case in cases:
        least, other = sorted((root(case.group), root(first.setdefault(case.task, case.group))))
        if least != other:
            parents[other] = least
    return [root(case.group) for case in cases]
