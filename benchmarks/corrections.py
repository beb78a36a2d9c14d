"""Measures the correction detector on a labelled corpus, with an n-gram regression beside it.

python benchmarks/corrections.py CORPUS [PART...]

CORPUS holds turns.jsonl and sessions/. This needs the `train` extra: numpy and scikit-learn.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median, quantiles

from correction_data import SEALED, UNREAD_OWNERS, Example, corpus_examples, written_examples
from scipy.sparse import hstack
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from train_corrections import train

from hookd.friction.corrections import detect
from hookd.friction.lexicon import read

HOOKD = str(Path(sys.executable).with_name("hookd"))
FIRST_DETECTION = """
import time, dataclasses, pathlib, re, typing, orjson
from hookd.harnesses.session import Message
start = time.process_time()
from hookd.friction.corrections import detect
detect(Message("", 1, 0, "the kerning looks wrong in Safari", index=1))
print(time.process_time() - start)
"""

Judge = Callable[[list[Example], list[Example]], list[bool]]


def with_hookd(known: list[Example], asked: list[Example]) -> list[bool]:
    model = train(known)
    return [detect(example.message, model).is_correction for example in asked]


def with_ngrams(known: list[Example], asked: list[Example]) -> list[bool]:
    """Logistic regression on word and character n-grams, position, and how the turn began."""
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 4), min_df=3, sublinear_tf=True)
    setting = DictVectorizer()

    def table(examples: list[Example], step: str) -> object:
        messages = [example.message for example in examples]
        texts = [message.text[:2000] for message in messages]
        places = [{"first": message.index == 0, "after": message.after} for message in messages]
        columns = ((words, texts), (letters, texts), (setting, places))
        return hstack([getattr(maker, step)(values) for maker, values in columns]).tocsr()

    model = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
    model.fit(table(known, "fit_transform"), [example.is_correction for example in known])
    return list(model.predict(table(asked, "transform")))


JUDGES: dict[str, Judge] = {"hookd": with_hookd, "n-grams": with_ngrams}


def show(title: str, verdicts: Iterable[tuple[Example, bool]]) -> None:
    pairs = [(example.is_correction, bool(verdict)) for example, verdict in verdicts]
    right = pairs.count((True, True))
    labelled, found = (sum(pair[side] for pair in pairs) for side in (0, 1))
    print(
        f"{title:38} {len(pairs):5} messages {labelled:5} corrections"
        f"  precision {right / max(found, 1):.3f}  recall {right / max(labelled, 1):.3f}"
        f"  F1 {2 * right / max(labelled + found, 1):.3f}",
        flush=True,
    )


def folds(examples: list[Example], _: Path) -> None:
    """Each owner is judged by a model trained on all the others."""
    for name, judge in JUDGES.items():
        verdicts = []
        for owner in sorted({example.owner for example in examples}):
            asked = [example for example in examples if example.owner == owner]
            known = [example for example in examples if example.owner != owner]
            verdicts += zip(asked, judge(known, asked), strict=True)
        show(f"folds, every owner: {name}", verdicts)
        read_owners = [pair for pair in verdicts if pair[0].owner not in UNREAD_OWNERS]
        show(f"folds, owners that were read: {name}", read_owners)


def unread(examples: list[Example], _: Path) -> None:
    """Owners whose messages shaped neither the cues nor, here, the weights."""
    asked = [example for example in examples if example.owner in UNREAD_OWNERS]
    known = [example for example in examples if example.owner not in UNREAD_OWNERS]
    for name, judge in JUDGES.items():
        verdicts = list(zip(asked, judge(known, asked), strict=True))
        show(f"unread owners: {name}", verdicts)
        show(
            "  those in Chinese", (p for p in verdicts if read(p[0].message.text).language == "zh")
        )


def sealed(*_: object) -> None:
    """Written examples that were never trained or tuned on, with the shipped weights."""
    verdicts = [(each, detect(each.message).is_correction) for each in written_examples(SEALED)]
    show("sealed examples", verdicts)
    for language in sorted({example.language for example, _ in verdicts}):
        show(f"  {language}", (pair for pair in verdicts if pair[0].language == language))


def pipeline(examples: list[Example], corpus: Path) -> None:
    """The real commands. The shipped weights were trained on these very messages."""
    with tempfile.TemporaryDirectory() as home:
        environment = {"HOME": home, "HOOKD_HOME": f"{home}/hookd", "PATH": os.environ["PATH"]}
        subprocess.check_output([HOOKD, "scan", corpus / "sessions", "--json"], env=environment)
        listing = subprocess.check_output([HOOKD, "sessions", "--all", "--json"], env=environment)
    sessions = json.loads(listing)
    signals = {
        (Path(signal.get("transcript", session["transcript"])), signal["line"])
        for session in sessions
        for signal in session["signals"]
        if signal["kind"] == "correction"
    }
    verdicts = [(e, (e.transcript, e.message.line) in signals) for e in examples if e.transcript]
    show("scan, on its own training data", verdicts)
    show(
        "  the detector called directly",
        ((e, detect(e.message).is_correction) for e, _ in verdicts),
    )
    sessions = [session for session in sessions if session["counts"]["human_prompts"]]
    _show_scores(sessions)
    _show_thresholds(sessions, Counter(str(e.transcript) for e in examples if e.is_correction))


def _show_scores(sessions: Sequence[dict]) -> None:
    cuts = quantiles((session["score"] for session in sessions), n=20)
    print("scores: " + ", ".join(f"p{p} {cuts[p // 5 - 1]:.2f}" for p in (50, 75, 80, 85, 90, 95)))

    def only(session: dict, *kinds: str) -> bool:
        return bool(session["signals"]) and all(
            signal["kind"] in kinds or "plan dialogue" in signal.get("note", "")
            for signal in session["signals"]
        )

    groups = {
        "with a person's prompt": sessions,
        "with a tool error": [each for each in sessions if each["counts"]["tool_errors"]],
        "with only tool errors and plan dialogue": [s for s in sessions if only(s, "tool_error")],
    }
    for name, group in groups.items():
        high = sum(session["high_friction"] for session in group)
        print(f"sessions {name}: {len(group)}, of which {high} have high friction")


def _show_thresholds(sessions: Sequence[dict], labelled: Counter[str]) -> None:
    rough = sum(labelled[session["transcript"]] >= 3 for session in sessions)
    for threshold in (3, 4, 6, 8, 10):
        over = [labelled[each["transcript"]] for each in sessions if each["score"] >= threshold]
        print(
            f"threshold {threshold:2}: {len(over) / len(sessions):.0%} of sessions;"
            f" {sum(count >= 2 for count in over) / max(len(over), 1):.0%} of them have two or more"
            f" labelled corrections; {sum(count >= 3 for count in over) / max(rough, 1):.0%}"
            " of those with three or more are among them"
        )


def speed(examples: list[Example], _: Path) -> None:
    start = time.process_time()
    for example in examples:
        detect(example.message)
    each = (time.process_time() - start) / len(examples)
    runs = [
        float(subprocess.check_output([sys.executable, "-c", FIRST_DETECTION])) for _ in range(9)
    ]
    print(f"CPU: {each * 1e3:.2f} ms a message, {median(runs) * 1e3:.0f} ms to import and prepare")


PARTS = {part.__name__: part for part in (folds, unread, sealed, pipeline, speed)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    corpus = arguments.corpus.resolve()
    examples = corpus_examples(corpus)
    for name in arguments.parts or PARTS:
        PARTS[name](examples, corpus)


if __name__ == "__main__":
    main()
