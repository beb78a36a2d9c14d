"""Measure the transcript readers.

python benchmarks/reading.py speed FOLDER       CPU against one orjson.loads per line
python benchmarks/reading.py memory FILE        peak memory over that file repeated to 1 GB
python benchmarks/reading.py recall TURNS       messages found, of those a turns.jsonl locates
"""

import argparse
import contextlib
import resource
import statistics
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

import orjson

from hookd.harnesses.locations import find_transcripts
from hookd.harnesses.reading import read_parts, read_session

ROUNDS = 21
GIGABYTE = 10**9


def decode_every_line(path: str) -> None:
    with open(path, "rb") as file:
        for line in file:
            try:  # noqa: SIM105 - a context manager would slow the yardstick
                orjson.loads(line)
            except orjson.JSONDecodeError:
                pass


def speed(folder: Path) -> None:
    files = dict(find_transcripts([folder]))
    jobs = {
        "orjson.loads per line": decode_every_line,
        "calls=False": lambda path: list(read_parts(path, calls=False)),
        "calls=True": lambda path: list(read_parts(path)),
    }
    seconds = defaultdict(list)
    for _ in range(ROUNDS):
        for name, job in jobs.items():
            start = time.process_time()
            for path in files:
                job(path)
            seconds[name].append(time.process_time() - start)
    print(f"{len(files)} files, {sum(status.st_size for status in files.values()) / 1e6:.0f} MB")
    yardstick = seconds["orjson.loads per line"]
    for name, times in seconds.items():
        ratio = statistics.median(own / base for own, base in zip(times, yardstick, strict=True))
        print(f"{name:22} {statistics.median(times) * 1000:6.0f} ms CPU  {ratio:.2f}x")


def memory(transcript: Path) -> None:
    content = transcript.read_bytes().rstrip() + b"\n"
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        for copy in range(GIGABYTE // len(content) + 1):
            file.write(content.replace(b'"uuid":"', b'"uuid":"%d' % copy))
        file.flush()
        messages = sum(len(part.messages) for part in read_parts(file.name))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(f"{messages} messages, peak resident memory {peak / 1024:.0f} MB (on Linux)")


def recall(turns: Path) -> None:
    located = defaultdict(list)
    for turn in map(orjson.loads, turns.read_bytes().splitlines()):
        located[turn["file"]].append(turn)
    counts: Counter[str] = Counter()
    for path, _ in find_transcripts([turns.parent / "sessions"]):
        session = read_session(path)
        counts.update(files=1, skipped_lines=session.skipped_lines)
        unmatched = session.messages
        for turn in located[str(Path(path).relative_to(turns.parent.absolute()))]:
            counts["located"] += 1
            with contextlib.suppress(StopIteration):
                unmatched.remove(
                    next(
                        message
                        for message in unmatched
                        if turn["line"] in (None, message.line)
                        and message.text.split()[:10] == turn["text"].split()[:10]
                    )
                )
                counts["found"] += 1
        counts.update(f"extra {message.channel}" for message in unmatched)
    print(dict(counts), f"recall {counts['found'] / counts['located']:.2%}")


if __name__ == "__main__":
    measures = {"speed": speed, "memory": memory, "recall": recall}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("measure", choices=measures)
    parser.add_argument("path", type=Path)
    arguments = parser.parse_args()
    measures[arguments.measure](arguments.path)
