"""Whether the optimiser finds hidden conventions, when student and teacher are scripts.

    python -m benchmarks.optimiser [SEEDS]

Each task is about one topic, and each topic has a code word that the answer must hold. The student
gives it mostly when the skill names it. The teacher knows only what the optimiser shows it, and
also offers useless, wrong and malformed edits. Everything else is the product's code.
"""

import json
import random
import re
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

from hookd.config.evals import EvalsSettings
from hookd.core.home import Home
from hookd.evals.checking import holds
from hookd.evals.optimiser import Optimisation
from hookd.evals.rig import set_up
from hookd.evals.runner import Attempt, scored
from hookd.evals.training import Schedule
from hookd.harnesses.headless import Reply
from hookd.harnesses.job import Answer
from hookd.store.database import Store

TOPICS = ("billing", "search", "exports", "accounts", "alerts")
SKILL = "---\nname: notes\ndescription: Write release notes.\n---\n\n# Notes\n\n- Be brief.\n"
SIZES = {"train": 20, "selection": 15, "held_out": 20}
FOLLOWS, GUESSES = 0.85, 0.15
_RULE = re.compile(r"For (\w+), write (\w+)\.")


def code_word(seed, topic):
    return f"W{random.Random(f'{seed} {topic}').randrange(10**6)}"


def rule(topic, word):
    return f"- For {topic}, write {word}."


def write_family(folder, seed, *, known=()):
    """A skill that states the `known` topics' conventions, and its cases file."""
    skill = folder / "notes"
    skill.mkdir()
    rules = "".join(f"{rule(topic, code_word(seed, topic))}\n" for topic in known)
    (skill / "SKILL.md").write_text(SKILL + rules)
    cases = [
        {
            "id": f"{split}-{n}",
            "prompt": f"Write the note for change {split}-{n} to {topic}",
            "split": split,
            "checks": [{"output_contains": code_word(seed, topic)}],
        }
        for split, size in SIZES.items()
        for n, topic in enumerate(TOPICS * (size // len(TOPICS)))
    ]
    (folder / "cases.json").write_text(json.dumps({"evals": cases}))
    return skill, folder / "cases.json"


@dataclass
class Student:
    seed: int
    reads: bool = True

    def chance(self, text, topic):
        # Of two rules for a topic the later wins, so a wrong edit does harm.
        is_told = dict(_RULE.findall(text)).get(topic) == code_word(self.seed, topic)
        return FOLLOWS if is_told and self.reads else GUESSES

    def true_score(self, text):
        return sum(self.chance(text, topic) for topic in TOPICS) / len(TOPICS)

    def __call__(self, trial, _stop):
        version, case, repeat = trial
        topic = case.prompt.split()[-1]
        luck = random.Random(f"{self.seed} {version.hash} {case.id} {repeat}").random()
        right = luck < self.chance(version.text, topic)
        answer = Answer(f"A note on {case.id}. {code_word(self.seed, topic) if right else ''}")
        results = [holds(check, answer.text, Path()) for check in case.checks]
        return Attempt(scored(case, results, answer, "pass"))


@dataclass
class Teacher:
    seed: int
    questions: list = field(default_factory=list)

    def __call__(self, question):
        self.questions.append(question)
        luck = random.Random(f"{self.seed} {len(self.questions)}")
        shown = json.loads(question.splitlines()[-1])
        edits = []
        for run in shown["runs"]:
            for check in run["failed_checks"]:
                text = rule(run["task"].split()[-1], json.loads(check)["output_contains"])
                if text not in shown["document"]:
                    edits.append({"op": "add", "text": text})
        mistake = luck.choice(
            [
                {"op": "add", "text": f"- Take care, for reason {luck.randrange(1000)}."},
                {"op": "add", "text": rule(luck.choice(TOPICS), f"W{luck.randrange(1000)}")},
                {"op": "replace", "anchor": "words that are not there", "text": "x"},
                {"op": "delete", "anchor": "- Be brief."},
            ]
        )
        edits.insert(luck.randint(0, len(edits)), mistake)
        return Reply(json.dumps({"edits": edits}), None)


def optimise(store, skill, cases, student, teacher, **options):
    rig = set_up(store, EvalsSettings(runner="script"), str(skill), {"cases": [cases], **options})
    with rig.bench() as bench:
        bench.attempt = student
        outcome = Optimisation(rig, bench, teacher, Schedule(seed=student.seed)).run()
    return outcome, bench.spending.runs


FAMILIES = {
    "hidden conventions": ((), True),
    "the skill has them all": (TOPICS, True),
    "the student ignores the skill": ((), False),
}


def main(seeds):
    print("| Family | Seed | Outcome | Sealed score | True score | Runs |")
    print("|---|---|---|---|---|---|")
    for family, (known, reads) in FAMILIES.items():
        for seed in range(seeds):
            with tempfile.TemporaryDirectory() as folder, Store(Home(folder, folder)) as store:
                skill, cases = write_family(Path(folder), seed, known=known)
                student = Student(seed, reads)
                outcome, runs = optimise(store, skill, cases, student, Teacher(seed))
                texts = [(skill / "SKILL.md").read_text()]
                if outcome.proposal:
                    texts.append(outcome.proposal.proposed_files()["SKILL.md"].decode())
            sides = ("base", "proposed") if outcome.held_out else ()
            sealed = " to ".join(f"{outcome.held_out[side]['mean']:.0%}" for side in sides)
            true = " to ".join(f"{student.true_score(text):.0%}" for text in texts)
            cells = (family, seed, outcome.name, sealed or "not looked at", true, runs)
            print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 5)
