"""CPU time of redaction, the scanner and checks, on ordinary text and on text made to be slow.

    python -m benchmarks.safety [TURNS.jsonl]

With the labelled messages, it also counts what is redacted and which rules the scanner holds.
"""

import json
import sys
import time

from hookd.core.checks import judge, parse_check
from hookd.norms.derived_checks import derive_check
from hookd.safety.redaction import redact
from hookd.safety.scanner import scan_norm, scan_skill

CHECK = parse_check("never run git push --force")
WORST = {
    "redact": (redact, ["a_b", "aB3", "_key", "token ", "eyJ", "://a:", "password:\n", "curl "]),
    "scan_skill": (scan_skill, ["curl ", "never skip hooks ", "rm -rf dist ", "git push ", "!`"]),
    "judge": (
        lambda text: judge(CHECK, f"git;{text}", [], "/", "/", False),
        ["a;", "$(", "eval ", "sudo ", "cd a;", "bash <<E\n", "git -C "],
    ),
}


def seconds(function, texts):
    start = time.process_time()
    for text in texts:
        function(text)
    return time.process_time() - start


def main():
    for name, (function, units) in WORST.items():
        small, large = (
            max(seconds(function, [unit * (size // len(unit))]) for unit in units)
            for size in (250_000, 1_000_000)
        )
        print(f"{name}, slowest input: {small:.2f} s for 250 kB, {large:.2f} s for 1 MB")
    if len(sys.argv) < 2:
        return
    with open(sys.argv[1], encoding="utf-8") as file:
        turns = [json.loads(line) for line in file]
    messages = [turn["text"] for turn in turns]
    changed = sum(redact(text) != text for text in messages)
    each = seconds(redact, messages) / len(messages) * 1e6
    print(f"redact: {each:.0f} µs a message; {changed} of {len(messages)} changed")
    actions = {rule["action"] for turn in turns for rule in turn["rules"]}
    for function in (scan_norm, derive_check):
        found = sum(bool(function(action)) for action in actions)
        # A number makes each text new to the function's cache.
        texts = [f"{action} {number}" for action in actions for number in range(50)]
        each = seconds(function, texts) / len(texts) * 1e6
        print(f"{function.__name__}: {each:.0f} µs a norm; a result for {found} of {len(actions)}")


if __name__ == "__main__":
    main()
