"""Measures the norms that `hookd scan` learns against the rules labelled in a corpus.

python benchmarks/norms.py CORPUS [--list LEVEL]

CORPUS holds turns.jsonl and sessions/. A norm rests on a labelled rule when a message in its
evidence is labelled as stating that rule, and the two wordings share a content word. The rule then
counts as found.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from random import Random
from statistics import mean, median

from hookd.core.terms import terms
from hookd.harnesses.session import Message
from hookd.norms.extraction import find
from hookd.norms.grouping import group

HOOKD = Path(sys.executable).with_name("hookd")
# Nobody who writes cues may read these owners' messages.
UNREAD_OWNERS = frozenset(("melagiri", "FSM1"))
EMPTY_WORDS = terms("use always never no not don't do keep make avoid with")
LEVELS = ("low", "medium", "high")


class Corpus:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        with open(folder / "turns.jsonl", encoding="utf-8") as lines:
            self.turns = sorted(map(json.loads, lines), key=lambda turn: turn["timestamp"] or "")
        self._by_file = defaultdict(list)
        for turn in self.turns:
            if turn["file"] and turn["rules"]:
                self._by_file[str(self.folder / turn["file"])].append(turn)

    def rules_under(self, norm: dict, before: float = float("inf")) -> set[tuple[str, str]]:
        return {
            rule
            for evidence in norm["evidence"]
            for turn in self._by_file.get(evidence["transcript"], ())
            if evidence["kind"] != "contrary"
            if _is_source(turn, evidence) and _time(turn) < before
            for rule in _rules(turn, worded_like=norm["action"])
        }

    def restatements(self) -> list[tuple[dict, tuple[str, str]]]:
        """For each later session that states a rule again, the first such message and the rule."""
        first_session: dict[tuple[str, str], str] = {}
        found = {}
        for turn in self.turns:
            for rule in _rules(turn):
                if first_session.setdefault(rule, turn["session"]) != turn["session"]:
                    found.setdefault((rule, turn["session"]), (turn, rule))
        return list(found.values())

    def files_before(self, turn: dict) -> set[str]:
        """The repository's other transcripts that had begun by the time of this message."""
        return {
            str(self.folder / other["file"])
            for other in self.turns[: self.turns.index(turn)]
            if other["file"] and other["repo"] == turn["repo"]
            if other["session"] != turn["session"]
        }


def _rules(turn: dict, worded_like: str = "") -> list[tuple[str, str]]:
    return [
        (turn["repo"], rule["key"])
        for rule in turn["rules"]
        if not worded_like or (terms(worded_like) - EMPTY_WORDS) & terms(" ".join(rule.values()))
    ]


def _time(turn: dict) -> float:
    return datetime.fromisoformat(turn["timestamp"]).timestamp()


def _is_source(turn: dict, evidence: dict) -> bool:
    if turn["line"] is None:  # a transcript that is one JSON document
        return evidence["quote"][:40] in " ".join(turn["text"].split())
    return turn["line"] == evidence["line"]


def learn(paths: list[str]) -> list[dict]:
    """Scan into an empty home, and list the norms."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "HOOKD_HOME": f"{home}/hookd", "PATH": os.environ["PATH"]}

        def run(*arguments: str) -> bytes:
            return subprocess.check_output([HOOKD, *arguments, "--json"], env=environment, cwd=home)

        run("scan", *paths)
        return [norm for norm in json.loads(run("norms", "--all")) if norm["evidence"]]


def already_known(corpus: Corpus) -> list[tuple[str, str | None]]:
    """For each restatement, its owner and the level of the norm that earlier sessions gave."""
    known = []
    for turn, rule in corpus.restatements():
        files = sorted(corpus.files_before(turn))
        levels = [
            norm["level"]
            for norm in (learn(files) if files else [])
            if rule in corpus.rules_under(norm, before=_time(turn))
        ]
        known.append((rule[0].partition("/")[0], max(levels, key=LEVELS.index, default=None)))
    return known


def owner_of(norm: dict) -> str:
    return Path(norm["evidence"][0]["transcript"]).parent.name.partition("+")[0]


def share(part: int, whole: int) -> str:
    return f"{part}/{whole} ({part / whole:.0%})" if whole else "0/0"


def report(corpus: Corpus, owners: set[str], norms: list[dict], known: list) -> list[str]:
    labelled = {rule for turn in corpus.turns for rule in _rules(turn)}
    labelled = {rule for rule in labelled if rule[0].partition("/")[0] in owners}
    norms = [norm for norm in norms if owner_of(norm) in owners]
    live = [norm for norm in norms if norm["level"] != "low"]
    levels = [level for owner, level in known if owner in owners]
    return [
        share(len(set().union(*map(corpus.rules_under, norms))), len(labelled)),
        share(sum(bool(corpus.rules_under(norm)) for norm in norms), len(norms)),
        share(sum(bool(corpus.rules_under(norm)) for norm in live), len(live)),
        share(sum(level is not None for level in levels), len(levels)),
        share(sum(level in LEVELS[1:] for level in levels), len(levels)),
    ]


def cpu_seconds(function, *arguments) -> float:
    start = time.process_time()
    function(*arguments)
    return time.process_time() - start


def print_speed(corpus: Corpus) -> None:
    messages = [Message("", 1, 0.0, turn["text"]) for turn in corpus.turns]
    found = [finding for message in messages for finding in find(message, False)]
    each = [cpu_seconds(find, message, False) for message in messages]
    print(f"find: median {median(each) * 1e3:.2f} ms, mean {mean(each) * 1e3:.2f} ms a message")
    # A large project: the corpus's findings, most of them with their terms drawn afresh.
    random = Random(1)
    pool = [term[1:] for finding in found for term in finding.signature.split()]
    many = []
    for number in range(5000):
        finding = random.choice(found)
        drawn = sorted({term[0] + random.choice(pool) for term in finding.signature.split()})
        marked = finding.signature if random.random() < 0.3 else " ".join(drawn)
        place = {"session": str(number // 8), "act_id": str(number), "at": random.random()}
        many.append(replace(finding, signature=marked, **place))
    first, again = (cpu_seconds(group, "project", many, []) for _ in range(2))
    print(f"group: {first * 1e3:.0f} ms for 5,000 findings, then {again * 1e3:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--list", choices=LEVELS, help="print the norms from this level up")
    arguments = parser.parse_args()
    corpus = Corpus(arguments.corpus)
    norms = learn([str(corpus.folder / "sessions")])
    known = already_known(corpus)
    owners = {turn["repo"].partition("/")[0] for turn in corpus.turns}
    print("| Owners | Rules found | Norms on a rule | Medium or above on a rule ", end="")
    print("| Restatements known | Known at medium or above |\n" + "|---" * 6 + "|")
    parts = {"All": owners, "Read": owners - UNREAD_OWNERS, "Unread": UNREAD_OWNERS}
    for name, part in parts.items():
        print("|", " | ".join([name, *report(corpus, set(part), norms, known)]), "|")
    print_speed(corpus)
    for norm in norms if arguments.list else ():
        if LEVELS.index(norm["level"]) >= LEVELS.index(arguments.list):
            keys = ", ".join(sorted(key for _, key in corpus.rules_under(norm))) or "no label"
            print(f"{owner_of(norm)}\t{norm['level']}\t{keys}\t{norm['action']}")


if __name__ == "__main__":
    main()
