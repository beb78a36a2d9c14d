"""Kills the daemon under a stream of events, and compares the result with an undisturbed run's.

python -m benchmarks.faults [--kills N]

It ends with an AssertionError if anything was lost, counted twice or damaged.
"""

import argparse
import tempfile

from benchmarks.daemon import scratch_rig
from tests.faults.killing import kill_at_random, kill_ingest_at_each_step


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    kills = parser.parse_args().kills
    with tempfile.TemporaryDirectory() as folder, scratch_rig(folder) as rig:
        print(f"killed at each of the {kill_ingest_at_each_step(rig)} writes of one ingest")
    with tempfile.TemporaryDirectory() as folder, scratch_rig(folder) as rig:
        events, mid_ingest = kill_at_random(rig, kills)
        print(f"killed {kills} times, {mid_ingest} of them during an ingest, under {events} events")
    print("every result equals an undisturbed run's, and the integrity check is clean")


if __name__ == "__main__":
    main()
