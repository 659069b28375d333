"""Judges whether a text answer shows a labelled line. Runs nothing, and opens no file."""

import re

from evals.questions.question import Label

NUMBERED = re.compile(r" *(\d+)\t(.*)")
# One entry of a `uses:` line, up to the position that ends it.
USE = re.compile(r"[\s,;]*(.*?:\d+\))(?=[,;]|\s*$)")


def is_shown(label: Label, source: str, answer: str) -> bool:
    """Whether the answer has the line, whose text is `source`, or gives it as a constant."""
    header = re.compile(rf"==> {re.escape(label.path)}($|[#:@\s])")
    in_its_file = False
    for line in answer.split("\n"):
        if line.startswith("==> "):
            in_its_file = header.match(line) is not None
        elif line.startswith("uses:"):
            if _gives_value(line.removeprefix("uses:"), label, in_its_file):
                return True
        elif in_its_file and _is_line(line, label.line, source):
            return True
    return False


def _is_line(line: str, number: int, source: str) -> bool:
    row = NUMBERED.match(line)
    return row is not None and int(row[1]) == number and source in row[2]


def _gives_value(uses: str, label: Label, in_its_file: bool) -> bool:
    positions = [f" ({label})"]
    if in_its_file:
        positions.append(f" (:{label.line})")
    return any(
        re.fullmatch(rf"\S+ = .+{re.escape(position)}", entry)
        for entry in USE.findall(uses)
        for position in positions
    )
