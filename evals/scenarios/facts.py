"""Grades calls on the facts that they show, whatever their layout. Knows nothing of speedread."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from evals.common import git
from evals.scenarios.scenario import Scenario


@dataclass(frozen=True)
class Call:
    command: str
    answer: str


def missing(scenario: Scenario, clone: Path, calls: Sequence[Call]) -> Iterator[str]:
    """The facts that the task needs and that these calls do not show."""
    shown = [line.rstrip() for call in calls for line in call.answer.split("\n")]
    for path, words in scenario.places.items():
        answers = [call.answer for call in calls if path in call.command + call.answer]
        for word in words:
            if not any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", it) for it in answers):
                yield f"{path}: {word}"
    for wanted in _sources(scenario, clone):
        yield from _absent(wanted, shown)
    for old, new in _versions(scenario, clone):
        yield from _absent(_only(new, old), shown)
        # One who is shown the whole new file can see what has left it.
        if any(_absent(new, shown)):
            yield from _absent(_only(old, new), shown)


def bare(scenario: Scenario, clone: Path) -> str:
    """The facts alone, without numbers, headers or indentation: a floor for any answer."""
    lines = [" ".join([path, *words]) for path, words in scenario.places.items()]
    lines += [line for wanted in _sources(scenario, clone) for line in wanted]
    for old, new in _versions(scenario, clone):
        lines += _only(old, new) + _only(new, old)
    return "\n".join(line.strip() for line in lines if line.strip())


def _sources(scenario: Scenario, clone: Path) -> Iterator[list[str]]:
    for path, (first, last) in scenario.source.items():
        yield _lines(clone, scenario.rev, path)[first - 1 : last]


def _versions(scenario: Scenario, clone: Path) -> Iterator[tuple[list[str], list[str]]]:
    for path in scenario.changed:
        yield _lines(clone, scenario.old, path), _lines(clone, scenario.new, path)


def _lines(clone: Path, rev: str, path: str) -> list[str]:
    return [line.strip() for line in git(clone, "show", f"{rev}:{path}").split("\n")]


def _only(these: list[str], those: list[str]) -> list[str]:
    """The lines that any diff must show, however it pairs the rest."""
    others = set(those)
    return [line for line in these if line not in others]


def _absent(wanted: list[str], shown: list[str]) -> Iterator[str]:
    """The wanted lines that do not end a shown line, in their order."""
    start = 0
    for line in filter(None, wanted):
        found = (at for at in range(start, len(shown)) if shown[at].endswith(line))
        if (at := next(found, None)) is None:
            yield line
        else:
            start = at + 1
