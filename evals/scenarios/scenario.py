"""A reading task as tasks.toml gives it, and the whole-file baseline that follows from it."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path

HERE = Path(__file__).resolve().parent

# Numbered, as an agent's own read tool prints a file, with no padding to pay for.
NUMBERED = "nl -ba -w1"


@dataclass(frozen=True)
class Scenario:
    """The head of tasks.toml explains the fields."""

    kind: str
    repository: str
    task: str
    skilled: list[str]
    find: list[str] = field(default_factory=list)
    places: dict[str, list[str]] = field(default_factory=dict)
    source: dict[str, list[int]] = field(default_factory=dict)
    changed: list[str] = field(default_factory=list)
    rev: str = "HEAD"
    head: str = ""
    old: str = ""
    new: str = ""

    @property
    def name(self) -> str:
        return f"{self.kind}.{self.repository}"

    def whole_files(self) -> list[str]:
        """Reads the files that hold the facts, and is never charged for opening a wrong one."""
        paths = [*self.places, *self.source, *self.changed]
        if self.kind not in ("branch", "tag"):
            return self.find + [f"{NUMBERED} {path}" for path in paths]
        revs = [self.rev] if self.kind == "tag" else [self.old, self.new]
        return self.find + [f"git show {r}:{path} | {NUMBERED}" for path in paths for r in revs]


def scenarios() -> list[Scenario]:
    kinds = tomllib.loads((HERE / "tasks.toml").read_text())
    return [
        Scenario(kind, repository, **fields)
        for kind, tasks in kinds.items()
        for repository, fields in tasks.items()
    ]
