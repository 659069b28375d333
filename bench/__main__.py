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
HEADER = ["Work", "speedread", "Peer", "Result", "Previous release"]
RESULTS = TOP / "bench" / "results.json"
PAGE = TOP / "docs" / "evidence.md"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--work", type=Path, default=CACHE / "bench", help="keeps the stores")
    parser.add_argument("--bare-parse", type=Path, help="the built bench/bare_parse.rs")
    parser.add_argument("--aider-python", type=Path, help="a Python that has aider-chat")
    parser.add_argument("--previous", type=Path, help="an earlier release, to measure beside it")
    parser.add_argument("--publish", action="store_true", help="write the results into docs/")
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

    sections = json.loads(RESULTS.read_text())["sections"] if RESULTS.exists() else {}
    for name in args.sections or SECTIONS:
        sections[name] = []
        results = SECTIONS[name](rig)
        if args.previous and name not in WITHOUT_PREVIOUS:
            previous = previous_rig(rig, args.previous.resolve())
            results = beside(results, SECTIONS[name](previous))
            if name == "index":
                results = iter([*results, indexing.side_by_side(rig, previous)])
        for result in results:
            print(" | ".join(result.cells()), flush=True)
            sections[name].append(asdict(result))
        if args.publish:
            publish(sections)


def previous_rig(rig: Rig, binary: Path) -> Rig:
    """Its stores and scratch files are its own."""
    work = rig.work / "previous"
    work.mkdir(exist_ok=True)
    return replace(rig, speedread=Speedread(binary, work / "stores"), work=work)


def beside(results: Iterator[Result], earlier: Iterator[Result]) -> Iterator[Result]:
    """The two take turns, so that a machine's drift meets both."""
    for result, previous in zip(results, earlier, strict=True):
        yield replace(result, previous=previous.ours)


def publish(sections: dict[str, list[dict[str, object]]]) -> None:
    """Rewrites the results, the table between the page's marks, and the chart."""
    ordered = {name: sections[name] for name in SECTIONS if name in sections}
    RESULTS.write_text(json.dumps({"machine": machine(), "sections": ordered}, indent=1) + "\n")
    rows = json.loads(RESULTS.read_text())["sections"].values()
    results = [Result(**row) for section in rows for row in section]
    columns = len(HEADER) if any(result.previous for result in results) else len(HEADER) - 1
    cells = (result.cells()[:columns] for result in results)
    block = f"Measured on {machine()}.\n\n{table(HEADER[:columns], cells)}"
    marks = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end -->)", re.DOTALL)
    PAGE.write_text(marks.sub(lambda _: block + "\n", PAGE.read_text()))
    (TOP / "docs" / "speed.svg").write_text(chart.draw(results))


def machine() -> str:
    info = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    processor = model[1] if model else platform.machine()
    return f"{os.cpu_count()} cores of an {processor}, {memory:.0f} GiB, {platform.system()}"


if __name__ == "__main__":
    main()
