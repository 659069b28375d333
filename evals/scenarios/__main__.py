"""Runs each reading task three ways, grades the answers, and counts tokens and calls."""

import re
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from statistics import median

from evals import common
from evals.budget.oracle import count
from evals.scenarios.facts import Call, bare, missing
from evals.scenarios.scenario import HERE, Scenario, scenarios
from evals.scenarios.shell import stage

ARMS = ("whole files", "skilled", "speedread")


@dataclass
class Attempt:
    """One arm's go at one task."""

    scenario: Scenario
    arm: str
    calls: list[Call]
    missing: list[str]
    tokens: int = 0

    @property
    def text(self) -> str:
        return "".join(f"{call.command}\n{call.answer}" for call in self.calls)


def main() -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("only", nargs="*", help="kinds or tasks, such as tag or callers.gin")
    parser.add_argument("--each", action="store_true", help="a row for each task, not each kind")
    parser.add_argument("--show", choices=ARMS, help="print this arm's calls and answers")
    args = parser.parse_args()
    chosen = [it for it in scenarios() if not args.only or {it.kind, it.name} & {*args.only}]
    if not chosen:
        parser.error(f"no such task; see {HERE / 'tasks.toml'}")
    common.program("rg")
    clones = common.checkouts(args.corpus, {it.repository for it in chosen})
    attempts = attempt(chosen, clones, args.binary)

    for call in (call for it in attempts if it.arm == args.show for call in it.calls):
        print(f"$ {call.command}\n{call.answer}")
    floors = count([("o200k", bare(it, clones[it.repository])) for it in chosen])
    report(attempts, {it.name: n for it, n in zip(chosen, floors, strict=True)}, args.each)
    faults = [f"{it.scenario.name}, {it.arm}: no {fact}" for it in attempts for fact in it.missing]
    if faults:
        sys.exit("\n".join(faults))


def attempt(chosen: Sequence[Scenario], clones: dict[str, Path], binary: Path) -> list[Attempt]:
    ours = tomllib.loads((HERE / "speedread.toml").read_text())
    attempts = []
    with common.speedread(binary) as speedread, tempfile.TemporaryDirectory() as scratch:
        for it in chosen:
            clone = clones[it.repository]
            shell = stage(it, clone, speedread, Path(scratch))
            plans = it.whole_files(), it.skilled, ours[it.kind][it.repository]
            for arm, commands in zip(ARMS, plans, strict=True):
                calls = [shell.call(command) for command in commands]
                attempts.append(Attempt(it, arm, calls, list(missing(it, clone, calls))))
    for done, tokens in zip(attempts, count([("o200k", it.text) for it in attempts]), strict=True):
        done.tokens = tokens
    return attempts


def report(attempts: list[Attempt], floors: dict[str, int], each: bool) -> None:
    def row(label: str, group: list[Attempt]) -> list[str]:
        arms = [[it for it in group if it.arm == arm] for arm in ARMS]
        tokens = [sum(it.tokens for it in arm) for arm in arms]
        calls = [sum(len(it.calls) for it in arm) for arm in arms]
        floor = sum(floors[it.scenario.name] for it in arms[0])
        costs = [f"{t:,} / {c}" for t, c in zip(tokens, calls, strict=True)]
        changes = [f"{tokens[2] / baseline - 1:+.1%}" for baseline in tokens[:2]]
        return [label, *costs, *changes, f"{floor:,}"]

    groups = groupby(attempts, lambda it: it.scenario.name if each else it.scenario.kind)
    rows = [row(label, list(group)) for label, group in groups] + [row("all", attempts)]
    header = ["Tokens / calls", *ARMS, "against whole", "against skilled", "facts alone"]
    print(common.table(header, rows), end="\n\n")
    for arm in ARMS:
        sufficient = sum(not it.missing for it in attempts if it.arm == arm)
        print(f"{arm}: {sufficient} of {len(floors)} sufficient")
    whole, skilled, ours = ([it.tokens for it in attempts if it.arm == arm] for arm in ARMS)
    typical = median(a / b for a, b in zip(ours, whole, strict=True)) - 1
    print(f"the median task against whole files: {typical:+.1%}")
    wins = sum(a < b for a, b in zip(ours, skilled, strict=True))
    print(f"speedread took fewer tokens than the skilled baseline in {wins} of {len(floors)}")
    plain = [re.sub(r"(?m)^\d+\t", "", it.text) for it in attempts if it.arm == "speedread"]
    numbers = sum(ours) - sum(count([("o200k", text) for text in plain]))
    print(f"line numbers took {numbers:,} of its tokens")


if __name__ == "__main__":
    main()
