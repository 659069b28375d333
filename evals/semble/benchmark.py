"""Reads the benchmark from a clone of semble, and holds its measure. Runs no search."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from math import log2
from pathlib import Path

from evals.common import Repository

SEMBLE = Repository(
    "semble",
    "https://github.com/pmbaumgartner/semble",
    "49bd6e216d7f35f45c4626de35763b3c6f7c9c3f",
    "Python",
)
PUBLISHED = "results/semble-hybrid-64fa8cf54011.json"
DEPTH = 10


@dataclass(frozen=True)
class Query:
    """`gold` has the paths of its relevant and its secondary files."""

    text: str
    gold: list[str]


@dataclass(frozen=True)
class Subject:
    """A repository, the folder that is searched, and semble's own published score there."""

    repository: Repository
    root: str
    queries: list[Query]
    published: float


def subjects(clone: Path) -> list[Subject]:
    folder = clone / "benchmarks"
    results = json.loads((folder / PUBLISHED).read_bytes())["repos"]
    published = {row["repo"]: row["ndcg10"] for row in results}
    found = []
    for row in json.loads((folder / "repos.json").read_bytes()):
        name = row["name"]
        repository = Repository(name, row["url"], row["revision"], row["language"])
        queries = _queries(folder / "annotations" / f"{name}.json")
        root = row.get("benchmark_root") or "."
        found.append(Subject(repository, root, queries, published[name]))
    return found


def _queries(file: Path) -> list[Query]:
    queries = []
    for row in json.loads(file.read_bytes()):
        # A target is a path, or a path with a range of lines.
        targets = row["relevant"] + row["secondary"]
        gold = [target if isinstance(target, str) else target["path"] for target in targets]
        queries.append(Query(row["query"], gold))
    return queries


def ndcg(ranking: Sequence[str], gold: Sequence[str]) -> float:
    """NDCG@10 with every gold file worth the same. Each counts at its first match, if any."""
    places = set()
    for wanted in gold:
        for place, path in enumerate(ranking[:DEPTH], 1):
            if _is_same_file(path, wanted):
                places.add(place)
                break
    best = range(1, min(len(gold), DEPTH) + 1)
    return sum(map(_gain, sorted(places))) / sum(map(_gain, best))


def _gain(place: int) -> float:
    return 1 / log2(place + 1)


def _is_same_file(path: str, gold: str) -> bool:
    """Gold paths start at the repository's top or at the root, so either may end the other."""
    return f"/{path}".endswith(f"/{gold}") or f"/{gold}".endswith(f"/{path}")
