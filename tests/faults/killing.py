"""kill -9, at a chosen step or at random, for the tests and the benchmark."""

import json
import os
import random
import shutil
import signal
import sqlite3
import sys
import threading
import time
from itertools import count
from pathlib import Path

from hookd.config.settings import Settings
from hookd.core.files import names_in
from hookd.core.home import Home
from hookd.health.heartbeat import run_pass
from hookd.pipeline.ingest import ingest
from hookd.pipeline.scan import scan
from hookd.store.database import Store
from tests.daemon.rig import RULE, wait_for

_QUERIES = (
    "SELECT id, human_prompts, corrections, score FROM sessions ORDER BY 1",
    "SELECT path, acts.id, kind, line FROM acts JOIN transcripts t ON t.id = transcript"
    " ORDER BY 1, 2, 3",
    "SELECT session, act_id, kind, action FROM findings ORDER BY 1, 2, 3",
    "SELECT action, round(confidence, 6), json_array_length(evidence) FROM norms ORDER BY 1",
    "PRAGMA integrity_check",
    "PRAGMA foreign_key_check",
)


def what_is_known(home):
    with Store(home) as store:
        return [[tuple(row) for row in store.rows(query)] for query in _QUERIES]


def was_killed_at(step, action, files_only):
    """Run `action` in a child that dies before its nth write to a database or a file."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    steps = count()

    def tread(is_write):
        if is_write and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    def connect(*arguments, real=sqlite3.connect, **options):
        connection = real(*arguments, **options)
        connection.set_trace_callback(
            lambda sql: tread(sql.startswith(("BEGIN", "INSERT", "UPDATE", "DELETE", "COMMIT")))
        )
        return connection

    try:
        if not files_only:
            sqlite3.connect = connect
        sys.addaudithook(lambda event, _: tread(event in ("os.rename", "os.remove", "os.chmod")))
        action()
        os._exit(0)
    finally:
        os._exit(1)


def each_step(home, action, files_only=False):
    """Yields after a kill at each step in turn, every time from the state that there is now."""
    before = shutil.copytree(home.state, f"{home.state}.before")
    for step in count():
        shutil.rmtree(home.state)
        shutil.copytree(before, home.state)
        if not was_killed_at(step, action, files_only):
            return
        yield step


def kill_ingest_at_each_step(rig):
    """Returns how many steps there were."""

    def one_pass():
        with Store(rig.home) as store:
            run_pass(store, "ingest", lambda: ingest(store, Settings()))

    def outcome():
        answers = sorted(Path(rig.home.answers).glob("*.json"))
        return what_is_known(rig.home), [json.loads(path.read_text())["norms"] for path in answers]

    path = rig.transcript("grows", "Add a login page.", "No, that's wrong. Undo it.", RULE)
    lines = path.read_text().splitlines(keepends=True)
    path.write_text("".join(lines[:3]))
    rig.announce(path)
    one_pass()
    path.write_text("".join(lines))
    rig.announce(path)
    rig.finish("new")
    outcomes = []
    for _ in each_step(rig.home, one_pass):
        one_pass()
        assert not rig.waiting()
        assert rig.health().passes[0].consecutive_failures == 0
        outcomes.append(outcome())
    # The loop ends on the one run that nothing killed.
    untouched = outcome()
    assert rig.column("SELECT sum(human_prompts) FROM sessions") == [5]
    assert "pnpm" in str(untouched[1])
    assert [step for step, found in enumerate(outcomes) if found != untouched] == []
    return len(outcomes)


class Stream(threading.Thread):
    """Sessions that grow by a message at a time, each announced by the real hook."""

    def __init__(self, rig):
        super().__init__()
        self.rig, self.events, self.should_end = rig, 0, threading.Event()

    def run(self):
        said = ("Add a login page.", "No, that's wrong. Undo it.", RULE, "Now add a test.")
        for number in count():
            path = self.rig.transcript(f"s{number}", *said)
            lines = path.read_text().splitlines(keepends=True)
            path.write_text(lines[0])
            for start in range(1, len(lines), 2):
                with path.open("a") as file:
                    file.writelines(lines[start : start + 2])
                self.rig.announce(path)
                self.events += 1
                time.sleep(0.02)
            if self.should_end.is_set():
                return


def kill_at_random(rig, kills, seed=1):
    """Returns the events sent, and how many kills came in the middle of an ingest."""
    chance, mid_ingest = random.Random(seed), 0

    def ingests():
        return {name for name in names_in(f"{rig.home.state}/running") if "ingest" in name}

    stream = Stream(rig)
    stream.start()
    try:
        for _ in range(kills):
            before, daemon = ingests(), rig.launch()
            wait_for(lambda before=before: ingests() - before, pause=0.001)
            time.sleep(chance.expovariate(1 / 0.1))
            daemon.kill()
            assert daemon.wait() == -signal.SIGKILL
            mid_ingest += bool(ingests() - before)
    finally:
        stream.should_end.set()
        stream.join()
    daemon = rig.start()
    wait_for(lambda: not rig.waiting())
    daemon.terminate()
    assert daemon.wait() == 0

    sessions = stream.events // 4
    assert rig.column("SELECT human_prompts FROM sessions") == [4] * sessions
    undisturbed = Home(*[str(rig.folder / "undisturbed")] * 2)
    with Store(undisturbed) as store:
        scan(store, Settings(), [str(rig.folder / "transcripts")])
    assert what_is_known(rig.home) == what_is_known(undisturbed)
    return stream.events, mid_ingest
