"""Measures speedread and each peer in one run, and prints the ratios. Run it on a quiet machine."""

import json
import os
import platform
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict, replace
from pathlib import Path

from bench import (
    chart,
    common_names,
    growth,
    history,
    indexing,
    interruptions,
    kills,
    peers,
    queries,
    shapes,
)
from bench.rig import Result, Rig
from evals.common import CACHE, TOP, Speedread, arguments, table

SECTIONS: dict[str, Callable[[Rig], Iterator[Result]]] = {
    "index": indexing.cold_index,
    "artifact": indexing.artifact,
    "warm": queries.warm,
    "empty": queries.empty_store,
    "ranked": queries.ranked,
    "hardest": common_names.hardest,
    "common": common_names.by_use,
    "shapes": shapes.growth,
    "cancelled": interruptions.cancelled,
    "suspended": interruptions.suspended,
    "peers": peers.on_sympy,
    "history": growth.many_commits,
    "git": history.beside_git,
    "kills": kills.survive,
}
# The previous release lacks these commands, or would take hours over them.
WITHOUT_PREVIOUS = {"common", "shapes", "cancelled", "suspended", "git", "kills"}
HEADER = ["Work", "speedread", "Peer", "Result"]
RESULTS = TOP / "bench" / "results.json"
PAGE = TOP / "docs" / "evidence.md"
CHART = TOP / "docs" / "speed.svg"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--work", type=Path, default=CACHE / "bench", help="keeps the stores")
    parser.add_argument("--bare-parse", type=Path, help="the built bench/bare_parse.rs")
    parser.add_argument("--aider-python", type=Path, help="a Python that has aider-chat")
    purpose = parser.add_mutually_exclusive_group()
    purpose.add_argument("--previous", type=Path, help="an earlier release, to measure beside it")
    purpose.add_argument("--publish", action="store_true", help="write the results into docs/")
    args = parser.parse_args()
    if unknown := set(args.sections) - set(SECTIONS):
        parser.error(f"no section {', '.join(sorted(unknown))}; choose from {', '.join(SECTIONS)}")
    work = args.work.resolve()
    work.mkdir(parents=True, exist_ok=True)
    rig = Rig(
        Speedread(args.binary, work / "stores"),
        args.corpus,
        work,
        work,
        args.bare_parse or args.binary.parent / "examples" / "bare_parse",
        args.aider_python,
    )

    for name in args.sections or SECTIONS:
        if args.previous and name not in WITHOUT_PREVIOUS:
            compare(name, rig, previous_rig(rig, args.previous.resolve()))
            continue
        results = []
        for result in SECTIONS[name](rig):
            print(" | ".join(result.cells()), flush=True)
            results.append(result)
        if args.publish:
            publish(name, results)


def previous_rig(rig: Rig, binary: Path) -> Rig:
    """Its stores and scratch files are its own."""
    work = rig.work / "previous"
    work.mkdir(exist_ok=True)
    return replace(rig, speedread=Speedread(binary, work / "stores"), work=work)


def compare(section: str, rig: Rig, previous: Rig) -> None:
    """The two take turns, so that a machine's drift meets both."""
    for now, before in zip(SECTIONS[section](rig), SECTIONS[section](previous), strict=True):
        print_change(now, before)
    if section == "index":
        print_change(*indexing.side_by_side(rig, previous))


def print_change(now: Result, before: Result) -> None:
    change = f" (now {now.ours / before.ours - 1:+.0%})" if before.ours else ""
    print(*now.cells(), f"previous: {before.amount(before.ours)}{change}", sep=" | ", flush=True)


def publish(section: str, measured: list[Result]) -> None:
    """Replaces a section's rows in the results, in the page's marked table and in the chart."""
    sections = json.loads(RESULTS.read_text())["sections"] if RESULTS.exists() else {}
    sections[section] = [asdict(result) for result in measured]
    ordered = {name: sections[name] for name in SECTIONS if name in sections}
    RESULTS.write_text(json.dumps({"machine": machine(), "sections": ordered}, indent=1) + "\n")
    results = [Result(**row) for rows in ordered.values() for row in rows]
    block = f"Measured on {machine()}.\n\n{table(HEADER, (result.cells() for result in results))}"
    marks = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(marks.sub(lambda _: block + "\n", PAGE.read_text()))
    CHART.write_text(chart.draw(results))


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of an {processor}, {memory:.0f} GiB, {platform.system()}"


if __name__ == "__main__":
    main()
