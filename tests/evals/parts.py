"""Small cases, and a bench whose agent is a function."""

from hookd.config.evals import EvalsSettings
from hookd.evals.bench import Bench
from hookd.evals.cases import Case
from hookd.evals.runner import Attempt
from hookd.evals.versions import Version
from hookd.store.evals import Run

HEAD = "---\nname: notes\ndescription: Write release notes.\n---\n"
OLD, NEW = Version({"SKILL.md": b"old"}), Version({"SKILL.md": b"new"})
# Answers with the skill's text, and reports having loaded it for prompts about notes.
ECHO = """\
: >"$HOOKD_REPORT"
[ -n "$HOOKD_SKILL_DIR" ] || exit 0
read -r prompt
case $prompt in *note*) echo '{"loaded_skill": true}' >"$HOOKD_REPORT";; esac
cat "$HOOKD_SKILL_DIR/SKILL.md"
"""


def entry(name, split=None, expect="MAGIC", **more):
    written = {"id": name, "prompt": f"note {name}", "checks": [{"output_contains": expect}]}
    return written | ({"split": split} if split else {}) | more


def sealed(count=10, **more):
    return [entry(f"sealed-{n}", "held_out", **more) for n in range(count)]


def some_cases(count, split="held_out", **more):
    return [Case(str(n), f"task {n}", split, **more) for n in range(count)]


def bench_of(store, score, cost=None, **settings):
    def attempt(trial, _stop):
        return Attempt(Run(float(score(trial))), (cost,))

    return Bench(store, EvalsSettings(**{"jobs": 1} | settings), "skill", "runner", attempt)
