"""The shape of a cases file: the common evals.json, extended, or a list of trigger queries."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from hookd.config.validation import validate
from hookd.core.checks import parse_check
from hookd.core.errors import HookdError

MAX_BYTES = 10_000_000
MAX_CASES = 1000

Split = Literal["scenario", "train", "selection", "regression", "held_out"]
Text = Annotated[str, Field(min_length=1)]
Tool = Annotated[str, Field(pattern=r"^(read|edit|shell|shell:[^\s()][^\n()]*)$")]


class FileText(BaseModel):
    model_config = ConfigDict(extra="forbid")
    path: Text
    text: Text


class Check(BaseModel):
    """Exactly one field is set. A misspelt one is refused, since it would check nothing."""

    model_config = ConfigDict(extra="forbid")
    output_contains: Text | None = None
    output_not_contains: Text | None = None
    output_equals: str | None = None
    output_matches: Text | None = None
    file_exists: Text | None = None
    file_absent: Text | None = None
    file_contains: FileText | None = None
    command: Text | None = None
    tool_calls: Text | None = None
    judge: Text | None = None

    @model_validator(mode="after")
    def _is_usable(self) -> Self:
        if len(self.written) != 1:
            raise ValueError("a check has exactly one key")
        try:
            re.compile(self.output_matches or "")
            if self.tool_calls is not None:
                parse_check(self.tool_calls)
        except (re.error, HookdError) as error:
            raise ValueError(str(error)) from None
        if "\0" in (self.command or ""):
            raise ValueError("a command cannot hold a NUL character")
        path = (
            self.file_contains.path if self.file_contains else self.file_exists or self.file_absent
        )
        if path and (path.startswith("/") or ".." in Path(path).parts or "\0" in path):
            raise ValueError("the path must stay inside the workspace")
        return self

    @property
    def written(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True)


class Entry(BaseModel):
    """Other tools keep their own keys in this file, so unknown ones are passed over."""

    id: int | str | None = None
    prompt: Text
    split: Split | None = None
    checks: list[Check] = []
    expected_output: str = ""
    expectations: list[Text] = []
    files: list[Text] = []
    origin: Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True)] = "person"
    reviewed: bool = False
    session: str = ""
    norm: str = ""
    workspace: str = ""
    commit: str = Field(default="", pattern=r"^(\w[\w./~^-]*)?$")
    allowed_tools: list[Tool] = ["read", "edit"]
    denied_tools: list[Tool] = []

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, written: Any) -> Any:
        """Exports write null or "" for what is not set."""
        if not isinstance(written, dict):
            return written
        return {key: value for key, value in written.items() if value not in (None, "")}


class Query(BaseModel):
    query: Text
    should_trigger: bool


class CaseFile(BaseModel):
    evals: list[Entry] = Field(default=[], max_length=MAX_CASES)
    triggers: list[Query] = Field(default=[], max_length=MAX_CASES)
    workspace: str = ""


def read_document(path: Path) -> dict[str, Any]:
    """The file as it was written, with a bare list of queries put under `triggers`."""
    with path.open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise HookdError(f"{path} is over the limit of {MAX_BYTES:,} bytes.", "Split it.")
    try:
        document = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise HookdError(f"{path} is not valid JSON: {error}.") from None
    if isinstance(document, list):
        are_queries = all(isinstance(item, dict) and "query" in item for item in document)
        return {"triggers" if are_queries else "evals": document}
    if not isinstance(document, dict) or not {"evals", "triggers"} & document.keys():
        raise HookdError(
            f"{path} has neither `evals` nor `triggers`.",
            'Write {"evals": [{"prompt": "...", "checks": [{"output_contains": "..."}]}]}.',
        )
    return document


def read_case_file(path: Path) -> CaseFile:
    return validate(CaseFile, read_document(path), str(path))
