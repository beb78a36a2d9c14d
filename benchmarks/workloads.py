"""Inputs for the speed benchmark: generated histories, and copies of real transcripts."""

import json
import random
import re
import subprocess
import time
from pathlib import Path

DAY = 86400
SYLLABLES = [a + b for a in "bdfgklmnprtvz" for b in "aiou"]
RULES = (
    "From now on use {0}, not {1}.",
    "Never run `{0} {1}`.",
    "Always run {0} before you {1}.",
    "From now on keep the {0} module apart from the {1} layer.",
)
TASKS = (
    "Add a {0} page with a {1} form",
    "Why is {0} slower than {1}?",
    "No, that's wrong. You missed the {0} case in {1}.",
    "It still fails in {0}, with the same {1} error.",
    "Rename {0} to {1} and update the tests",
    "Looks good, commit it",
)
UUID = re.compile(rb"[0-9a-f]{4}(?=-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{4}-[0-9a-f]{12})")
CALL_ID = re.compile(rb"\b(toolu_|call_|msg_)\w{4}")


def fill(wording, rng):
    return wording.format(*("".join(rng.choices(SYLLABLES, k=4)) for _ in range(2)))


def write_history(folder: Path, sessions: int, norms: int, projects: int) -> list[Path]:
    """A year of sessions. The first project has a tenth of the work, and 300 norms or more."""
    rng, now = random.Random(7), time.time()
    repos = [folder / f"code/project{number}" for number in range(projects)]
    for repo in repos:
        subprocess.run(["git", "init", "-q", repo], check=True)
    for number in range(sessions):
        is_rule = number >= sessions - norms
        is_first = number % 10 == 0 or number >= sessions - min(norms, 300)
        repo = repos[0] if is_first else rng.choice(repos)
        at = now - DAY * (rng.uniform(0.1, 2) if is_rule else rng.uniform(2, 365))
        rows = [{"type": "session", "format": "hookd/1", "id": f"{rng.getrandbits(64):016x}"}]
        rows[0] |= {"cwd": str(repo), "harness": "bench"}
        texts = [fill(rng.choice(TASKS), rng) for _ in range(rng.randint(2, 8))]
        for turn, text in enumerate(texts + [fill(rng.choice(RULES), rng)] * is_rule):
            outcome = "error" if rng.random() < 0.2 else "ok"
            said = (
                {"type": "human", "text": text},
                {"type": "tool", "name": "shell", "command": "make test", "outcome": outcome},
                {"type": "agent", "text": "Done."},
            )
            rows += [row | {"at": at + 60 * turn} for row in said]
        path = folder / f"history/{repo.name}/{number}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return repos


def write_inputs(folder: Path, word: str) -> dict:
    """A team's remote, a list of rules, a skill and a draft of it, for the commands that write."""
    remote, rules, skill, draft = (folder / n for n in ("team.git", "rules.md", "notes", "new.md"))
    subprocess.run(["git", "init", "-q", "--bare", remote], check=True)
    rules.write_text("".join(f"- Keep {word}x{number} out of the core\n" for number in range(10)))
    text = "---\nname: notes\ndescription: Write release notes.\n---\nList each change.\n"
    skill.mkdir()
    (skill / "SKILL.md").write_text(text)
    draft.write_text(text + "Put breaking changes first.\n")
    return {"word": word, "remote": remote, "rules": rules, "skill": skill, "draft_file": draft}


def with_fresh_ids(data: bytes, copy: int) -> bytes:
    tag = b"%04x" % copy
    return CALL_ID.sub(rb"\g<1>" + tag, UUID.sub(tag, data))


def write_copies(source: Path, folder: Path, megabytes: int) -> None:
    """Copy real transcripts under fresh ids until there are enough bytes."""
    files, written, copy = sorted(source.rglob("*.json*")), 0, 0
    while written < megabytes * 1e6:
        (folder / str(copy)).mkdir(parents=True)
        for file in files:
            data = with_fresh_ids(file.read_bytes(), copy)
            written += (folder / str(copy) / file.name).write_bytes(data)
        copy += 1


def write_giant(source: Path, path: Path, megabytes: int) -> None:
    """One Claude Code transcript, from real ones laid end to end."""
    texts = [file.read_bytes() for file in sorted(source.rglob("*.jsonl"))]
    data = b"".join(text for text in texts if b'"parentUuid"' in text[:100_000])
    with path.open("wb") as file:
        for copy in range(int(megabytes * 1e6 // len(data)) + 1):
            file.write(with_fresh_ids(data, copy))
