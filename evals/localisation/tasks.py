"""Tasks: a report, the commit that it is asked at, and what its fix changed."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from evals.common import git

EXTENSIONS = {
    "Python": (".py",),
    "Go": (".go",),
    "Rust": (".rs",),
    "TypeScript": (".ts", ".tsx"),
    "Java": (".java",),
    "C": (".c", ".h"),
    "JavaScript": (".js",),
    "Ruby": (".rb",),
    "PHP": (".php",),
    "C#": (".cs",),
}
FIX = re.compile(r"\bfix(es|ed)?\b", re.IGNORECASE)
CHORE = re.compile(
    r"typo|spelling|comment|\bdocs?\b|javadoc|lint|warning|\btests?\b", re.IGNORECASE
)
TEST = re.compile(r"(^|/)tests?/|[._]test\.|Test\.java$")
TRAILER = re.compile(r"^[A-Za-z-]+-by:.*$", re.IGNORECASE | re.MULTILINE)
HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? ", re.MULTILINE)


@dataclass(frozen=True)
class Task:
    """`lines` are those of `path` at `commit` that the fix replaced or inserted after."""

    repository: str
    commit: str
    report: str
    path: str
    lines: tuple[int, ...]


def from_file(path: Path) -> list[Task]:
    """SWE-bench rows with `gold_files` and `gold_lines` added."""
    rows = [json.loads(line) for line in path.read_text().split("\n") if line]
    return [
        Task(
            row["repo"].rpartition("/")[2],
            row["base_commit"],
            row["problem_statement"],
            row["gold_files"][0],
            tuple(row["gold_lines"]),
        )
        for row in rows
    ]


def from_history(folder: Path, language: str, count: int) -> list[Task]:
    """The latest fixes that changed one existing file of code, tests aside."""
    log = git(folder, "log", "--no-merges", "-n", "2500", "--format=%x00%H %P%n%B", "HEAD")
    tasks: list[Task] = []
    for entry in log.split("\0")[1:]:
        ids, _, message = entry.partition("\n")
        commit, _, parent = ids.partition(" ")
        subject = message.partition("\n")[0]
        if not parent or not FIX.search(subject) or CHORE.search(subject):
            continue
        listing = git(folder, "diff-tree", "-r", "--name-status", parent, commit)
        changes = [line.split("\t") for line in listing.splitlines()]
        code = [
            (status, path)
            for status, path in changes
            if path.endswith(EXTENSIONS[language]) and not TEST.search(path)
        ]
        if len(code) != 1 or code[0][0] != "M":
            continue
        path = code[0][1]
        hunks = HUNK.findall(git(folder, "diff", "-U0", parent, commit, "--", path))
        lines = [int(at) + step for at, size in hunks for step in range(max(int(size or 1), 1))]
        tasks.append(Task(folder.name, parent, TRAILER.sub("", message), path, tuple(lines)))
        if len(tasks) == count:
            break
    return tasks
