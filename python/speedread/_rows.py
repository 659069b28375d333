"""The rows that `--json` prints. Lines are 1-based and inclusive; paths are from the root."""

from typing import TypedDict


class Definition(TypedDict):
    path: str
    name: str
    qualified: str
    kind: str
    start: int
    end: int
    signature: str


class Hit(TypedDict):
    """A matching line. `column` is a 1-based byte offset; `symbol` is the definition around it."""

    path: str
    line: int
    column: int
    text: str
    symbol: str | None


class Site(TypedDict):
    """A call in the definition `symbol`, to `target`. Unless `certain`, it may be to a namesake."""

    path: str
    line: int
    symbol: str | None
    target: str
    target_path: str | None
    certain: bool
    depth: int


class RankedFile(TypedDict):
    """`score` orders one answer only."""

    path: str
    score: float
