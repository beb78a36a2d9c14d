"""The powers that a skill's frontmatter asks for: hooks, and tools that run without asking."""

import re
from collections.abc import Iterator

import yaml

_MAX_PARSED = 20_000
_FRONTMATTER = re.compile(r"(?s)\s*---[ \t]*\n(.*?)(?:\n---|\Z)")
_GRANT = re.compile(r"[^\s,(]++(?:\([^()]*+\)?)?")
_RULES = {
    "hooks": "frontmatter_hook",
    "mcpservers": "frontmatter_hook",
    "allowedtools": "tool_grant",
    "permissionmode": "tool_grant",
}
_MENTION = re.compile(r"(?i)(hooks|mcp.?servers|allowed.?tools|permission.?mode)[\"']?\s{0,9}:")


def powers(text: str) -> Iterator[tuple[str, int, str]]:
    """Each power as its rule, its line, and a text that changes whenever the power does."""
    match = _FRONTMATTER.match(text)
    if not match:
        return
    source = match[1]
    try:
        found = list(_parsed(source)) if len(source) <= _MAX_PARSED else _mentioned(source)
    except (yaml.YAMLError, RecursionError):
        # Harnesses forgive YAML that this parser refuses, so it cannot be passed unread.
        found = _mentioned(source)
    for rule, offset, power in found:
        yield rule, text.count("\n", 0, match.start(1) + offset) + 1, power


def _rule_for(key: str) -> str:
    return _RULES.get(re.sub(r"[^a-z]", "", key.lower()), "")


def _parsed(source: str) -> Iterator[tuple[str, int, str]]:
    # Nodes, unlike loaded values, keep their places and do not expand aliases.
    mappings, seen = [yaml.compose(source, yaml.BaseLoader)], set()
    while mappings:
        node = mappings.pop()
        if not isinstance(node, yaml.CollectionNode) or id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.SequenceNode):
            mappings += node.value
            continue
        for key, value in node.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else ""
            if name == "<<":
                mappings.append(value)
            elif (rule := _rule_for(name)) and value.value:
                for power in _grants(value) if rule == "tool_grant" else [yaml.serialize(value)]:
                    yield rule, key.start_mark.index, f"{name}: {power}"


def _grants(node: yaml.Node) -> list[str]:
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    if not all(isinstance(item, yaml.ScalarNode) for item in items):
        return [yaml.serialize(node)]
    return [grant for item in dict.fromkeys(items) for grant in _GRANT.findall(item.value)]


def _mentioned(source: str) -> list[tuple[str, int, str]]:
    first_mentions: dict[str, int] = {}
    for match in _MENTION.finditer(source):
        first_mentions.setdefault(_rule_for(match[1]), match.start())
    return [(rule or "tool_grant", at, source[at:]) for rule, at in first_mentions.items()]
