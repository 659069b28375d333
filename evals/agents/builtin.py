"""An ordinary agent's own tools, confined to one folder: read, grep, glob and edit."""

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from evals.agents.task import is_editable
from evals.common import Row

READ_LINES = 2000
LISTED_LINES = 250
LINE_CHARACTERS = 2000
GREP_SECONDS = 60


def tool(name: str, description: str, required: int, **types: str) -> Row:
    properties = {argument: {"type": kind} for argument, kind in types.items()}
    schema = {"type": "object", "properties": properties, "required": [*types][:required]}
    return {"name": name, "description": description, "parameters": schema}


READERS = [
    tool(
        "read",
        f"Read a file: `limit` numbered lines (at most {READ_LINES}) from line `offset`.",
        1,
        path="string",
        offset="integer",
        limit="integer",
    ),
    tool(
        "grep",
        "Search for a Perl regex in a file, folder or glob, with `context` lines around each hit.",
        1,
        pattern="string",
        path="string",
        context="integer",
    ),
    tool("glob", "List the files that match a glob, such as src/**/*.py.", 1, pattern="string"),
]
EDIT = tool(
    "edit",
    "Replace text that stands exactly once in a source file. Tests cannot be edited.",
    3,
    path="string",
    old="string",
    new="string",
)


@dataclass(frozen=True)
class Builtin:
    """Each tool raises ValueError or OSError with what the model should be told."""

    root: Path

    def read(self, path: str, offset: int = 1, limit: int = READ_LINES) -> str:
        text = self._inside(path).read_text("utf-8", "replace").removesuffix("\n")
        lines = [f"{number}\t{line}" for number, line in enumerate(text.split("\n"), 1)]
        return _first(lines[max(offset, 1) - 1 :], min(max(limit, 1), READ_LINES))

    def grep(self, pattern: str, path: str = ".", context: int = 0) -> str:
        place = self._inside(path).relative_to(self.root).as_posix()
        where = f"./{place}"
        if "*" in place:
            where = f":(glob){place}" if "/" in place else f":(glob)**/{place}"
        options = ["--no-index", "--heading", "-nIP", f"-C{context}", "-e", pattern]
        try:
            done = subprocess.run(
                ["git", "grep", *options, "--", where],
                cwd=self.root,
                env=os.environ | {"GIT_CONFIG_GLOBAL": os.devnull},
                capture_output=True,
                timeout=GREP_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired as error:
            raise ValueError("the search took too long") from error
        if done.returncode > 1:
            raise ValueError(done.stderr.decode(errors="replace"))
        return _first(done.stdout.decode(errors="replace").splitlines(), LISTED_LINES)

    def glob(self, pattern: str) -> str:
        if Path(pattern).is_absolute() or ".." in Path(pattern).parts:
            raise ValueError(f"{pattern} is outside the repository")
        files = (it for it in self.root.glob(pattern) if self._holds(it) and it.is_file())
        return _first(sorted(it.relative_to(self.root).as_posix() for it in files), LISTED_LINES)

    def edit(self, path: str, old: str, new: str) -> str:
        file = self._inside(path)
        if not is_editable(file.relative_to(self.root)):
            raise ValueError("only Python source outside tests can be edited")
        text = file.read_bytes().decode()
        if text.count(old) != 1:
            raise ValueError(f"`old` stands {text.count(old)} times in {path}, and must stand once")
        file.write_bytes(text.replace(old, new).encode())
        return "edited"

    def _inside(self, path: str) -> Path:
        if not self._holds(self.root / path):
            raise ValueError(f"{path} is outside the repository")
        return (self.root / path).resolve()

    def _holds(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)


def _first(lines: Sequence[str], most: int) -> str:
    rest = [f"({len(lines) - most} more lines)"] if len(lines) > most else []
    return "\n".join([line[:LINE_CHARACTERS] for line in lines[:most]] + rest) or "nothing found"
