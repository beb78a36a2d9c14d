"""Measures the daemon: its latency, its cost when idle, and the cost of asking after it.

python -m benchmarks.daemon [--history FOLDER] [--idle-seconds N]

FOLDER holds transcripts for the daemon's first sweep to read. Linux only, since it reads /proc.
"""

import argparse
import os
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from itertools import count, takewhile
from pathlib import Path

from hookd.core.liveness import trouble
from hookd.core.project import project_of
from hookd.hook.answer import answer_path
from tests.daemon.rig import HOOKD, Rig, wait_for
from tests.transcripts import agent, shell, write_session

EVENTS = 200


def scratch_rig(folder):
    return Rig(
        folder, {"HOME": folder, "HOOKD_HOME": f"{folder}/hookd", "PATH": os.environ["PATH"]}
    )


def cpu_seconds(pid):
    """Of the process, and of the workers that it has waited for."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")


def megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def settle(rig):
    wait_for(lambda: all(each.state == "ok" for each in rig.health().passes), 1800, 1)


def ingest_a_huge_transcript(rig, pid):
    """Unlike the sweep, ingest reads in the daemon's own process."""
    turn = [agent("Some output. " * 1500), shell("npm test", "error")]
    rows = [row for number in range(10_000) for row in (f"No, try case {number} again.", *turn)]
    path = write_session(rig.folder, "huge", rig.project, *rows, at=time.time() - len(rows))
    rig.announce(path)
    wait_for(lambda: rig.has_read("huge"), 600, 0.5)
    print(f"ingested one file of {path.stat().st_size / 1e6:.0f} MB: {megabytes(pid):.0f} MB")


def measure_latency(rig, label, numbers):
    """From the start of the end hook until the norm is in the next session's answer."""
    chance, seconds = random.Random(label), []
    for number in numbers:
        # Twenty norms to a project, which all fit in its answer.
        rig.project = rig.folder / f"app{number // 20}"
        (rig.project / ".git").mkdir(parents=True, exist_ok=True)
        new, old = ("".join(chance.choices("bcdfghklmnprstvz", k=8)) for _ in range(2))
        path = rig.transcript(
            f"timed{number}", "Add a page.", f"Always use {new} instead of {old}."
        )
        answer = Path(answer_path(rig.home, project_of(str(rig.project))))
        started = time.perf_counter()
        rig.announce(path)
        wait_for(lambda a=answer, word=new: a.exists() and word in a.read_text(), pause=0.002)
        seconds.append(time.perf_counter() - started)
        time.sleep(chance.uniform(0.05, 0.3))
    if len(seconds) < 2:
        return
    cuts = statistics.quantiles(seconds, n=20, method="inclusive")
    median, p95 = cuts[9] * 1e3, cuts[18] * 1e3
    print(f"{len(seconds)} events {label}: norm ready in {median:.0f} ms, p95 {p95:.0f} ms")


def measure_idle(pid, seconds):
    before = cpu_seconds(pid)
    time.sleep(seconds)
    share = (cpu_seconds(pid) - before) / seconds
    print(f"idle for {seconds} s: {share:.3%} of a core, {megabytes(pid):.0f} MB")


def cpu_of(command, environment):
    process = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL)
    usage = os.wait4(process.pid, 0)[2]
    return usage.ru_utime + usage.ru_stime


def measure_health(rig, label):
    commands = ([sys.executable, "-c", "pass"], [HOOKD, "health"])
    pairs = [[cpu_of(command, rig.environment) for command in commands] for _ in range(30)]
    bare, health = map(statistics.median, zip(*pairs, strict=True))
    print(f"hookd health, {label}: {health * 1e3:.0f} ms, {health / bare:.1f}x a bare start")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--history", type=Path)
    parser.add_argument("--idle-seconds", type=int, default=1800)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, scratch_rig(folder) as rig:
        history = sorted(options.history.rglob("*.jsonl")) if options.history else []
        if history:
            (rig.folder / ".claude").mkdir()
            (rig.folder / ".claude/projects").symlink_to(options.history.resolve())
        daemon = rig.start(WATCHDOG_USEC="")
        if history:
            numbers = takewhile(lambda _: not rig.standing("sweep").last_finished, count(EVENTS))
            measure_latency(rig, "during the first sweep", numbers)
        settle(rig)
        (sessions,) = rig.column("SELECT count(*) FROM sessions WHERE harness != 'test'")
        size = sum(path.stat().st_size for path in history) / 1e6
        print(f"swept {size:.0f} MB, {sessions} sessions: {megabytes(daemon.pid):.0f} MB")
        measure_latency(rig, "with nothing else to do", range(EVENTS))
        print(f"after {EVENTS} events: {megabytes(daemon.pid):.0f} MB")
        measure_health(rig, "default configuration")
        rig.configure("[health]\ngrace_minutes = 11\n")
        measure_health(rig, "with a setting to validate")
        best = min(timeit.repeat(lambda: trouble(rig.home), number=1000, repeat=5))
        print(f"the hook's check of the daemon: {best * 1e3:.0f} µs")
        ingest_a_huge_transcript(rig, daemon.pid)
        time.sleep(60)
        settle(rig)
        measure_idle(daemon.pid, options.idle_seconds)
        print("restarts:", [line["reason"] for line in rig.logged("restarting")])


if __name__ == "__main__":
    main()
