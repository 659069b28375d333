"""Scores `related --query` on semble's public benchmark. Tune nothing on it: it is to stay unseen.

The benchmark is the work of semble (https://github.com/MinishLab/semble, MIT), and is read from a
clone of pmbaumgartner's fork: 1,251 short questions with model-labelled files, on 63 repositories
at pinned commits. The measure is its own. Only a repository's root folder is searched, relevant and
secondary files are gold alike, a path matches a gold path when one ends the other, and NDCG@10 is
averaged within each repository and then over them.

speedread is scored by file. semble's published scores, given for the same repositories, rank
chunks, of which one file may have several, and heed the lines that some labels give. A repository
whose commit cannot be had is listed and left out of both.
"""

import subprocess
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from evals import common
from evals.semble.benchmark import SEMBLE, Subject, ndcg, subjects


@dataclass(frozen=True)
class Result:
    subject: Subject
    score: float


def main(argv: Sequence[str] | None = None) -> None:
    parser = common.arguments(__doc__)
    parser.add_argument("only", nargs="*", help="repositories or languages, such as axum or go")
    parser.add_argument("--each", action="store_true", help="a row for each repository")
    parser.add_argument("--offline", action="store_true", help="clone no missing repository")
    common.add_stores(parser)
    args = parser.parse_intermixed_args(argv)
    chosen = subjects(SEMBLE.checkout(args.corpus))
    if args.only:
        known = {name for subject in chosen for name in _names(subject)}
        if unknown := sorted(set(args.only) - known):
            parser.error(f"no {', '.join(unknown)}; there are {', '.join(sorted(known))}")
        chosen = [subject for subject in chosen if _names(subject) & set(args.only)]
    results, absent = [], []
    with common.speedread(args.binary, args.stores) as speedread:
        for subject in chosen:
            # A folder of their own, since the other suites pin some of them at other commits.
            clone = checkout(subject.repository, args.corpus / "semble-repos", args.offline)
            if clone:
                results.append(Result(subject, score(subject, clone, speedread)))
            else:
                absent.append(subject.repository.name)
    if not results:
        sys.exit(f"nothing to score: the commits of {', '.join(absent)} could not be had")
    print(report(results, args.each))
    if absent:
        print(f"\nLeft out, since their commits could not be had: {', '.join(absent)}")


def _names(subject: Subject) -> set[str]:
    return {subject.repository.name, subject.repository.language}


def checkout(repository: common.Repository, folder: Path, offline: bool) -> Path | None:
    """Its clone at the pinned commit, if there is one or git can make one."""
    if offline and not (folder / repository.name).exists():
        return None
    try:
        return repository.checkout(folder)
    except subprocess.CalledProcessError:
        return None


def score(subject: Subject, clone: Path, speedread: common.Speedread) -> float:
    scores = []
    for query in subject.queries:
        command = ["-C", subject.root, "related", "--query", "-"]
        rows = speedread.rows(clone, *command, stdin=query.text)
        scores.append(ndcg([row["path"] for row in rows], query.gold))
    return fmean(scores)


def report(results: Sequence[Result], each: bool) -> str:
    groups = defaultdict(list)
    for result in results:
        repository = result.subject.repository
        groups[repository.name if each else repository.language].append(result)
    rows = [
        [
            name,
            len(group),
            sum(len(result.subject.queries) for result in group),
            f"{fmean(result.score for result in group):.3f}",
            f"{fmean(result.subject.published for result in group):.3f}",
        ]
        for name, group in [*sorted(groups.items()), ("all", list(results))]
    ]
    header = ["NDCG@10", "Repositories", "Questions", "speedread", "semble, as published"]
    return common.table(header, rows)


if __name__ == "__main__":
    main()
