"""The gates on cases that anyone may see. They can refuse a change, and never accept one."""

from collections.abc import Sequence
from statistics import fmean

from hookd.evals.bench import Bench, Table, scores
from hookd.evals.cases import Case
from hookd.evals.statistics import fisher_p, sign_flip_p
from hookd.evals.versions import Version
from hookd.store.evals import Run
from hookd.store.proposals import GateResult, Verdict

# A case that looks wrong is run this often before it is blamed, since among many one always will.
CONFIRMING_RUNS = 8
_BROKEN_P = 0.01
_DECLINE_P = 0.02
_IDS_SHOWN = 8


def _passes(row: Sequence[Run]) -> int:
    return sum(run.score == 1 for run in row)


def _mostly_passes(row: Sequence[Run]) -> bool:
    return 2 * _passes(row) > len(row)


def _named(ids: Sequence[str]) -> str:
    return ", ".join(ids[:_IDS_SHOWN]) + (", ..." if len(ids) > _IDS_SHOWN else "")


def open_batch(bench: Bench, base: Version, proposed: Version) -> str:
    return bench.batch("open", base.hash, proposed.hash)


def _scenario(verdict: Verdict, how: str, cases: Sequence[Case], table: Table) -> GateResult:
    passes = {case.id: _passes(row) for case, row in zip(cases, table, strict=True)}
    runs = sum(map(len, table))
    summary = f"{how} the change, {sum(passes.values())} of {runs} runs passed."
    return GateResult(verdict, {"summary": summary, "passes": passes, "repeats": len(table[0])})


def red(bench: Bench, base: Version, proposed: Version, cases: Sequence[Case]) -> GateResult:
    """The gap shows: without the change, some scenario fails most of its runs."""
    batch = open_batch(bench, base, proposed)
    (table,) = bench.measure(batch, [base], cases, range(bench.settings.repeats))
    if any(2 * _passes(row) < len(row) for row in table):
        return _scenario("pass", "The gap shows. Without", cases, table)
    if all(_passes(row) == len(row) for row in table):
        return _scenario("fail", "There is no gap. Without", cases, table)
    return _scenario("inconclusive", "The gap seldom shows. Without", cases, table)


def green(bench: Bench, base: Version, proposed: Version, cases: Sequence[Case]) -> GateResult:
    """With the change, every scenario passes most of its runs."""
    batch = open_batch(bench, base, proposed)
    (table,) = bench.measure(batch, [proposed], cases, range(bench.settings.repeats))
    if all(map(_mostly_passes, table)):
        return _scenario("pass", "With", cases, table)
    return _scenario("inconclusive" if all(map(_passes, table)) else "fail", "With", cases, table)


def regression(bench: Bench, base: Version, proposed: Version, cases: Sequence[Case]) -> GateResult:
    """What passed before still does."""
    batch, repeats = open_batch(bench, base, proposed), bench.settings.repeats
    before, after = bench.measure(batch, [base, proposed], cases, range(repeats))
    old = [n for n, row in enumerate(before) if _mostly_passes(row)]
    suspects = [cases[n] for n in old if not _mostly_passes(after[n])]
    runs = max(repeats, CONFIRMING_RUNS)
    confirmed = zip(
        suspects, *bench.measure(batch, [base, proposed], suspects, range(runs)), strict=True
    )
    broken = [
        case.id
        for case, then, now in confirmed
        if fisher_p(_passes(then), _passes(now), runs) <= _BROKEN_P
    ]
    losses = [fmean(a) - fmean(b) for a, b in zip(scores(before), scores(after), strict=True)]
    detail = {"cases": len(cases), "passed_before": len(old), "broken": broken}
    verdict: Verdict = "fail"
    if broken:
        summary = f"These passed before and now fail: {_named(broken)}."
    elif sign_flip_p(losses) <= _DECLINE_P:
        summary = f"The score fell by {100 * fmean(losses):.0f} points over {len(cases)} cases."
    else:
        verdict = "pass"
        summary = f"{len(old)} of {len(cases)} cases passed before, and none of them broke."
    return GateResult(verdict, detail | {"summary": summary})


def trigger(bench: Bench, base: Version, proposed: Version, cases: Sequence[Case]) -> GateResult:
    """The skill is loaded when it should be, and not otherwise."""
    batch, repeats = open_batch(bench, base, proposed), bench.settings.repeats
    (table,) = bench.measure(batch, [proposed], cases, range(repeats))
    suspects = [case for case, row in zip(cases, table, strict=True) if not _mostly_passes(row)]
    (table,) = bench.measure(batch, [proposed], suspects, range(max(repeats, CONFIRMING_RUNS)))
    wrong = [case for case, row in zip(suspects, table, strict=True) if not _mostly_passes(row)]
    missed = [case.id for case in wrong if case.should_trigger]
    needless = [case.id for case in wrong if not case.should_trigger]
    summary = f"Right on {len(cases) - len(wrong)} of {len(cases)} queries."
    summary += f" Not loaded for: {_named(missed)}." if missed else ""
    summary += f" Loaded needlessly for: {_named(needless)}." if needless else ""
    detail = {"summary": summary, "queries": len(cases), "missed": missed, "needless": needless}
    return GateResult("fail" if wrong else "pass", detail)
