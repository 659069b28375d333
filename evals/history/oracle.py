"""A function's history by brute force: git lists the commits, and each version is extracted."""

import subprocess
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from pathlib import Path

from evals.common import git
from evals.history.extract import functions

# A path and a qualified name.
Place = tuple[str, str]


@dataclass
class History:
    """The commits whose version of the function is no parent's."""

    commits: set[str] = field(default_factory=set)
    moves: int = 0
    # How often a function went on under the old name that `log` gave.
    hints: int = 0


class Oracle:
    """One repository. It keeps what it has extracted, as samples share files."""

    def __init__(self, root: Path) -> None:
        self.root = root
        graph = (line.split() for line in git(root, "rev-list", "--parents", "HEAD").splitlines())
        self.parents = {commit: parents for commit, *parents in graph}
        self._objects = subprocess.Popen(
            ["git", "cat-file", "--batch"],
            cwd=root,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self._blobs: dict[tuple[str, str], bytes] = {}
        self._functions: dict[bytes, dict[str, str]] = {b"": {}}
        self._touching: dict[tuple[str, str], dict[str, list[str]]] = {}
        self._texts: dict[str, str] = {}

    def functions(self, commit: str, path: str) -> dict[str, str]:
        """The functions of a file at a commit; none if it is not there."""
        if (commit, path) not in self._blobs:
            ask, answer = self._objects.stdin, self._objects.stdout
            assert ask and answer
            ask.write(f"{commit}:{path}\n".encode())
            ask.flush()
            header = answer.readline().split()
            blob = b"" if header[-1] == b"missing" else header[0]
            text = answer.read(int(header[2]) + 1)[:-1] if blob else b""
            if blob not in self._functions:
                found = functions(path, text.decode(errors="replace"))
                self._functions[blob] = {n: self._texts.setdefault(t, t) for n, t in found.items()}
            self._blobs[commit, path] = blob
        return self._functions[self._blobs[commit, path]]

    def text(self, commit: str, place: Place) -> str | None:
        """The function at a commit."""
        return self.functions(commit, place[0]).get(place[1])

    def history(self, start: Place, old_names: Mapping[str, Place]) -> History:
        """Follows a function from HEAD. Extraction by name cannot see through a change of name, so
        `old_names` gives, by commit, where `log` says that the function was before."""
        history = History()
        seen: set[tuple[str, Place]] = set()
        lines = [("HEAD", start)]
        while lines:
            tip, place = lines.pop()
            touching = self._commits_touching(tip, place[0])
            pending = list(touching)[:1]
            while pending:
                commit = pending.pop()
                if (commit, place) in seen or (text := self.text(commit, place)) is None:
                    continue
                seen.add((commit, place))
                pending += touching[commit]
                changed = True
                for parent in self.parents[commit]:
                    before = self.text(parent, place)
                    if before is None:
                        origin = self._origin(commit, parent, place)
                        history.moves += origin is not None
                        if not origin and self._is_gone(commit, parent, old_names.get(commit)):
                            origin = old_names[commit]
                            history.hints += 1
                        if origin:
                            lines.append((parent, origin))
                            if origin[0] == place[0] or len(self.parents[commit]) > 1:
                                before = self.text(parent, origin)
                    changed &= before != text
                if changed:
                    history.commits.add(commit)
        return history

    def _commits_touching(self, tip: str, path: str) -> dict[str, list[str]]:
        """Newest first, each with the nearest ancestors that touched the path too."""
        if (tip, path) not in self._touching:
            listed = git(self.root, "rev-list", "--parents", "--topo-order", tip, "--", path)
            rows = (line.split() for line in listed.splitlines())
            self._touching[tip, path] = {commit: parents for commit, *parents in rows}
        return self._touching[tip, path]

    def _is_gone(self, commit: str, parent: str, place: Place | None) -> bool:
        return bool(place and self.text(parent, place) and not self.text(commit, place))

    def _origin(self, commit: str, parent: str, place: Place) -> Place | None:
        """A like function of the same name that the commit took out of a file."""
        path, name = place
        suffix, own = Path(path).suffix, name.rpartition(".")[2]
        listed = git(self.root, "diff", "-M", "--name-status", parent, commit, "--", f"*{suffix}")
        changes = [line.split("\t") for line in listed.splitlines()]
        renamed = {row[2]: row[1] for row in changes if row[0].startswith("R")}
        if path in renamed and self.text(parent, (renamed[path], name)):
            return renamed[path], name
        words = (self.text(commit, place) or "").split()
        found = subprocess.run(
            ["git", "grep", "-lwF", own, parent, "--", *(row[1] for row in changes)],
            cwd=self.root,
            capture_output=True,
            text=True,
            check=False,
        )
        candidates = [
            (
                SequenceMatcher(None, text.split(), words, autojunk=False).ratio(),
                (file, other),
            )
            for file in (line.partition(":")[2] for line in found.stdout.splitlines())
            for other, text in self.functions(parent, file).items()
            if other.rpartition(".")[2] == own and self._is_gone(commit, parent, (file, other))
        ]
        likeness, origin = max(candidates, default=(0.0, None))
        return origin if likeness >= 0.5 else None

    def close(self) -> None:
        """Ends the git process."""
        self._objects.communicate()
