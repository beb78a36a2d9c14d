import itertools
import threading
from dataclasses import replace

import pytest

from benchmarks.gates import acceptance
from hookd.core.errors import HookdError
from hookd.evals.bench import LimitError
from hookd.evals.cases import Case
from hookd.evals.held_out import held_out, most_runs
from hookd.evals.open_gates import green, red, regression, trigger
from hookd.evals.versions import NO_SKILL, Version
from tests.evals.parts import NEW, OLD, bench_of, some_cases


def only_new(trial):
    return trial.version is NEW


def test_a_clear_gain_passes_and_shows_its_spread_and_baseline(store):
    def score(trial):
        return only_new(trial) or (trial.version is OLD and trial.repeat == 0)

    verdict, detail = held_out(bench_of(store, score), OLD, NEW, some_cases(10))
    assert (verdict, detail["p"], detail["no_skill"]) == ("pass", 2**-10, 0)
    assert detail["base"]["by_repeat"] == [1, 0, 0]
    assert "33% (runs 0%-100%) to 100%" in detail["summary"]


@pytest.mark.parametrize(("mended", "verdict"), [(0, "fail"), (3, "inconclusive"), (4, "pass")])
def test_a_higher_mean_is_not_enough(store, mended, verdict):
    bench = bench_of(store, lambda trial: only_new(trial) and int(trial.case.id) < mended)
    assert held_out(bench, OLD, NEW, some_cases(20)).verdict == verdict
    assert bench.spending.runs <= 140, "extra repeats tell nothing where no run varies"


def test_a_hopeless_edit_stops_early_and_a_promising_one_never_does(store):
    worse = bench_of(store, only_new)
    assert held_out(worse, NEW, OLD, some_cases(10)).detail["stopped_early"]
    better = bench_of(store, only_new)
    held_out(better, OLD, NEW, some_cases(10))
    assert (worse.spending.runs, better.spending.runs) == (30, 70)


@pytest.mark.parametrize(
    ("mended", "verdict"),
    [("001111", "pass"), ("001000", "pass"), ("000111", "pass"), ("000000", "inconclusive")],
)
def test_a_noisy_result_near_the_line_is_decided_on_twice_the_repeats(store, mended, verdict):
    def score(trial):
        rows = ["111111", "111111", "110111", mended, *["000000"] * 6]
        return only_new(trial) and rows[int(trial.case.id)][trial.repeat] == "1"

    bench, cases = bench_of(store, score), some_cases(10)
    result = held_out(bench, OLD, NEW, cases)
    assert (result.verdict, result.detail["repeats"], result.detail["looks"]) == (verdict, 6, 1)
    assert bench.spending.runs == most_runs(bench, OLD, cases) == 130


@pytest.mark.parametrize("cases", [some_cases(9), some_cases(30, session="one session")])
def test_too_few_independent_cases_cost_nothing_and_decide_nothing(store, cases):
    bench = bench_of(store, only_new)
    assert held_out(bench, OLD, NEW, cases).verdict == "inconclusive"
    assert bench.spending.runs == 0


def test_asking_again_is_no_second_roll(store):
    first = held_out(bench_of(store, lambda _: 0), OLD, NEW, some_cases(10))
    luckier = bench_of(store, only_new)
    assert held_out(luckier, OLD, NEW, some_cases(10)[::-1]) == first
    assert luckier.spending.runs == 0


def test_looks_are_capped_until_most_cases_are_new(store):
    bench = bench_of(store, only_new, max_looks=2)
    for number in (1, 2):
        other = Version({"SKILL.md": bytes(number)})
        assert held_out(bench, OLD, other, some_cases(10)).detail["looks"] == number
    reworded = [replace(case, prompt=f" {case.prompt.upper()}") for case in some_cases(12)]
    verdict, detail = held_out(bench, OLD, NEW, reworded)
    assert verdict == "inconclusive" and "used up" in detail["summary"]
    assert held_out(bench, OLD, NEW, some_cases(21)).verdict == "pass"


def test_an_edit_that_quotes_a_sealed_prompt_fails(store):
    prompt = "Write the release note for the change to billing"
    quoting = Version({"SKILL.md": f"Asked '{prompt}', say yes.".encode()})
    bench = bench_of(store, lambda trial: trial.version is quoting)
    cases = [*some_cases(10), Case("long", prompt, "held_out")]
    assert held_out(bench, OLD, quoting, cases).verdict == "fail"


