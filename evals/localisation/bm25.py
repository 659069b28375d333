"""The baseline: plain BM25 over whole files of the project's language, identifiers split."""

import math
import re
import subprocess
from collections import Counter
from pathlib import Path

from evals.common import git
from evals.localisation.tasks import Task

WORD = re.compile(rb"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
K1 = 1.2
B = 0.75


def words(text: bytes) -> Counter[bytes]:
    """How often each word occurs, in lower case."""
    return Counter(b" ".join(WORD.findall(text)).lower().split())


class Baseline:
    """Ranks one repository's files at the commits of its tasks, counting each blob once."""

    def __init__(self, folder: Path, extensions: tuple[str, ...], tasks: list[Task]) -> None:
        self.folder = folder
        self.extensions = extensions
        self.asked = {word for task in tasks for word in words(task.report.encode())}
        self.blobs: dict[str, tuple[int, dict[bytes, int]]] = {}

    def ranking(self, task: Task) -> list[str]:
        """Paths, best first."""
        listing = git(self.folder, "ls-tree", "-rz", task.commit).split("\0")
        entries = (entry.partition("\t") for entry in listing)
        ids = {path: head.split()[2] for head, _, path in entries if path.endswith(self.extensions)}
        self._count(set(ids.values()) - self.blobs.keys())
        files = {path: self.blobs[blob] for path, blob in ids.items()}
        average = sum(length for length, _ in files.values()) / len(files)
        scores = dict.fromkeys(files, 0.0)
        for word, repeats in words(task.report.encode()).items():
            holders = [(path, n, held[word]) for path, (n, held) in files.items() if word in held]
            rarity = math.log(1 + (len(files) - len(holders) + 0.5) / (len(holders) + 0.5))
            for path, length, count in holders:
                damping = K1 * (1 - B + B * length / average)
                scores[path] += repeats * rarity * count / (count + damping)
        return sorted(scores, key=lambda path: -scores[path])

    def _count(self, blobs: set[str]) -> None:
        asked = "".join(f"{blob}\n" for blob in blobs).encode()
        batch = ["git", "cat-file", "--batch"]
        output = subprocess.check_output(batch, cwd=self.folder, input=asked)
        at = 0
        while at < len(output):
            start = output.index(b"\n", at) + 1
            blob, _, size = output[at:start].decode().split()
            at = start + int(size) + 1
            counts = words(output[start:at])
            self.blobs[blob] = (
                counts.total(),
                {w: counts[w] for w in counts.keys() & self.asked},
            )
