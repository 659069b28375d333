"""Runs and times programs, and states a measurement beside a peer's."""

import hashlib
import os
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

from evals.common import Speedread, repositories

T = TypeVar("T")


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float = 0
    cpu_seconds: float = 0


def run(
    command: Sequence[str | Path],
    folder: Path,
    env: Mapping[str, str] | None = None,
    may_find_nothing: bool = False,
) -> Cost:
    """Runs a command that must succeed. Its output is read and dropped."""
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
    if child.returncode not in ((0, 1) if may_find_nothing else (0,)):
        raise RuntimeError(f"{command} in {folder} exited with {child.returncode}")
    return Cost(seconds, usage.ru_maxrss * 1024 / 1e6, usage.ru_utime + usage.ru_stime)


def in_child(work: Callable[..., T], *arguments: object) -> T:
    """For work that takes much memory, since a command's peak starts at its parent's."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(work, *arguments).result()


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
    # Where names are kept once drawn, so that every binary is asked the same.
    draws: Path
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

    def remembered(self, label: str, draw: Callable[[], list[str]]) -> list[str]:
        file = self.draws / f"{label}.txt"
        if not file.exists():
            file.write_text("\n".join(draw()))
        return file.read_text().split()

    def ask(self, folder: Path, *args: str, may_find_nothing: bool = False) -> Cost:
        """With the folder's store, as earlier runs left it."""
        env = self.speedread.environment(folder)
        return run([self.speedread.binary, *args], folder, env, may_find_nothing)

    def ask_cold(self, folder: Path, *args: str) -> Cost:
        """With an empty store of its own."""
        return self.emptied().ask(folder, *args)

    def emptied(self) -> "Rig":
        """The same rig with stores that hold nothing."""
        stores = self.work / "empty"
        shutil.rmtree(stores, ignore_errors=True)
        return replace(self, speedread=Speedread(self.speedread.binary, stores))

    def indexed(self, name: str) -> Path:
        folder = self.checkout(name)
        self.ask(folder, "index")
        return folder


@dataclass(frozen=True)
class Result:
    """`faster` and `time` are in seconds, and differ in how they compare. `size` is in MB."""

    work: str
    kind: Literal["faster", "time", "size", "count"]
    ours: float
    peer: str = ""
    theirs: float = 1.0
    # Its label in the chart, if it is there.
    headline: str = ""

    @property
    def ratio(self) -> str:
        figure = self.figure
        return f"{figure:.{0 if figure >= 20 else 1 if figure >= 3 else 2}f}×"

    @property
    def figure(self) -> float:
        return self.theirs / self.ours if self.kind == "faster" else self.ours / self.theirs

    def cells(self) -> list[str]:
        if self.kind == "faster" and self.ours > self.theirs:
            return replace(self, kind="time").cells()
        peer = comparison = ""
        if self.peer:
            peer = f"{self.peer}: {self.amount(self.theirs)}"
            noun = {"faster": "faster", "size": "the memory"}.get(self.kind, "the time")
            comparison = f"{self.ratio} {noun}"
        return [self.work, self.amount(self.ours), peer, comparison]

    def amount(self, value: float) -> str:
        if self.kind == "size":
            return f"{value:,.0f} MB"
        return f"{value:.0f}" if self.kind == "count" else duration(value)


def duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.02 else 0}f} ms"
