"""Pairs our definitions with the other tool's, by file, name and place."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from evals.definitions.oracles import Sources, Tag
from evals.definitions.subjects import Subject

SCORED_KINDS = {
    "function",
    "method",
    "class",
    "struct",
    "enum",
    "interface",
    "trait",
    "type",
}


@dataclass(frozen=True)
class Symbol:
    """A row of `speedread symbols`."""

    path: str
    name: str
    kind: str
    start: int
    end: int


@dataclass
class Score:
    """Counts, and a line of text for each disagreement."""

    theirs: int = 0
    ours: int = 0
    by_pattern: int = 0
    ends: int = 0
    set_aside: list[str] = field(default_factory=list)
    missed: list[str] = field(default_factory=list)
    unconfirmed: list[str] = field(default_factory=list)
    other_ends: list[str] = field(default_factory=list)

    def cells(self) -> list[object]:
        real = self.ours - len(self.unconfirmed)
        return [
            f"{self.theirs + len(self.set_aside):,}",
            f"{len(self.set_aside):,}",
            _share(self.theirs - len(self.missed), self.theirs),
            f"{self.ours:,}",
            _share(real - self.by_pattern, self.ours),
            _share(real, self.ours) if self.by_pattern else "",
            _share(self.ends - len(self.other_ends), self.ends),
        ]


def score(subject: Subject, sources: Sources, ours: list[Symbol]) -> Score:
    result = Score()
    symbols: dict[tuple[str, str], list[Symbol]] = defaultdict(list)
    for symbol in ours:
        symbols[symbol.path, _plain(symbol.name)].append(symbol)
    confirmed = set()
    for tag in subject.oracle.tags(sources):
        around = [it for it in symbols[tag.path, _plain(tag.name)] if _holds(it, tag)]
        confirmed.update(around)
        if not tag.wanted:
            continue
        text = sources.line(tag.path, tag.line)
        place = f"{tag.path}:{tag.line} {tag.name} | {text.strip()}"
        if not around and _fits(subject.wrong, tag.name, text):
            result.set_aside.append(place)
            continue
        result.theirs += 1
        if not around:
            result.missed.append(place)
        elif tag.end is not None and subject.has_ends:
            result.ends += 1
            if all(it.end != tag.end for it in around):
                result.other_ends.append(f"{around[-1].end} for {tag.end} in {place}")
    for symbol in ours:
        if symbol.kind not in SCORED_KINDS:
            continue
        result.ours += 1
        if symbol in confirmed:
            continue
        lines = sources.lines(symbol.path)[symbol.start - 1 : symbol.end]
        if any(_fits(subject.overlooked, symbol.name, line) for line in lines):
            result.by_pattern += 1
        else:
            text = next((line.strip() for line in lines if symbol.name in line), "")
            result.unconfirmed.append(
                f"{symbol.path}:{symbol.start} {symbol.kind} {symbol.name} | {text}"
            )
    return result


def _holds(symbol: Symbol, tag: Tag) -> bool:
    return symbol.start <= tag.line <= symbol.end


def _fits(pattern: str, name: str, line: str) -> bool:
    """Whether a line matches a pattern in which `NAME` stands for the definition's name."""
    return bool(pattern and re.search(pattern.replace("NAME", re.escape(name)), line))


def _plain(name: str) -> str:
    """A name without the qualifiers, quotes and spaces on which tools differ."""
    name = re.sub(r"[\s`\"]|^\(|\)$", "", name)
    return re.split(r"(?<=\w)(?:\.|::)(?=[\w~])", name)[-1]


def _share(part: int, whole: int) -> str:
    # Rounded down, so that no figure reaches a threshold by rounding.
    return f"{part * 1000 // whole / 10:.1f}%" if whole else ""
