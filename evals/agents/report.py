"""Sums transcripts up by arm, with intervals that resample tasks, since a task's trials agree."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import product
from math import comb
from random import Random
from statistics import fmean

from evals.agents.trial import Transcript
from evals.common import table

RESAMPLES = 2000
BASELINES = ("builtin", "shell")

Measure = Callable[[Sequence[Transcript]], float]


def report(transcripts: Sequence[Transcript], k: int) -> str:
    """Every arm must have tried every task, at least k times."""
    trials: dict[str, dict[str, list[Transcript]]] = defaultdict(lambda: defaultdict(list))
    for it in transcripts:
        trials[it.arm][it.task].append(it)
    measures: dict[str, tuple[Measure, str]] = {
        "pass@1": (lambda its: pass_at([it.passed for it in its], 1), ".2f"),
        f"pass@{k}": (lambda its: pass_at([it.passed for it in its], k), ".2f"),
        f"pass^{k}": (lambda its: pass_all([it.passed for it in its], k), ".2f"),
        "input tokens": (lambda its: fmean(it.input_tokens for it in its), ",.0f"),
        "output tokens": (lambda its: fmean(it.output_tokens for it in its), ",.0f"),
        "calls": (lambda its: fmean(it.calls for it in its), ".1f"),
    }
    rows = []
    for arm, tasks in trials.items():
        row = [arm]
        for measure, form in measures.values():
            row.append(_cell([measure(tries) for tries in tasks.values()], form))
        rows.append(row)
    for baseline, arm in product(BASELINES, trials):
        if baseline not in trials or arm in BASELINES:
            continue
        tasks, base = trials[arm], trials[baseline]
        row = [f"{arm} less {baseline}"]
        for measure, form in measures.values():
            paired = [measure(tries) - measure(base[task]) for task, tries in tasks.items()]
            row.append(_cell(paired, "+" + form))
        rows.append(row)
    return table(["Mean per task [95% interval]", *measures], rows)


def pass_at(passed: Sequence[bool], k: int) -> float:
    """The chance that one or more of k trials drawn from these pass."""
    return 1 - pass_all([not it for it in passed], k)


def pass_all(passed: Sequence[bool], k: int) -> float:
    """The chance that all of k trials drawn from these pass."""
    return comb(sum(passed), k) / comb(len(passed), k)


def interval(values: Sequence[float]) -> tuple[float, float]:
    """The mean's 95% percentile bootstrap interval, the same on every run."""
    random = Random(0)
    means = sorted(fmean(random.choices(values, k=len(values))) for _ in range(RESAMPLES))
    tail = RESAMPLES // 40
    return means[tail], means[-1 - tail]


def _cell(values: Sequence[float], form: str) -> str:
    low, high = interval(values)
    return f"{fmean(values):{form}} [{low:{form}}, {high:{form}}]"
