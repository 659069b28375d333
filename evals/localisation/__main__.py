"""Asks each task at its commit, and scores where `related` and `context` put the fix."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from evals.common import (
    TOP,
    Repository,
    Speedread,
    arguments,
    repositories,
    speedread,
    table,
)
from evals.localisation import tasks
from evals.localisation.bm25 import Baseline
from evals.localisation.tasks import EXTENSIONS, TEST, Task

HISTORIES = ("gin", "hono", "gson", "ripgrep", "redis")
# No tuning has seen these repositories, or their languages.
UNSEEN = ("express", "rack", "monolog", "serilog")
FIXES = 45
TOPS = (1, 3, 5)


@dataclass(frozen=True)
class Result:
    """The gold file's place, from 1, in each ranking; and whether a gold line was shown."""

    repository: str
    ours: int | None
    baseline: int | None
    without_tests: int | None
    shows_line: bool


def main() -> None:
    """Prints one table for the reports, and two for the histories."""
    parser = arguments(__doc__)
    parser.add_argument("tasks", type=Path, nargs="?", help="SWE-bench rows as JSON Lines")
    parser.add_argument("--no-history", action="store_true", help="skip the corpus's fixes")
    parser.add_argument("--stores", type=Path, help="keep the stores here, for the next run")
    args = parser.parse_args()
    known = repositories() | repositories(Path(__file__).with_name("projects.tsv"))
    known |= repositories(TOP / "evals" / "definitions" / "projects.tsv")
    suites = {"Reports": tasks.from_file(args.tasks)} if args.tasks else {}
    for title, names in [] if args.no_history else [("Fixes", HISTORIES), ("Unseen", UNSEEN)]:
        for it in (known[name] for name in names):
            fixes = tasks.from_history(it.checkout(args.corpus), it.language, FIXES)
            suites.setdefault(title, []).extend(fixes)
    with speedread(args.binary) as fresh:
        binary = Speedread(args.binary, args.stores.resolve()) if args.stores else fresh
        for title, suite in suites.items():
            results = list(run(suite, known, args.corpus, binary))
            print(report(title, results), end="\n\n", flush=True)


def run(
    suite: list[Task], known: dict[str, Repository], corpus: Path, binary: Speedread
) -> Iterator[Result]:
    """Each task's result, in order. A repository has one store for all its commits."""
    baselines = {
        name: Baseline(known[name].checkout(corpus), EXTENSIONS[known[name].language], suite)
        for name in {task.repository for task in suite}
    }
    for task in suite:
        baseline = baselines[task.repository]
        folder, rev = baseline.folder, ("--rev", task.commit)
        files = binary.rows(folder, *rev, "related", "--query", "-", stdin=task.report)
        shown = binary.rows(folder, *rev, "--budget", "6000", "context", "-", stdin=task.report)
        ranges = [(row["start"], row["end"]) for row in shown if row["path"] == task.path]
        plain = baseline.ranking(task)
        yield Result(
            task.repository,
            place(task.path, [row["path"] for row in files]),
            place(task.path, plain),
            place(task.path, [path for path in plain if not TEST.search(path)]),
            any(start <= line <= end for start, end in ranges for line in task.lines),
        )


def place(path: str, ranking: list[str]) -> int | None:
    """Where the path stands, from 1."""
    return ranking.index(path) + 1 if path in ranking else None


def report(title: str, results: list[Result]) -> str:
    """Shares of all tasks, of every third (which no tuning saw), and by repository."""
    groups = {"all": results}
    if results[0].repository not in UNSEEN:
        groups["tuned on"] = [result for n, result in enumerate(results) if n % 3 != 2]
        groups["set aside"] = results[2::3]
    for result in results:
        groups.setdefault(result.repository, []).append(result)

    def share(hits: list[bool]) -> str:
        return f"{100 * sum(hits) / max(len(hits), 1):.1f}"

    def tops(places: list[int | None]) -> list[str]:
        return [share([at is not None and at <= top for at in places]) for top in TOPS]

    header = [
        title,
        "Tasks",
        "Top 1",
        "Top 3",
        "Top 5",
        "Gold line",
        "BM25 top 1, 3, 5",
        "The same without tests",
    ]
    rows = [
        [
            name,
            len(group),
            *tops([result.ours for result in group]),
            share([result.shows_line for result in group]),
            ", ".join(tops([result.baseline for result in group])),
            ", ".join(tops([result.without_tests for result in group])),
        ]
        for name, group in groups.items()
    ]
    return table(header, rows)


if __name__ == "__main__":
    main()
