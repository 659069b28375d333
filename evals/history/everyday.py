"""Compares `blame`, `log -S`, `show` and `diff --staged` with git's own answers."""

import os
import random
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from evals.common import Row, Speedread, arguments, checkouts, git, speedread, table
from evals.history.oracle import Oracle

# Each repository's own source files.
SOURCES = {"flask": "src/*.py", "gin": "*.go", "redis": "src/*.c"}
# Over all the repositories together.
SAMPLE_SIZES = {"blame": 200, "pickaxe": 100, "show": 150, "staged": 60}
LEAST_BLAME_AGREEMENT = 0.99
COLUMNS = ["samples", "agree", "units", "wrong"]

Check = Callable[[Speedread, Path, random.Random, int], Counter[str]]


def blame(binary: Speedread, root: Path, draw: random.Random, count: int) -> Counter[str]:
    """Functions at HEAD, each as likely as any other. The unit is a line."""
    paths = git(root, "ls-files", SOURCES[root.name]).splitlines()
    with closing(Oracle(root)) as oracle:
        functions = [(path, name) for path in paths for name in oracle.functions("HEAD", path)]
    tally: Counter[str] = Counter()
    for path, name in sorted(draw.sample(functions, count)):
        runs = binary.rows(root, "blame", f"{path}#{name}")
        ours = {line: run["commit"] for run in runs for line in range(run["start"], run["end"] + 1)}
        ranges = [f"-L{run['start']},{run['end']}" for run in runs]
        listing = git(root, "blame", "--porcelain", *ranges, "HEAD", "--", path)
        headers = re.findall(r"^([0-9a-f]{40}) \d+ (\d+)", listing, re.MULTILINE)
        differing = [line for commit, line in headers if ours[int(line)] != commit]
        if differing:
            print(f"{root.name} blame {path}#{name}: lines {' '.join(differing)}", file=sys.stderr)
        tally.update(samples=1, agree=int(not differing), units=len(headers), wrong=len(differing))
    return tally


def pickaxe(binary: Speedread, root: Path, draw: random.Random, count: int) -> Counter[str]:
    """Names and whole lines that random commits added or removed. The unit is a commit."""
    commits = git(root, "rev-list", "--no-merges", "HEAD").split()
    tally: Counter[str] = Counter()
    while tally["samples"] < count:
        patch = git(root, "show", "--format=", "--unified=0", draw.choice(commits))
        lines = re.findall(r"^[-+](?![-+])\s*([ -~]{12,100}?)\s*$", patch, re.MULTILINE)
        names = re.findall(r"[A-Za-z_]\w{7,}", "\n".join(lines))
        if not names:
            continue
        text = draw.choice(names if tally["samples"] % 3 else lines)
        rows = binary.rows(root, "log", "-S", text, "-n", "1000000", "--oneline")
        theirs = git(root, "log", "--format=%H", f"-S{text}").split()
        tally.update(
            compare(f"{root.name} log -S {text!r}", {r["commit"] for r in rows}, set(theirs))
        )
    return tally


def show(binary: Speedread, root: Path, draw: random.Random, count: int) -> Counter[str]:
    """Any commits, merges among them. The unit is a path."""
    tally: Counter[str] = Counter()
    for commit in draw.sample(git(root, "rev-list", "HEAD").split(), count):
        ours = changed_paths(binary.rows(root, "show", commit, "--no-impact"))
        theirs = paths_by_git(root, "show", "--format=", "--diff-merges=first-parent", commit)
        tally.update(compare(f"{root.name} show {commit[:8]}", ours, theirs))
    return tally


def staged(binary: Speedread, root: Path, draw: random.Random, count: int) -> Counter[str]:
    """In a scratch clone, stages a random part of what the next ten commits changed, and leaves the
    rest of it in the working tree. The unit is a path."""
    commits = git(root, "rev-list", "--first-parent", "HEAD").split()
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch) / f"{root.name}-staged"
        git(root, "clone", "--quiet", "--shared", "--no-checkout", ".", str(clone))
        for place in draw.sample(range(len(commits) - 10), count):
            newer, older = commits[place], commits[place + 10]
            git(clone, "checkout", "--quiet", "--force", "--detach", newer)
            git(clone, "reset", "--quiet", "--soft", older)
            changed = sorted(paths_by_git(clone, "diff", "--staged"))
            if unstaged := draw.sample(changed, len(changed) // 3):
                git(clone, "--literal-pathspecs", "reset", "--quiet", "--", *unstaged)
            ours = changed_paths(binary.rows(clone, "diff", "--staged", "--no-impact"))
            theirs = paths_by_git(clone, "diff", "--staged")
            tally.update(compare(f"{root.name} staged {newer[:8]}", ours, theirs))
            git(clone, "add", "--all", "--force")
    return tally


def changed_paths(rows: list[Row]) -> set[str]:
    """A renamed file, and the file that a symbol moved from, count under both paths."""
    return {row[field] for row in rows for field in ("path", "old_path") if row.get(field)}


def paths_by_git(root: Path, *command: str) -> set[str]:
    return set(git(root, *command, "--name-only", "--no-renames", "-z").split("\0")) - {""}


def compare(question: str, ours: set[str], theirs: set[str]) -> Counter[str]:
    """One sample's counts. A disagreement goes to stderr."""
    for kind, items in [("missed", theirs - ours), ("extra", ours - theirs)]:
        if items:
            print(f"{question}: {kind} {' '.join(sorted(items))}", file=sys.stderr)
    wrong = len(ours ^ theirs)
    return Counter(samples=1, agree=int(not wrong), units=len(theirs), wrong=wrong)


CHECKS: dict[str, Check] = {"blame": blame, "pickaxe": pickaxe, "show": show, "staged": staged}


def main() -> int:
    """Prints a table, and fails if blame agrees too little or any other answer differs."""
    parser = arguments(__doc__)
    parser.add_argument("checks", nargs="*", help=f"any of {', '.join(CHECKS)} (default: all)")
    parser.add_argument("--seed", type=int, default=0, help="chooses the samples")
    parser.add_argument("--only", choices=SOURCES, action="append", help="one repository")
    args = parser.parse_args()
    # The user's settings could change git's diffs, and what a partial clone lacks must stay absent.
    os.environ.update(GIT_CONFIG_GLOBAL=os.devnull, GIT_NO_LAZY_FETCH="1")
    roots = checkouts(args.corpus, args.only or SOURCES)
    rows, passed = [], True
    with speedread(args.binary) as binary:
        for check in args.checks or CHECKS:
            total: Counter[str] = Counter()
            for name, root in roots.items():
                count = len(range(list(SOURCES).index(name), SAMPLE_SIZES[check], len(SOURCES)))
                tally = CHECKS[check](binary, root, random.Random(f"{args.seed} {name}"), count)
                total.update(tally)
                rows.append([check, name, *(tally[column] for column in COLUMNS)])
            rows.append([check, "all", *(total[column] for column in COLUMNS)])
            allowed = total["units"] * (1 - LEAST_BLAME_AGREEMENT) if check == "blame" else 0
            passed = passed and total["wrong"] <= allowed
    print(table(["check", "repository", *COLUMNS], rows))
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
