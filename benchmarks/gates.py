"""How often the held-out gate accepts an edit, when the agent is a noisy script.

    python -m benchmarks.gates [TRIALS]

Only the agent is simulated. The scheduling, storage, test and stopping rules are the product's.
"""

import random
import sys
import tempfile
from dataclasses import dataclass
from statistics import fmean

from hookd.config.evals import EvalsSettings
from hookd.core.home import Home
from hookd.evals.bench import Bench
from hookd.evals.cases import Case
from hookd.evals.held_out import held_out
from hookd.evals.runner import Attempt
from hookd.evals.versions import Version
from hookd.store.database import Store
from hookd.store.evals import Run

BASE, EDITED = Version({"SKILL.md": b"before"}), Version({"SKILL.md": b"after"})
REPEATS = 3
# Chances drawn from Beta(1/2, 1/2) average a half, and two identical runs then differ a quarter of
# the time. Closing 40% of what is missing is therefore worth 20 points.
SHARE_MENDED = 0.4
EDITS = {
    "useless": lambda chance, _: chance,
    "+20, spread": lambda chance, _: chance + SHARE_MENDED * (1 - chance),
    "+20, in a few cases": lambda chance, luck: 1.0 if luck < SHARE_MENDED else chance,
}


@dataclass
class NoisyAgent:
    seed: str
    edit: str

    def score(self, version, case, repeat):
        traits = random.Random(f"{self.seed} {case.id}")
        chance = traits.betavariate(0.5, 0.5)
        if version is EDITED:
            chance = EDITS[self.edit](chance, traits.random())
        luck = random.Random(f"{self.seed} {case.id} {version.hash} {repeat}").random()
        return float(luck < chance)

    def __call__(self, trial, _stop):
        return Attempt(Run(self.score(*trial)))


def acceptance(store, edit, size, trials):
    """The shares accepted by the gate and by "the mean is higher", and the runs for each."""
    cases = [Case(str(n), f"task {n}", "held_out") for n in range(size)]
    by_gate, by_mean, runs = [], [], []
    for trial in range(trials):
        agent = NoisyAgent(f"{edit} {size} {trial}", edit)
        bench = Bench(store, EvalsSettings(repeats=REPEATS, jobs=1), agent.seed, "script", agent)
        # One transaction, because a commit for each simulated run would be most of the time.
        with store.transaction():
            by_gate.append(held_out(bench, BASE, EDITED, cases).verdict == "pass")
            store.connection.rollback()
        before, after = (
            sum(agent.score(version, case, n) for case in cases for n in range(REPEATS))
            for version in (BASE, EDITED)
        )
        by_mean.append(after > before)
        runs.append(bench.spending.runs)
    return fmean(by_gate), fmean(by_mean), fmean(runs)


def main(trials):
    print('| Cases | Edit | The gate accepts | "The mean is higher" accepts | Runs, mean |')
    print("|---|---|---|---|---|")
    rates = {}
    with tempfile.TemporaryDirectory() as folder, Store(Home(folder, folder)) as store:
        for size in (10, 20, 40):
            for edit in EDITS:
                gate, mean, runs = acceptance(store, edit, size, trials)
                print(f"| {size} | {edit} | {gate:.1%} | {mean:.1%} | {runs:.0f} |", flush=True)
                rates[size, edit] = gate
    useless, *real = (rates[20, edit] for edit in EDITS)
    if useless > 0.08 or min(real) < 0.8:
        sys.exit(
            "Missed the target at 20 cases: at most 8% of useless edits, and 80% of real ones."
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2000)