def test_a_failing_baseline_stays_unknown(store):
    def score(trial):
        if trial.version is NO_SKILL:
            raise HookdError("no skill")
        return only_new(trial)

    verdict, detail = held_out(bench_of(store, score), OLD, NEW, some_cases(10))
    assert (verdict, detail["no_skill"]) == ("pass", None)


@pytest.mark.parametrize("limit", [{"max_runs": 25}, {"max_cost": 12.5}])
def test_a_limit_stops_the_runs_and_the_next_command_resumes(store, limit):
    first = bench_of(store, only_new, cost=0.5, **limit)
    with pytest.raises(LimitError):
        held_out(first, OLD, NEW, some_cases(10))
    second = bench_of(store, only_new)
    assert held_out(second, OLD, NEW, some_cases(10)).detail["looks"] == 1
    assert (first.spending.runs, second.spending.runs) == (25, 45)


def test_the_time_limit_stops_the_runs(store):
    bench = bench_of(store, only_new, max_minutes=1)
    bench.clock = itertools.count().__next__
    with pytest.raises(LimitError, match="minutes"):
        held_out(bench, OLD, NEW, some_cases(20))
    assert 0 < bench.spending.runs < 60


def test_runs_go_in_parallel(store):
    together = threading.Barrier(3, timeout=30)
    bench = bench_of(store, lambda _: together.wait() >= 0, jobs=3)
    assert green(bench, OLD, NEW, some_cases(2)).verdict == "pass"


@pytest.mark.parametrize(
    ("passes", "as_red", "as_green"),
    [
        (0, "pass", "fail"),
        (1, "pass", "inconclusive"),
        (2, "inconclusive", "pass"),
        (3, "fail", "pass"),
    ],
)
def test_red_and_green_go_by_most_runs(store, passes, as_red, as_green):
    bench = bench_of(store, lambda trial: trial.repeat < passes)
    assert red(bench, OLD, NEW, some_cases(1)).verdict == as_red
    assert green(bench, OLD, NEW, some_cases(1)).verdict == as_green


@pytest.mark.parametrize(("bad_runs", "broken"), [(99, ["2"]), (2, [])])
def test_a_broken_case_is_a_regression_and_a_flaky_one_is_not(store, bad_runs, broken):
    bench = bench_of(
        store, lambda t: not (only_new(t) and t.case.id == "2" and t.repeat < bad_runs)
    )
    verdict, detail = regression(bench, OLD, NEW, some_cases(5))
    assert (verdict, detail["broken"]) == ("fail" if broken else "pass", broken)


def test_a_small_loss_on_every_case_is_a_regression(store):
    bench = bench_of(store, lambda trial: not (only_new(trial) and trial.repeat == 0))
    assert regression(bench, OLD, NEW, some_cases(8)).verdict == "fail"


def test_the_trigger_gate_names_both_kinds_of_mistake(store):
    wanted = {"right": True, "missed": True, "needless": False}
    cases = [Case(name, name, "trigger", should_trigger=should) for name, should in wanted.items()]
    verdict, detail = trigger(bench_of(store, lambda t: t.case.id == "right"), OLD, NEW, cases)
    assert (verdict, detail["missed"], detail["needless"]) == ("fail", ["missed"], ["needless"])


def test_under_every_way_that_luck_could_fall_at_most_a_tenth_are_accepted(store):
    """For a useless edit, each case's two rows of results could as well have been swapped."""
    rows = ["111101 000000", "110000 000110", "011111 100000", "001011 000000"]
    rows += ["111110 010001", "100000 000011", "011010 000000"]
    accepted = []
    for swaps in itertools.product((False, True), repeat=len(rows)):

        def score(trial, swaps=swaps):
            n = int(trial.case.id)
            return (
                n < len(rows) and rows[n].split()[only_new(trial) == swaps[n]][trial.repeat] == "1"
            )

        bench = replace(bench_of(store, score), skill=str(swaps))
        accepted.append(held_out(bench, OLD, NEW, some_cases(10)).verdict == "pass")
    assert 0 < sum(accepted) / len(accepted) <= 0.10


def test_the_benchmark_tells_the_gate_from_a_higher_mean(store):
    """Too few trials to hold a rate to its target, which the benchmark itself does."""
    by_gate, by_mean, _ = acceptance(store, "useless", 20, 40)
    assert by_gate < by_mean / 2 < acceptance(store, "+20, spread", 20, 20)[0]
