"""Measures speedread and each peer in one run, and prints the ratios. Run it on a quiet machine."""

import json
import os
import platform
import re
from collections.abc import Callable, Iterator
from dataclasses import asdict
from pathlib import Path

from bench import chart, growth, history, indexing, kills, peers, queries
from bench.rig import Result, Rig
from evals.common import CACHE, TOP, Speedread, arguments, table

SECTIONS: dict[str, Callable[[Rig], Iterator[Result]]] = {
    "index": indexing.cold_index,
    "artifact": indexing.artifact,
    "warm": queries.warm,
    "empty": queries.empty_store,
    "ranked": queries.ranked,
    "peers": peers.on_sympy,
    "history": growth.many_commits,
    "git": history.beside_git,
    "kills": kills.survive,
}
RESULTS = TOP / "bench" / "results.json"
PAGE = TOP / "docs" / "performance.md"


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(SECTIONS)} (default: all)")
    parser.add_argument("--work", type=Path, default=CACHE / "bench", help="keeps the stores")
    parser.add_argument("--bare-parse", type=Path, help="the built bench/bare_parse.rs")
    parser.add_argument("--aider-python", type=Path, help="a Python that has aider-chat")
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
        args.bare_parse or args.binary.parent / "examples" / "bare_parse",
        args.aider_python,
    )

    sections = json.loads(RESULTS.read_text())["sections"] if RESULTS.exists() else {}
    for name in args.sections or SECTIONS:
        sections[name] = []
        for result in SECTIONS[name](rig):
            print(" | ".join(result.cells()), flush=True)
            sections[name].append(asdict(result))
        if args.publish:
            publish(sections)


def publish(sections: dict[str, list[dict[str, object]]]) -> None:
    """Rewrites the results, the table between the page's marks, and the chart."""
    ordered = {name: sections[name] for name in SECTIONS if name in sections}
    RESULTS.write_text(json.dumps({"machine": machine(), "sections": ordered}, indent=1) + "\n")
    rows = json.loads(RESULTS.read_text())["sections"].values()
    results = [Result(**row) for section in rows for row in section]
    header = ["Work", "speedread", "Peer", "Result", "Target", "Met"]
    block = f"Measured on {machine()}.\n\n{table(header, (it.cells() for it in results))}"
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
