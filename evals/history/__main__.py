"""Compares the commits that `log` lists with those found by extracting each sampled function at
every commit that touched its file."""

import random
import sys
from collections import Counter
from contextlib import closing

from evals.common import Row, Speedread, arguments, checkouts, git, speedread, table
from evals.history.oracle import Oracle, Place

# Each repository's own source files, and how many of their functions are sampled.
SAMPLES = {"flask": ("src/*.py", 34), "gin": ("*.go", 33), "redis": ("src/*.c", 33)}
COLUMNS = [
    "functions",
    "agree",
    "commits",
    "missed",
    "extra",
    "folded merges",
    "moved",
    "renamed",
]


def sample(oracle: Oracle, pattern: str, count: int, seed: int) -> list[Place]:
    """Functions at HEAD, each as likely as any other."""
    paths = git(oracle.root, "ls-files", pattern).splitlines()
    paths = [path for path in paths if not path.endswith("_test.go")]
    places = [(path, name) for path in paths for name in oracle.functions("HEAD", path)]
    return sorted(random.Random(seed).sample(places, count))


def passes_through(oracle: Oracle, row: Row) -> bool:
    """Whether this is a merge that changed the function for its first parent. Git leaves such a
    merge out if it took the text from another parent; `log` folds it."""
    commit, place = row["commit"], (row["path"], row["qualified"])
    first, *others = oracle.parents[commit] or [""]
    return bool(others) and oracle.text(first, place) != oracle.text(commit, place)


def score(binary: Speedread, oracle: Oracle, place: Place) -> Counter[str]:
    """One function's counts. Disagreements go to stderr."""
    target = "#".join(place)
    rows = binary.rows(oracle.root, "log", target, "-n", "100000")
    old_names: dict[str, Place] = {}
    for row in rows:
        if row["before"]:
            path, _, name = row["before"].partition(":")[2].partition("#")
            old_names[row["commit"]] = (path, name)
    expected = oracle.history(place, old_names)
    listed = {row["commit"] for row in rows}
    merges = {r["commit"] for r in rows if r["folded"] == "merge" and passes_through(oracle, r)}
    missed, extra = expected.commits - listed, listed - expected.commits - merges
    for kind, commits in [("missed", missed), ("extra", extra)]:
        if commits:
            short = " ".join(sorted(commit[:8] for commit in commits))
            print(f"{oracle.root.name} {target}: {kind} {short}", file=sys.stderr)
    counts = [1, not (missed or extra), len(expected.commits), len(missed), len(extra)]
    counts += [len(merges - expected.commits), expected.moves > 0, expected.hints > 0]
    return Counter(dict(zip(COLUMNS, map(int, counts), strict=True)))


def main() -> int:
    """Prints a table, and fails if any function's commits differ."""
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=0, help="chooses the sample")
    parser.add_argument("--only", choices=SAMPLES, action="append", help="one repository")
    args = parser.parse_args()
    totals: dict[str, Counter[str]] = {}
    with speedread(args.binary) as binary:
        for name, root in checkouts(args.corpus, args.only or SAMPLES).items():
            with closing(Oracle(root)) as oracle:
                places = sample(oracle, *SAMPLES[name], args.seed)
                totals[name] = sum((score(binary, oracle, place) for place in places), Counter())
    totals["all"] = sum(totals.values(), Counter())
    rows = ([name, *(counts[column] for column in COLUMNS)] for name, counts in totals.items())
    print(table(["repository", *COLUMNS], rows))
    return int(totals["all"]["agree"] < totals["all"]["functions"])


if __name__ == "__main__":
    sys.exit(main())
