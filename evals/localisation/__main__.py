"""Asks each task at its commit, and scores where `related` and `context` put the fix."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from evals.common import (
    Repository,
    Speedread,
    arguments,
    repositories,
    speedread,
    table,
)
from evals.localisation import tasks
from evals.localisation.bm25 import Baseline
from evals.localisation.tasks import EXTENSIONS, Task

HISTORIES = ("gin", "hono", "gson", "ripgrep", "redis")
FIXES = 45
TOPS = (1, 3, 5)


@dataclass(frozen=True)
class Result:
    """The gold file's place, from 1, in each ranking; and whether a gold line was shown."""

    repository: str
    ours: int | None
    baseline: int | None
    shows_line: bool


def main() -> None:
    """Prints one table for the reports and one for the histories."""
    parser = arguments(__doc__)
    parser.add_argument("tasks", type=Path, nargs="?", help="SWE-bench rows as JSON Lines")
    parser.add_argument("--no-history", action="store_true", help="skip the corpus's fixes")
    parser.add_argument("--stores", type=Path, help="keep the stores here, for the next run")
    args = parser.parse_args()
    known = repositories() | repositories(Path(__file__).with_name("projects.tsv"))
    suites = {"Reports": tasks.from_file(args.tasks)} if args.tasks else {}
    for repository in [] if args.no_history else [known[name] for name in HISTORIES]:
        fixes = tasks.from_history(repository.checkout(args.corpus), repository.language, FIXES)
        suites.setdefault("Fixes", []).extend(fixes)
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
        yield Result(
            task.repository,
            place(task.path, [row["path"] for row in files]),
            place(task.path, baseline.ranking(task)),
            any(start <= line <= end for start, end in ranges for line in task.lines),
        )


def place(path: str, ranking: list[str]) -> int | None:
    """Where the path stands, from 1."""
    return ranking.index(path) + 1 if path in ranking else None


def report(title: str, results: list[Result]) -> str:
    """Shares of all tasks, of every third (which no tuning saw), and by repository."""
    groups = {
        "all": results,
        "tuned on": [result for n, result in enumerate(results) if n % 3 != 2],
        "set aside": results[2::3],
    }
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
    ]
    rows = [
        [
            name,
            len(group),
            *tops([result.ours for result in group]),
            share([result.shows_line for result in group]),
            ", ".join(tops([result.baseline for result in group])),
        ]
        for name, group in groups.items()
    ]
    return table(header, rows)


if __name__ == "__main__":
    main()
