"""Does `search --json` find the same lines as ripgrep, and as git grep at old commits?

Each pattern is searched twice, with no store and with a full index. Only files that both sides
read alike are compared: UTF-8 with LF line ends, no BOM and no NUL, and no notebooks.
"""

import json
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random

from evals.common import Speedread, arguments, checkouts, git, program, speedread, table
from evals.search.patterns import Pattern, patterns

# A path, a line's number and its text.
Lines = set[tuple[str, int, str]]


def comparable(folder: Path, rev: str) -> list[str]:
    """The commit's regular files whose text is their bytes."""
    entries = (entry.split(maxsplit=3) for entry in git(folder, "ls-tree", "-rz", rev).split("\0"))
    files = [(entry[2], entry[3]) for entry in entries if entry and entry[0].startswith("100")]
    ids = "".join(f"{blob}\n" for blob, _ in files).encode()
    stream = subprocess.check_output(["git", "cat-file", "--batch"], cwd=folder, input=ids)
    paths, end = [], -1
    for _, path in files:
        start = stream.index(b"\n", end + 1) + 1
        end = start + int(stream[end + 1 : start].split()[2])
        try:
            text = stream[start:end].decode()
        except UnicodeDecodeError:
            continue
        if not any(mark in text for mark in "\r\0\ufeff") and not path.endswith(".ipynb"):
            paths.append(path)
    return paths


def output(folder: Path, *command: str) -> list[str]:
    """The lines that a grep prints."""
    done = subprocess.run(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, check=False
    )
    if done.returncode > 1:
        sys.exit(f"{command} failed")
    return done.stdout.decode(errors="replace").split("\n")[:-1]


def ripgrep(folder: Path, pattern: Pattern) -> Lines:
    # Tracked files count whether or not git would ignore them.
    options = ["--no-config", "--json", "--hidden", "--no-ignore-vcs", *pattern.flags]
    events = output(folder, program("rg"), *options, "-g", "!.git", "-e", pattern.text)
    matches = (event["data"] for event in map(json.loads, events) if event["type"] == "match")
    return {
        (match["path"]["text"], number, text)
        for match in matches
        for number, text in enumerate(
            match["lines"].get("text", "").removesuffix("\n").split("\n"), match["line_number"]
        )
    }


def git_grep(folder: Path, rev: str, pattern: Pattern) -> Lines:
    lines = output(folder, "git", "grep", "-Pnaz", *pattern.flags, "-e", pattern.text, rev)
    fields = (line.split("\0", 2) for line in lines)
    return {(path.removeprefix(f"{rev}:"), int(number), text) for path, number, text in fields}


def compare(
    binary: Speedread,
    folder: Path,
    rev: str | None,
    asked: list[Pattern],
    peer: Callable[[Pattern], Lines],
) -> Counter[str]:
    """Asks both sides, and reports each difference on stderr."""
    at = ["--rev", rev] if rev else []
    paths = set(comparable(folder, rev or "HEAD"))
    binary.text(folder, "index", *at)
    tally: Counter[str] = Counter()
    for pattern in asked:
        expected = {line for line in peer(pattern) if line[0] in paths}
        same = True
        for store in ([], ["--no-store"]):
            # The peers also search the private keys among a repository's test files.
            options = [*store, *at, "--unrestricted"]
            rows = binary.rows(folder, *options, "search", *pattern.flags, "-e", pattern.text)
            found = {
                (row["path"], row["line"], row["text"]) for row in rows if row["path"] in paths
            }
            if found != expected:
                same = False
                example = min(found ^ expected)
                print(folder.name, rev, store, pattern, example, example in found, file=sys.stderr)
        tally.update(patterns=1, matching=int(bool(expected)), lines=len(expected), same=int(same))
    return tally


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    random = Random(args.seed)
    now: Counter[str] = Counter()
    then: Counter[str] = Counter()
    with speedread(args.binary) as binary:
        for folder in checkouts(args.corpus).values():
            asked = list(patterns(folder, comparable(folder, "HEAD"), random))
            now += compare(binary, folder, None, asked, partial(ripgrep, folder))
            for rev in ("HEAD~100", "HEAD~400"):
                portable = [pattern for pattern in asked if pattern.portable]
                then += compare(binary, folder, rev, portable, partial(git_grep, folder, rev))
    peers = {"ripgrep, working tree": now, "git grep, 100 and 400 commits back": then}
    keys = ["patterns", "matching", "lines", "same"]
    rows = [[name, *(f"{tally[key]:,}" for key in keys)] for name, tally in peers.items()]
    print(table(["Against", "Patterns", "With a match", "Lines", "Identical"], rows))
    sys.exit(any(tally["same"] != tally["patterns"] for tally in peers.values()))


if __name__ == "__main__":
    main()
