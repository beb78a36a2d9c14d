"""Adding a check to a skill that is not ours to change, without copying any of it."""

import os
from typing import NamedTuple

from hookd.core.errors import HookdError
from hookd.harnesses.locations import harness_home
from hookd.skills.diffs import unified
from hookd.skills.document import compose, parse, text_of
from hookd.skills.drafting import sentence, skill_name, with_rules
from hookd.skills.inventory import Skill
from hookd.skills.places import PROJECT_ROOTS, is_user_level, managed_by
from hookd.skills.proposals import Proposal, propose
from hookd.skills.revision import MAIN, Files, read_files, revision_of
from hookd.skills.upstream import Pin, callable_from, pin_of
from hookd.store.database import Store
from hookd.store.decisions import MAX_ACTION, clean_wording
from hookd.store.proposals import Change

_BODY = """\
# {skill}, with a check

1. Use the `{skill}` skill for the request, passing on any arguments, and follow it to its end.
   If it is not available, stop and say so. Do not imitate it.
2. {check}
3. Expected result: {expected}
   If the result is anything else, report that, and do not call the work done.
"""


class Patch(NamedTuple):
    """For the upstream skill's owner, where no wrapper could call it."""

    why: str
    diff: str


def wrap(
    store: Store, upstream: Skill, check: str, expected: str, folder: str = ""
) -> Proposal | Patch:
    """Wrapping again proposes the same wrapper with a new pin."""
    check = sentence(clean_wording(check, "check", MAX_ACTION))
    expected = sentence(clean_wording(expected, "expected result", MAX_ACTION))
    files = read_files(upstream.folder)
    folder = os.path.realpath(folder or _beside(upstream))
    if why := _uncallable(upstream, files, folder):
        patched = with_rules(files[MAIN], [f"{check} Expected result: {expected}"], "Final check")
        return Patch(why, unified([Change(MAIN, files[MAIN], patched, 0)]))
    base = read_files(folder)
    earlier = pin_of(base)
    if base and (earlier is None or earlier.skill != upstream.name):
        raise HookdError(f"{folder} holds another skill.", "Choose a folder with `--into`.")
    document = compose(
        os.path.basename(folder),
        f"Runs the {upstream.name} skill and then checks its result."
        f" Use it whenever you would use {upstream.name}, in its place.",
        _BODY.format(skill=upstream.name, check=check, expected=expected),
        Pin(upstream.name, revision_of(files), expected).metadata(),
    )
    reason = f"Adds a check to {upstream.name}, pinned at {revision_of(files)}."
    return propose(store, folder, {**base, MAIN: document}, reason, origin="wrap", base=base)


def _beside(upstream: Skill) -> str:
    """A folder that is loaded wherever the upstream skill is."""
    name = f"{skill_name('', upstream.name.rpartition(':')[2])[:56].rstrip('-')}-checked"
    root = os.path.dirname(upstream.folder)
    is_shared = managed_by(upstream.folder) or is_user_level(upstream.folder)
    if not is_shared and root.endswith(tuple(PROJECT_ROOTS)):
        return f"{root}/{name}"
    if upstream.harnesses == PROJECT_ROOTS[".agents/skills"]:
        return os.path.expanduser(f"~/.agents/skills/{name}")
    return str(harness_home(min(upstream.harnesses, default="claude")) / "skills" / name)


def _uncallable(upstream: Skill, files: Files, wrapper: str) -> str:
    codex_policy = "".join(text_of(files.get("agents/openai.yaml", b"")).split())
    if (
        parse(files).field("disable-model-invocation").lower() in ("true", "yes", "on", "1")
        or "allow_implicit_invocation:false" in codex_policy
    ):
        return "only a person may start it"
    if parse(files).field("name") not in ("", upstream.name.rpartition(":")[2]):
        return "its name is not its folder's, and harnesses differ on which they go by"
    reached = callable_from(wrapper, upstream.name)
    if upstream.folder not in [skill.folder for skill in reached]:
        return f"no harness that would load {wrapper} loads it too"
    return "another skill has the same name" if len(reached) > 1 else ""
