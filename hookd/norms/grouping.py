"""Turns all of a project's findings into its norms.

Findings are taken in the order in which they were said, so the order of arrival does not matter
and later evidence never regroups the earlier.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from operator import attrgetter

from hookd.norms.comparison import relation, sides
from hookd.norms.matching import Index, opposed
from hookd.norms.model import Anchor, Finding, Group
from hookd.norms.signatures import terms_of

_IN_ORDER = attrgetter("at", "act_id", "signature", "kind", "session", "transcript", "line")
_MAX_WORDINGS = 12
_TEMPLATE = 100  # characters that nobody types the same way twice
_RULE_LIKE = 0.25
_BARE_SESSIONS = 3
_CONVINCING = 0.4


class _Cluster:
    __slots__ = ("anchor", "findings", "is_stated", "signatures")

    def __init__(self, signatures: list[str], anchor: Anchor | None = None) -> None:
        self.signatures = signatures
        self.anchor = anchor
        self.findings: list[Finding] = []
        self.is_stated = False

    def is_norm(self) -> bool:
        findings = self.findings
        if self.anchor or self.is_stated:
            return True
        if len(findings) < 2:
            return False
        # A forked session holds copies of its parent's messages, under the same ids.
        times = min(len({each.session for each in findings}), len({e.act_id for e in findings}))
        return times >= (2 if self._is_rule_like() else _BARE_SESSIONS)

    def support(self) -> list[Finding]:
        """An errand can be asked for daily, so repetition alone stops short of a standing order."""
        if self.is_stated or self._is_rule_like():
            return self.findings[:]
        first = list(dict.fromkeys(each.session for each in self.findings))[:_BARE_SESSIONS]
        return [each for each in self.findings if each.session in first]

    def _is_rule_like(self) -> bool:
        return any(each.promise >= _RULE_LIKE for each in self.findings)

    def authority(self) -> tuple[float, float, int]:
        """When the person last said it, and failing that, when it was last seen."""
        own = [each for each in self.findings if not each.doubt]
        said = [each.at for each in own if each.kind == "stated"]
        commanded = self.anchor.at if self.anchor else 0.0
        seen_at, line = max(((each.at, each.line) for each in own), default=(0.0, 0))
        return max([commanded, *said]), seen_at, line


class _Clusters:
    def __init__(self, project: str, anchors: Sequence[Anchor]) -> None:
        self.project = project
        self.all: list[_Cluster] = []
        self._index = Index()
        self._home: dict[str, _Cluster] = {}
        self._anchored: dict[str, _Cluster] = {}
        for anchor in sorted(anchors, key=lambda each: (-each.at, each.id)):
            present = anchor.signatures[0]
            wordings = [each for each in anchor.signatures if not opposed(present, each)]
            self._anchored[anchor.id] = self._start(wordings, anchor)

    def add(self, finding: Finding) -> None:
        signature = finding.signature
        if signature not in self._home:
            self._home[signature] = self._place(signature)
        cluster = self._home[signature]
        if finding.kind == "stated" and cluster.is_stated and _is_hint(finding):
            # Two bare hints must not add up to a standing order as two statements do.
            finding = replace(finding, kind="repeated")
        cluster.findings.append(finding)
        cluster.is_stated |= finding.kind in ("stated", "lesson")

    def id_of(self, cluster: _Cluster) -> str:
        if cluster.anchor:
            return cluster.anchor.id
        key = self._key(cluster.signatures[0])
        while key in self._anchored:  # that norm has since been edited into its opposite
            key = self._key(key)
        return key

    def _key(self, seed: str) -> str:
        return hashlib.sha256(f"{self.project}\0{seed}".encode(errors="replace")).hexdigest()[:10]

    def _place(self, signature: str) -> _Cluster:
        for number in sorted(map(int, self._index.same(signature))):
            cluster = self.all[number]
            if _fits(signature, cluster):
                if signature not in cluster.signatures and len(cluster.signatures) < _MAX_WORDINGS:
                    cluster.signatures.append(signature)
                    self._index.add(str(number), signature)
                return cluster
        # An anchor may be worded by a later finding that is unlike the one that gave it its id.
        named = self._anchored.get(self._key(signature)) if self._anchored else None
        if named and not opposed(named.signatures[0], signature):
            return named
        return self._start([signature])

    def _start(self, signatures: list[str], anchor: Anchor | None = None) -> _Cluster:
        for signature in signatures:
            self._index.add(str(len(self.all)), signature)
        self.all.append(_Cluster(signatures, anchor))
        return self.all[-1]


def _is_hint(finding: Finding) -> bool:
    return not finding.sure and finding.promise < _CONVINCING


def _fits(signature: str, cluster: _Cluster) -> bool:
    """Likeness to one wording is not enough, or a chain of rewordings could join two rules."""
    relations = [relation(signature, known) for known in cluster.signatures]
    if "opposed" in relations:
        return False
    return (
        "different" not in relations
        or bool(cluster.anchor)
        or relations.count("same") > relations.count("different")
    )


def group(project: str, findings: Sequence[Finding], anchors: Sequence[Anchor]) -> list[Group]:
    clusters = _Clusters(project, anchors)
    scoldings = []
    seen: set[tuple[str, str]] = set()
    for finding in sorted(findings, key=_IN_ORDER):
        if finding.kind == "scolded":
            scoldings.append(finding)
        elif finding.signature and not _repeats_template(finding, seen):
            clusters.add(finding)
    norms = {clusters.id_of(cluster): cluster for cluster in clusters.all if cluster.is_norm()}
    groups = {key: Group(key, _best(each.findings), each.support()) for key, each in norms.items()}
    _set_against_each_other(norms, groups)
    _add_scoldings(scoldings, norms, groups)
    return list(groups.values())


def _repeats_template(finding: Finding, seen: set[tuple[str, str]]) -> bool:
    """A saved prompt that is pasted into every session was still written only once."""
    if finding.sure or finding.kind in ("shown", "lesson") or len(finding.quote) < _TEMPLATE:
        return False
    key = (finding.signature, finding.quote[:_TEMPLATE])
    is_repeat = key in seen
    seen.add(key)
    return is_repeat


def _best(findings: list[Finding]) -> Finding | None:
    """The person's own, surest and fullest wording. Of equals, the first."""

    def merit(each: Finding) -> tuple[bool, bool, bool, int, float]:
        worded = each.kind in ("stated", "lesson")
        return not each.doubt, each.sure, worded, len(each.signature.split()), each.promise

    return max(findings, key=merit, default=None)


