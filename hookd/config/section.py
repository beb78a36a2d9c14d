"""The base of every table in the configuration file.

Sections are plain dataclasses so that pydantic, which is slow to import, is needed only when there
is something to validate. Bounds go in a field's metadata: `{"ge": 0}`.
"""

from typing import ClassVar


class Section:
    __pydantic_config__: ClassVar = {"extra": "forbid", "allow_inf_nan": False}
