"""The gate that accepts: a paired test of two versions on cases that the proposer never saw."""

from collections import defaultdict
from collections.abc import Sequence
from statistics import fmean
from typing import Any

from hookd.core.errors import HookdError
from hookd.evals.bench import Bench, scores
from hookd.evals.cases import Case
from hookd.evals.hashing import digest
from hookd.evals.statistics import mean_score, sign_flip_p, standard_error
from hookd.evals.versions import NO_SKILL, Version
from hookd.skills.document import text_of
from hookd.store.evals import looks_at, save_look, saved_look
from hookd.store.proposals import GateResult, Verdict

MIN_CASES = 10
# The levels of two exact tests: one to pass without the extra repeats, and one to pass at the end.
# A useless edit passes a look at most as often as their sum.
_CLEAR_P, _PASSING_P = 0.01, 0.09
# From further off, extra repeats seldom change the verdict.
_NEAR_P = 0.4
# One round is noisy, so it takes a clear loss to give up after it.
_HOPELESS_AT_ONCE = -0.1
# A shorter prompt may turn up in a skill by chance.
_QUOTED_FROM = 40
_TIE = 1e-9

Scores = list[list[float]]


def obstacle(bench: Bench, cases: Sequence[Case]) -> str:
    """Why no verdict can be had from these cases, or the empty string."""
    if (groups := len({case.group for case in cases})) < MIN_CASES:
        return (
            f"Independent held-out cases: {groups}, and the test needs {MIN_CASES}."
            " Cases that share a session or a prompt count as one."
        )
    if (looks := _looks(bench, cases)) >= bench.settings.max_looks:
        return f"These held-out cases are used up after {looks} looks. Seal new ones."
    return ""


def _looks(bench: Bench, cases: Sequence[Case]) -> int:
    return looks_at(bench.store, bench.skill, {case.task for case in cases})


def sealed_batch(bench: Bench, base: Version, proposed: Version, cases: Sequence[Case]) -> str:
    sealed = digest(sorted((bench.key(case), case.group) for case in cases))
    return bench.batch("held_out", base.hash, proposed.hash, sealed, bench.settings.repeats)


def most_runs(bench: Bench, base: Version, cases: Sequence[Case]) -> int:
    """Two versions, at up to twice the repeats, and the baseline."""
    repeats = bench.settings.repeats
    return len(cases) * (2 * (2 * repeats if repeats > 1 else 1) + bool(base.files))


def held_out(bench: Bench, base: Version, proposed: Version, cases: Sequence[Case]) -> GateResult:
    """Asking again gives the same answer, so that nobody can roll until it passes."""
    batch = sealed_batch(bench, base, proposed, cases)
    if earlier := saved_look(bench.store, bench.skill, batch):
        return GateResult(earlier.pop("verdict"), earlier)
    if reason := obstacle(bench, cases):
        return GateResult("inconclusive", {"summary": reason, "looks": _looks(bench, cases)})
    if _quotes_a_case(base, proposed, cases):
        summary = "The new text quotes a held-out prompt, so its author has seen the cases."
        return GateResult("fail", {"summary": summary})

    before, after = _measure(bench, batch, [base, proposed], cases)
    differences, repeats = _differences(cases, before, after), len(before[0])
    gain, p = fmean(differences), sign_flip_p(differences)
    verdict: Verdict = "fail" if gain < _TIE else "pass" if p <= _PASSING_P else "inconclusive"
    detail: dict[str, Any] = {
        "version": proposed.hash,
        "cases": len(cases),
        "independent_cases": len(differences),
        "repeats": repeats,
        "stopped_early": repeats < bench.settings.repeats,
        "base": _figures(before),
        "proposed": _figures(after),
        "no_skill": _baseline(bench, batch, cases) if base.files else mean_score(before),
        "gain": round(gain, 4),
        "p": p,
        "alpha": _PASSING_P,
        "looks": _looks(bench, cases) + 1,
        "max_looks": bench.settings.max_looks,
    }
    detail["summary"] = _summary(verdict, detail)
    tasks = {case.task for case in cases}
    save_look(bench.store, bench.skill, batch, tasks, detail | {"verdict": verdict})
    return GateResult(verdict, detail)


def _measure(
    bench: Bench, batch: str, versions: Sequence[Version], cases: Sequence[Case]
) -> list[Scores]:
    """Both versions' scores: from fewer repeats if hopeless, and twice as many near the line."""
    for repeats in range(1, bench.settings.repeats + 1):
        tables = list(map(scores, bench.measure(batch, versions, cases, range(repeats))))
        differences = _differences(cases, *tables)
        # This stop can only refuse, so it cannot add to the false accepts.
        if fmean(differences) < (_HOPELESS_AT_ONCE if repeats == 1 else _TIE):
            return tables
    # Noise is blind to which version is which, so going by it leaves the test exact.
    is_noisy = any(len(set(row)) > 1 for table in tables for row in table)
    if is_noisy and _CLEAR_P < sign_flip_p(differences) <= _NEAR_P:
        return list(map(scores, bench.measure(batch, versions, cases, range(2 * repeats))))
    return tables


def _differences(cases: Sequence[Case], before: Scores, after: Scores) -> list[float]:
    groups = defaultdict(list)
    for case, old, new in zip(cases, before, after, strict=True):
        groups[case.group].append(fmean(new) - fmean(old))
    return [fmean(group) for group in groups.values()]


def _figures(table: Scores) -> dict[str, Any]:
    return {
        "mean": round(mean_score(table), 4),
        "by_repeat": [round(fmean(column), 4) for column in zip(*table, strict=True)],
        "standard_error": round(standard_error(table), 4) if len(table[0]) > 1 else None,
    }


def _baseline(bench: Bench, batch: str, cases: Sequence[Case]) -> float | None:
    """It is shown and decides nothing, so a failure here leaves it unknown."""
    try:
        return mean_score(scores(bench.measure(batch, [NO_SKILL], cases, range(1))[0]))
    except HookdError:
        return None


def _quotes_a_case(base: Version, proposed: Version, cases: Sequence[Case]) -> bool:
    old, new = (_flat(" ".join(map(text_of, each.files.values()))) for each in (base, proposed))
    prompts = (_flat(case.prompt) for case in cases)
    return any(len(text) >= _QUOTED_FROM and text in new and text not in old for text in prompts)


def _flat(text: str) -> str:
    return " ".join(text.casefold().split())


def _summary(verdict: Verdict, detail: dict[str, Any]) -> str:
    before, after = (_with_spread(detail[side]) for side in ("base", "proposed"))
    no_skill = detail["no_skill"]
    baseline = "unknown" if no_skill is None else f"{no_skill:.0%}"
    finding = {"pass": "Better", "fail": "No better", "inconclusive": "Within the noise"}[verdict]
    parts = [
        f"{finding}: {before} to {after} on {detail['cases']} cases, p = {detail['p']:.2g}.",
        f"With no skill: {baseline}.",
        f"Look {detail['looks']} of {detail['max_looks']}.",
    ]
    if detail["stopped_early"]:
        parts.append("Stopped early as hopeless.")
    if no_skill is not None and no_skill > detail["proposed"]["mean"] + _TIE:
        parts.append("The agent scored higher without the skill.")
    return " ".join(parts)


def _with_spread(figures: dict[str, Any]) -> str:
    low, high = min(figures["by_repeat"]), max(figures["by_repeat"])
    spread = f" (runs {low:.0%}-{high:.0%})" if len(figures["by_repeat"]) > 1 else ""
    return f"{figures['mean']:.0%}{spread}"
