"""Turns all of a project's findings into its norms."""

import hashlib
from collections.abc import Sequence

from hookd.norms.matching import Index
from hookd.norms.model import Anchor, Finding, Group


def group(project: str, findings: Sequence[Finding], anchors: Sequence[Anchor]) -> list[Group]:
    index, groups = Index(), {}
    for anchor in anchors:
        groups[anchor.id] = Group(anchor.id, None)
        index.add(anchor.id, anchor.signatures[0])
    for finding in sorted(findings, key=lambda each: (each.at, each.act_id, each.signature)):
        seed = f"{project}\0{finding.act_id}\0{finding.signature}".encode()
        key = next(iter(index.same(finding.signature)), hashlib.sha256(seed).hexdigest()[:10])
        if key not in groups:
            if finding.kind not in ("stated", "lesson"):
                continue
            groups[key] = Group(key, None)
            index.add(key, finding.signature)
        groups[key].wording = groups[key].wording or finding
        groups[key].support.append(finding)
    return list(groups.values())