def _wordings(cluster: _Cluster, group: Group) -> list[str]:
    """What a norm stands for. Words that may be someone else's do not extend it."""
    own = [each.signature for each in cluster.findings if not each.doubt]
    present = cluster.anchor.signatures[:1] if cluster.anchor else ()
    fallback = [group.wording.signature] if group.wording else []
    return list(dict.fromkeys([*present, *own]))[:_MAX_WORDINGS] or fallback


def _set_against_each_other(norms: dict[str, _Cluster], groups: dict[str, Group]) -> None:
    index = Index()
    wordings = {key: _wordings(cluster, groups[key]) for key, cluster in norms.items()}
    for key, signatures in wordings.items():
        for signature in signatures:
            index.add(key, signature)
    for key, signatures in wordings.items():
        rivals = {rival for each in signatures for rival in index.opposed(each)} - {key}
        if not rivals:
            continue
        against = (each for rival in rivals for each in norms[rival].findings)
        groups[key].contrary = sorted(
            (each for each in against if not each.doubt and each.kind != "lesson"), key=_IN_ORDER
        )
        authority, winner = max((norms[rival].authority(), rival) for rival in rivals)
        if authority > norms[key].authority():
            groups[key].superseded_by = winner


def _add_scoldings(
    scoldings: list[Finding], norms: dict[str, _Cluster], groups: dict[str, Group]
) -> None:
    if not scoldings:
        return
    index = Index()
    for key, cluster in norms.items():
        for signature in cluster.signatures:
            index.add(key, signature)
            # "You didn't run the tests" leaves out the occasion.
            index.add(key, " ".join(each for each in signature.split() if each[0] in "+-"))
    for scolding in scoldings:
        broken = index.same(scolding.signature) or _passed_over(scolding.signature, index)
        standing = [key for key in broken if not groups[key].superseded_by] or broken
        if len(standing) == 1:
            groups[standing[0]].support.append(scolding)
    for each in groups.values():
        each.support.sort(key=_IN_ORDER)


def _passed_over(signature: str, index: Index) -> list[str]:
    """ "Why did you use npm?" supports "use pnpm": the norms that using npm would contradict."""
    if terms_of(signature, "+") or not sides(signature)[0].choices:
        return []
    return index.opposed(" ".join("+" + term for term in sorted(terms_of(signature))))
