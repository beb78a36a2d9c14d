"""The patch format of `apply_patch`, which is both a tool and a shell command."""

_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")


def patched_paths(patch: str) -> list[str]:
    """Each file that a patch changes, once."""
    lines = [line for line in patch.split("\n") if line.startswith(_HEADERS)]
    return list(dict.fromkeys([line.partition(": ")[2].strip() for line in lines]))
