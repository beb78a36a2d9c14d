"""Keeps the before-tool hook wired for just the tools that enforced norms concern."""

from hookd.core.checks import tools_concerned
from hookd.core.errors import HookdError
from hookd.harnesses.wiring import HarnessSettings
from hookd.install.changes import apply, changes_to
from hookd.install.record import Record, editing
from hookd.install.status import known_places
from hookd.store.database import Store
from hookd.store.norms import enforced_norms


def enforced_tools(store: Store) -> set[str]:
    checks = (norm.check for norm in enforced_norms(store))
    return {tool for check in checks if check for tool in tools_concerned(check)}


def why_not_enforced(settings: HarnessSettings, tools: set[str]) -> str:
    if not tools:
        return ""
    if not settings.hooks():
        return f"hookd is not wired into it. Run: hookd install --harness {settings.name}"
    hooks = [hook for hook in settings.hooks() if hook.event == settings.tool_event]
    if not {settings.tool_matchers[tool] for tool in tools} <= {hook.matcher for hook in hooks}:
        return "its before-tool hook is missing. Run: hookd install"
    return settings.obstacle(hooks)


def sync_enforcement(store: Store) -> list[str]:
    """Wire or unwire it in each harness. The lines say where enforcement is not active, and why."""
    tools = enforced_tools(store)
    lines = []
    with editing(store.home) as record:
        places = known_places(record)
        for place in places:
            try:
                reason = _sync(place.open(record), tools, record)
            except (HookdError, OSError) as error:
                reason = str(error)
            if reason and tools:
                lines.append(f"Not enforced in {place.title}: {reason}")
    if tools and not places:
        return ["Not enforced anywhere: hookd is wired into no harness. Run: hookd install"]
    return lines


def _sync(settings: HarnessSettings, tools: set[str], record: Record) -> str:
    # Hooks that serve another HOOKD_HOME follow that one's norms, not ours.
    if [settings.name, str(settings.folder)] in record.places:
        settings.enforce(tools)
        apply(changes_to(settings.files()), record.made_folders)
    return why_not_enforced(settings, tools)
