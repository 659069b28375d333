"""Judges whether a text answer shows a labelled line. Runs nothing, and opens no file."""

import re

from evals.questions.question import Label

ROW = re.compile(r"(\d*)\t(.*)|")
# One entry of a `uses:` line, up to the position that ends it.
USE = re.compile(r"[\s,;]*(.*?:\d+\))(?=[,;]|\s*$)")


def is_shown(label: Label, source: str, answer: str) -> bool:
    """Whether the answer has the line, whose text is `source`, or gives it as a constant."""
    header = re.compile(rf"==> {re.escape(label.path)}($|[#:@\s])")
    in_its_file = False
    number = None
    for line in answer.split("\n"):
        number = _number(line, number)
        if line.startswith("==> "):
            in_its_file = header.match(line) is not None
        elif line.startswith("uses:"):
            if _gives_value(line.removeprefix("uses:"), label, in_its_file):
                return True
        elif in_its_file and number == label.line and source in line.partition("\t")[2]:
            return True
    return False


def _number(line: str, above: int | None) -> int | None:
    """The source line that a row shows. A row with no number follows the one above it."""
    row = ROW.fullmatch(line)
    if row is None:
        return None
    if row[1]:
        return int(row[1])
    return None if above is None else above + 1


def _gives_value(uses: str, label: Label, in_its_file: bool) -> bool:
    positions = [f" ({label})"]
    if in_its_file:
        positions.append(f" (:{label.line})")
    return any(
        re.fullmatch(rf"\S+ = .+{re.escape(position)}", entry)
        for entry in USE.findall(uses)
        for position in positions
    )
