"""Adds the members' files up. Every member gets the same result, in any order of arrival."""

from collections import defaultdict
from collections.abc import Iterable
from statistics import fmean
from typing import NamedTuple

from hookd.team.documents import MemberFile, Share

_DOUBT_LEFT_BY_AN_UPVOTE = 0.8


class Tally(NamedTuple):
    id: str
    scope: str
    trigger: str
    action: str
    confidence: float
    upvotes: int
    downvotes: int
    contributors: int


def tally(files: Iterable[MemberFile]) -> list[Tally]:
    texts: dict[str, Share] = {}
    sharers: dict[str, dict[str, float]] = defaultdict(dict)
    ballots: dict[str, set[tuple[str, str]]] = defaultdict(set)
    opponents: dict[str, set[str]] = defaultdict(set)
    for file in files:
        member = file.member.casefold()
        for share in file.norms:
            key = share.id
            texts[key] = share
            sharers[key][member] = max(share.confidence, sharers[key].get(member, 0))
        for vote in file.votes:
            if vote.up:
                ballots[vote.norm].add((member, vote.ballot))
            else:
                opponents[vote.norm].add(member)
    tallies = []
    for key, share in sorted(texts.items()):
        voters = [member for member, _ in ballots[key] if member not in opponents[key]]
        up, down = len(voters), len(opponents[key])
        doubt = (1 - fmean(sharers[key].values())) * _DOUBT_LEFT_BY_AN_UPVOTE**up
        confidence = round((1 - doubt) * (up + 1) / (up + down + 1), 4)
        contributors = len({*voters, *sharers[key]} - opponents[key])
        text = (share.scope, share.trigger, share.action)
        tallies.append(Tally(key, *text, confidence, up, down, contributors))
    return tallies
