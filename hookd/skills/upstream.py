"""The skill that a wrapper calls: its pin, and whether it has drifted from that."""

import os
from typing import NamedTuple

from hookd.skills.document import parse
from hookd.skills.inventory import Skill, installed_skills
from hookd.skills.places import harnesses_loading
from hookd.skills.revision import Files, current_revision


class Pin(NamedTuple):
    """Kept in the wrapper's metadata, so that it goes wherever the wrapper does."""

    skill: str
    revision: str
    expected: str

    def metadata(self) -> dict[str, str]:
        return {f"wraps-{key}": value for key, value in self._asdict().items()}


def pin_of(files: Files) -> Pin | None:
    metadata = parse(files).fields.get("metadata")
    if not isinstance(metadata, dict):
        return None
    values = [metadata.get(f"wraps-{key}") for key in Pin._fields]
    return Pin._make(values) if all(isinstance(value, str) for value in values) else None


def callable_from(wrapper: str, name: str) -> list[Skill]:
    """The skills that a call by this name may reach, in a harness that loads the wrapper."""
    harnesses = harnesses_loading(wrapper)
    return [
        skill
        for skill in installed_skills(os.path.normpath(f"{wrapper}/../../.."))
        if skill.name == name and skill.folder != wrapper and harnesses & {*skill.harnesses}
    ]


def drift(files: Files, folder: str) -> str:
    """What has become of the upstream of the wrapper in `folder`. Empty if nothing has."""
    pin = pin_of(files)
    if pin is None:
        return ""
    revisions = {current_revision(skill.folder) for skill in callable_from(folder, pin.skill)}
    if not revisions:
        return f"{pin.skill} is no longer installed"
    return "" if revisions == {pin.revision} else f"{pin.skill} has changed since it was pinned"
