"""A member's file: all that leaves this machine, and all that comes from the others."""

import hashlib
import json
from typing import Annotated, Literal

import orjson
from pydantic import BaseModel, Field

from hookd.config.validation import validate
from hookd.core.errors import HookdError
from hookd.store.decisions import MAX_ACTION, MAX_TRIGGER, clean_wording

EVERYWHERE = "global"
JOINED_PROJECT = "project"
"""A project with no remote has no name on other machines: each member uses where they joined."""
HOSTED_PROJECT = r"[\w.-]+/[\w./~+% -]+"
MAX_NORMS = 1000

_Hash = Annotated[str, Field(pattern=r"^[0-9a-f]{8,64}$")]


class Share(BaseModel):
    scope: str = Field(
        pattern=f"^(?:{EVERYWHERE}|{JOINED_PROJECT}|{HOSTED_PROJECT})$", max_length=MAX_ACTION
    )
    trigger: str = Field(max_length=MAX_TRIGGER)
    action: str = Field(max_length=MAX_ACTION)
    confidence: float = Field(ge=0, le=1)

    @property
    def id(self) -> str:
        """Any change of the text makes another norm, with no votes and no age."""
        text = json.dumps([self.scope, self.trigger, self.action])
        return hashlib.sha256(text.encode()).hexdigest()[:32]


class Vote(BaseModel):
    norm: _Hash
    ballot: _Hash
    up: bool


class MemberFile(BaseModel):
    format: Literal[1]
    member: str = Field(min_length=1, max_length=200)
    norms: list[Share] = Field(max_length=MAX_NORMS)
    votes: list[Vote]

    def text(self) -> str:
        return self.model_dump_json(indent=1) + "\n"


def read_member_file(text: str) -> tuple[MemberFile | None, str | None]:
    """What can be used of a file, and why the rest cannot."""
    try:
        document = validate(MemberFile, orjson.loads(text.removeprefix("\ufeff")), "invalid")
    except orjson.JSONDecodeError:
        return None, "not JSON"
    except HookdError as error:
        return None, str(error)
    clean = [share for share in document.norms if _is_clean(share)]
    problem = "left out text with a secret, a hidden character or no words"
    is_whole = len(clean) == len(document.norms)
    return document.model_copy(update={"norms": clean}), None if is_whole else problem


def _is_clean(share: Share) -> bool:
    try:
        texts = (share.scope, share.trigger, share.action)
        return all(clean_wording(text, "text", MAX_ACTION) == text for text in texts)
    except HookdError:
        return False
