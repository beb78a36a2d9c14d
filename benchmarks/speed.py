"""Times hookd's commands against a bare interpreter start and a bare JSON loop, in one run.

python benchmarks/speed.py [--transcripts FOLDER] [--keep FOLDER] [PART...]
"""

import argparse
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

import workloads

HOOKD = str(Path(sys.executable).with_name("hookd"))
BARE = [sys.executable, "-c", "pass"]
JSON_LOOP = """
import orjson, pathlib, sys
for path in pathlib.Path(sys.argv[1]).rglob("*.json*"):
    with open(path, "rb") as file:
        for line in file:
            try: orjson.loads(line)
            except ValueError: pass
"""
# A child's peak starts at its parent's size, so a small process stands between.
PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(peak * (1 if sys.platform == "darwin" else 1024) / 1e6)
"""
STORES = {"small": (400, 300, 3), "large": (50_000, 5_000, 200)}
COMMANDS = """
--help
norms
norms --json
norms --all
norms --all --json
health
sessions
sessions --json
sessions --all
sessions --all --json
sessions show {session}
score {transcript}
projects
norms show {norm}
norms preview
norms export
norms confirm {norm}
norms add 'Keep {word} out of the core'
lesson --session {session}
reflect --dry-run
scan {history}
daemon --once
doctor
config
install --dry-run --harness claude
skills
skills evolve
skills funnel
proposals
audit
team
report
skills cases harvest
completion bash
"""
# Each needs the one before it. `NAME=` keeps the JSON that a command prints, for later ones.
CHANGES = """
norm= norms add 'Never run {word} here' --json
norms edit {norm[id]} --action 'Never run `{word} sync`'
norms enforce {norm[id]} --check 'never run {word}'
norms enforce {norm[id]} --off
norms pin {norm[id]}
norms pin {norm[id]} --off
norms promote {norm[id]}
norms demote {norm[id]}
team init {remote} --as bench
team share {norm[id]}
team sync
team list
team leave
norms reject {norm[id]}
norms forget {norm[id]}
norms import {rules}
draft= proposals new {skill} --from {draft_file} --reason Timing --json
proposals show {draft[id]}
proposals check {draft[id]}
proposals approve {draft[id]} --revision {draft[revision]} --override Timing
proposals apply {draft[id]}
skills history {skill}
skills rollback {skill}
projects exclude
projects include
pause
resume
"""


class Cost(NamedTuple):
    cpu: float
    wall: float


def ratio(pairs: list[tuple[Cost, Cost]]) -> str:
    bare, own = (median(pair[side].cpu for pair in pairs) for side in (0, 1))
    return f"{own * 1000:8.1f} ms {own / bare:7.2f}x"


class User:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.cwd = folder
        self.env = {"HOME": str(folder), "HOOKD_HOME": str(folder / "hookd"), "PATH": os.defpath}

    def cost(self, command: list[str], stdin: str = "", stdout=subprocess.DEVNULL) -> Cost:
        started = time.perf_counter()
        streams = {
            "stdin": subprocess.PIPE,
            "stdout": stdout,
            "stderr": subprocess.PIPE,
        }
        process = subprocess.Popen(command, cwd=self.cwd, env=self.env, text=True, **streams)
        process.stdin.write(stdin)
        process.stdin.close()
        errors = process.stderr.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        # These two exit 1 to say that hookd is not installed here.
        if process.returncode > (command[-1] in ("health", "doctor")):
            sys.exit(f"{shlex.join(command)} failed:\n{errors}")
        return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - started)

    def against_bare(self, runs: int, command, stdin=lambda _: "") -> str:
        """The two take turns, so that whatever else the machine does falls on both."""
        return ratio([(self.cost(BARE), self.cost(command(n), stdin(n))) for n in range(runs)])

    def listing(self, *arguments: str) -> list[dict]:
        command = [HOOKD, *arguments, "--json"]
        return json.loads(subprocess.check_output(command, cwd=self.cwd, env=self.env))


def user_with(store: str, work: Path) -> User:
    folder = work / store
    is_new = not folder.exists()
    user = User(folder)
    if is_new:
        workloads.write_history(folder, *STORES[store])
        user.cost([HOOKD, "scan", str(folder / "history")])
        user.cost([HOOKD, "daemon", "--once"])
    user.cwd = folder / "code/project0"
    sizes = [
        len(user.listing(*words.split())) for words in ("sessions --all", "norms --all", "norms")
    ]
    print("\n{} store: {:,} sessions, {:,} norms, {:,} of them here".format(store, *sizes))
    return user


def time_hooks(user: User) -> None:
    norm = user.listing("norms")[0]["id"]
    user.cost([HOOKD, "norms", "enforce", norm, "--check", "prefer pnpm over npm"])
    extras = {
        "prompt": "Add a settings page with a form, and run the tests before you commit",
        "tool_name": "Bash",
        "tool_input": {"command": "cd web && make test | tail -5"},
    }
    for event in ("SessionStart", "UserPromptSubmit", "Stop", "SessionEnd", "PreToolUse"):
        fields = {"hook_event_name": event, "cwd": str(user.cwd)} | extras
        figure = user.against_bare(
            61,
            lambda _: [HOOKD, "emit", "--harness", "claude"],
            lambda number, fields=fields: json.dumps(fields | {"session_id": f"s{number}"}),
        )
        print(f"  emit {event:37}{figure}")
    user.cost([HOOKD, "daemon", "--once"])


def time_commands(user: User) -> None:
    session = user.listing("sessions", "--limit", "1")[0]
    values = {
        "session": session["session_id"],
        "transcript": session["transcript"],
        "norm": user.listing("norms")[0]["id"],
        "history": user.cwd.parent.parent / "history",
    }
    for line in COMMANDS.splitlines():
        figure = user.against_bare(
            5,
            lambda _, line=line: [
                HOOKD,
                *(word.format(word=os.urandom(4).hex(), **values) for word in shlex.split(line)),
            ],
        )
        print(f"  {line or '(no command)':42}{figure}")


def time_changes(user: User) -> None:
    pairs = {line: [] for line in CHANGES.strip().splitlines()}
    for _ in range(3):
        with tempfile.TemporaryDirectory() as folder:
            values = workloads.write_inputs(Path(folder), os.urandom(4).hex())
            for line, timings in pairs.items():
                name, _, words = line.rpartition("= ")
                command = [HOOKD, *(word.format(**values) for word in shlex.split(words))]
                with open(f"{folder}/printed", "w+") as printed:
                    timings.append((user.cost(BARE), user.cost(command, stdout=printed)))
                    if name:
                        values[name] = json.loads(Path(printed.name).read_text())
    for line, timings in pairs.items():
        print(f"  {line.rpartition('= ')[2][:40]:42}{ratio(timings)}")


def time_scan(source: Path, work: Path) -> None:
    copies = work / "copies"
    if not copies.exists():
        workloads.write_copies(source, copies, 500)
    user, scan = User(work / "scanner"), [HOOKD, "scan", str(copies)]
    pairs = []
    for _ in range(7):
        shutil.rmtree(user.env["HOOKD_HOME"], ignore_errors=True)
        pairs.append((user.cost([sys.executable, "-c", JSON_LOOP, str(copies)]), user.cost(scan)))
    loop, first = (median(pair[side].wall for pair in pairs) for side in (0, 1))
    files = sorted(copies.rglob("*.json*"), key=lambda file: file.stat().st_size)
    size = sum(file.stat().st_size for file in files) / 1e6
    print(f"\nscan of {size:.0f} MB, {len(user.listing('sessions', '--all'))} sessions, wall time")
    print(f"  JSON loop {loop:.2f} s, first scan {first:.2f} s: {first / loop:.2f}x")
    print(f"  second scan {user.cost(scan).wall:.2f} s")


def time_giant(source: Path, work: Path) -> None:
    giant = work / "giant.jsonl"
    workloads.write_giant(source, giant, 1000)
    user, scan = User(work / "giant"), [HOOKD, "scan", str(giant)]
    shutil.rmtree(user.env["HOOKD_HOME"], ignore_errors=True)
    peak = subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, *scan], env=user.env)
    print(f"\none transcript of {giant.stat().st_size / 1e6:.0f} MB")
    print(f"  peak memory of a first scan: {float(peak):.0f} MB")
    with giant.open("rb") as file:
        more = workloads.with_fresh_ids(b"".join(file.readlines(100_000)), 0xFFFF)
    with giant.open("ab") as file:
        file.write(more)
    print(f"  after it grew by {len(more) / 1e3:.0f} kB: {user.cost(scan).wall:.2f} s")
    giant.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="of: small large scan giant daemon; default all")
    parser.add_argument("--transcripts", type=Path, help="uncut real ones, for scan and giant")
    parser.add_argument("--keep", type=Path, help="keep the generated inputs here, and reuse them")
    options = parser.parse_args()
    parts = options.parts or [*STORES, *["scan", "giant"] * bool(options.transcripts), "daemon"]
    if {"scan", "giant"} & set(parts) and not options.transcripts:
        parser.error("scan and giant need --transcripts")
    with tempfile.TemporaryDirectory() as scratch:
        work = (options.keep or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        for part in parts:
            if part in STORES:
                user = user_with(part, work)
                time_hooks(user)
                time_commands(user)
                time_changes(user)
            elif part == "daemon":
                subprocess.run([sys.executable, Path(__file__).with_name("daemon.py")], check=True)
            else:
                {"scan": time_scan, "giant": time_giant}[part](options.transcripts, work)


if __name__ == "__main__":
    main()
