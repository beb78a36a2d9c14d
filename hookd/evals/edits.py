"""Bounded edits to the body of a SKILL.md: the optimiser's only way to change it."""

import json
import math
import re
from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from pydantic import BaseModel

from hookd.core.errors import HookdError
from hookd.evals.hashing import digest
from hookd.safety.scanner import scan_skill
from hookd.skills.document import parse
from hookd.skills.revision import MAIN


class Edit(BaseModel):
    op: Literal["add", "delete", "replace"]
    anchor: str = ""
    """Text that occurs exactly once in the body. An `add` goes on the line after it, or last."""
    text: str = ""

    @property
    def size(self) -> int:
        return len(self.text) + (0 if self.op == "add" else len(self.anchor))

    @property
    def fingerprint(self) -> str:
        """The same sentence is the same edit wherever it is added, and however it is spaced."""
        removed = "" if self.op == "add" else self.anchor
        written = "" if self.op == "delete" else self.text
        return digest([part.casefold().strip("-*. \n").split() for part in (removed, written)])


class Budget(NamedTuple):
    edits: int
    characters: int

    def decayed(self, done: float) -> "Budget":
        """Falls along a cosine to half, as `done` goes from 0 to 1."""
        share = 0.75 + 0.25 * math.cos(math.pi * done)
        return Budget(max(1, round(self.edits * share)), round(self.characters * share))


class Step(NamedTuple):
    document: str
    applied: list[Edit]
    refusals: list[str]
    """Why each of the other edits was not applied."""


def edits_in(reply: str) -> list[object] | None:
    """The list under `edits` in a reply, which may have prose or a code fence around it."""
    starts = [key.end() for key in re.finditer(r'"edits"\s*:\s*(?=\[)', reply)]
    try:
        return list(json.JSONDecoder().raw_decode(reply, starts[-1])[0])
    except (ValueError, IndexError, RecursionError):
        return None


def apply_edit(document: str, edit: Edit) -> str:
    """Keeps the frontmatter, the line ends and every other byte as they are."""
    body = parse({MAIN: document.encode()}).body
    head, newline = document[: len(document) - len(body)], "\r\n" if "\r\n" in document else "\n"
    anchor, text = (newline.join(each.split("\n")) for each in (edit.anchor, edit.text.strip("\n")))
    start = body.find(anchor)
    if anchor or edit.op != "add":
        if not anchor or start < 0:
            raise HookdError("its anchor is not in the body")
        if start != body.rfind(anchor):
            raise HookdError("its anchor occurs more than once")
    end = start + len(anchor)
    if edit.op == "add":
        line_end = body.find("\n", end - 1) + 1 if anchor else 0
        before, after = (body[:line_end], body[line_end:]) if line_end else (body, "")
        gap = "" if (head + before).endswith("\n") else newline
        return head + before + gap + text + newline + after if text.strip() else document
    text = "" if edit.op == "delete" else text
    if not text and body[start - 1 : start] in ("", "\n") and body.startswith(newline, end):
        end += len(newline)
    return head + body[:start] + text + body[end:]


def take_step(
    document: str, proposed: Iterable[object], budget: Budget, rejected: Collection[str], limit: int
) -> Step:
    """Apply, in order, the edits that are valid, new and within the budget."""
    applied: list[Edit] = []
    refusals = []
    for written in proposed:
        try:
            edit = Edit.model_validate(written)
            if edit.fingerprint in {*rejected, *(each.fingerprint for each in applied)}:
                raise HookdError("it was tried before")
            spent = sum(each.size for each in [*applied, edit])
            if len(applied) == budget.edits or spent > budget.characters:
                raise HookdError("it is over the budget")
            edited = apply_edit(document, edit)
            _require_acceptable(document, edited, limit)
        except ValueError:
            refusals.append("it is not an add, a delete or a replace")
        except HookdError as error:
            refusals.append(str(error))
        else:
            document = edited
            applied.append(edit)
    return Step(document, applied, refusals)


def _require_acceptable(old: str, new: str, limit: int) -> None:
    if new == old:
        raise HookdError("it changes nothing")
    if len(new) > limit:
        raise HookdError("it makes the skill too long")
    if parse({MAIN: new.encode()}).frontmatter != parse({MAIN: old.encode()}).frontmatter:
        raise HookdError("it changes the frontmatter")
    # The student is about to act on this text, long before any person reads it.
    known = {hazard.fingerprint for hazard in scan_skill(old)}
    for hazard in scan_skill(new):
        if hazard.fingerprint not in known:
            raise HookdError(f"it {hazard.reason}")
