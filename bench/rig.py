"""Runs and times programs, and states a measurement against its target."""

import hashlib
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from evals.common import Speedread, repositories


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float


def run(command: Sequence[str | Path], folder: Path, env: Mapping[str, str] | None = None) -> Cost:
    """Runs a command that must succeed, and so find something. Its output is read and dropped."""
    start = time.perf_counter()
    # A pipe, not /dev/null: ripgrep stops at the first match when its output goes there.
    with subprocess.Popen(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE
    ) as child:
        while child.stdout and child.stdout.read(1 << 20):
            pass
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode != 0:
        raise RuntimeError(f"{command} in {folder} exited with {child.returncode}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6)


def median(costs: Iterable[Cost]) -> float:
    return statistics.median(cost.seconds for cost in costs)


def repeated(measure: Callable[[], Cost], times: int = 7) -> list[Cost]:
    """After one run that warms the caches."""
    return [measure() for _ in range(times + 1)][1:]


def around(short: Callable[[], Cost], long: Callable[[], Cost], times: int) -> tuple[float, Cost]:
    """One long run, and the median of short ones on both sides of it: a machine's speed drifts."""
    before = [short() for _ in range(times)]
    cost = long()
    return median([*before, *(short() for _ in range(times))]), cost


def megabytes_on_disk(folder: Path) -> float:
    return sum(path.stat().st_blocks * 512 for path in folder.rglob("*")) / 1e6


@dataclass(frozen=True)
class Rig:
    speedread: Speedread
    corpus: Path
    work: Path
    bare_parse: Path
    aider_python: Path | None

    @property
    def build(self) -> str:
        """Names the binary, so that nothing measured with another is reused."""
        return hashlib.sha256(self.speedread.binary.read_bytes()).hexdigest()[:12]

    def checkout(self, name: str) -> Path:
        return repositories()[name].checkout(self.corpus)

    def store(self, folder: Path) -> Path:
        return self.speedread.stores / folder.name

    def ask(self, folder: Path, *args: str) -> Cost:
        """With the folder's store, as earlier runs left it."""
        return run([self.speedread.binary, *args], folder, self.speedread.environment(folder))

    def ask_cold(self, folder: Path, *args: str) -> Cost:
        """With an empty store of its own."""
        return self.emptied().ask(folder, *args)

    def emptied(self) -> "Rig":
        """The same rig with stores that hold nothing."""
        stores = self.work / "empty"
        shutil.rmtree(stores, ignore_errors=True)
        speedread = Speedread(self.speedread.binary, stores)
        return Rig(speedread, self.corpus, self.work, self.bare_parse, self.aider_python)

    def indexed(self, name: str) -> Path:
        folder = self.checkout(name)
        self.ask(folder, "index")
        return folder


@dataclass(frozen=True)
class Result:
    """`faster` and `within` compare times with a peer's; `size` is in MB, and `count` bare."""

    work: str
    goal: Literal["faster", "within", "size", "count"]
    target: float
    ours: float
    peer: str = ""
    theirs: float = 1.0
    # Its label in the chart, if it is there.
    headline: str = ""

    @property
    def figure(self) -> float:
        return self.theirs / self.ours if self.goal == "faster" else self.ours / self.theirs

    @property
    def is_met(self) -> bool:
        at_least = self.goal in ("faster", "count")
        return self.figure >= self.target if at_least else self.figure <= self.target

    def cells(self) -> list[str]:
        met = "yes" if self.is_met else "**no**"
        if self.goal == "count":
            return [self.work, "", "", f"{self.ours:.0f}", f"{self.target:g}", met]
        if self.goal == "size":
            return [self.work, "", "", f"{self.ours:,.0f} MB", f"≤ {self.target:,.0f} MB", met]
        figure = f"{self.figure:.{0 if self.figure >= 20 else 1 if self.figure >= 3 else 2}f}×"
        result, target = (
            (f"{figure} faster", f"≥ {self.target:g}×")
            if self.goal == "faster"
            else (f"{figure} the time", f"≤ {self.target:g}×")
        )
        peer = f"{self.peer}: {duration(self.theirs)}"
        return [self.work, duration(self.ours), peer, result, target, met]


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.02 else 0}f} ms"
