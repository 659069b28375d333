"""Finds functions by line patterns alone, so that it shares nothing with the product's parsers.

It relies on the layout that the three repositories keep: Python's indentation, and in Go and C a
function that starts and ends in the first column. A function's text includes the comments and
decorators directly above it.
"""

import re
from collections.abc import Callable, Iterator

Span = tuple[str, int, int]

PYTHON = re.compile(r"(\s*)(?:async\s+)?(def|class)\s+(\w+)")
GO = re.compile(r"func\s+(?:\(\s*(?:\w+\s+)?\*?\s*(\w+)[^)]*\)\s*)?(\w+)\s*[(\[]")
C = re.compile(r"(?:[A-Za-z_][\w\s*]*?[\s*])?(\w+)\s*\(")
PYTHON_NOISE = re.compile(
    r'''"""(?:\\.|[^\\])*?"""|\'\'\'(?:\\.|[^\\])*?\'\'\''''
    r"""|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#[^\n]*""",
    re.DOTALL,
)
C_NOISE = re.compile(
    r"""/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|`[^`]*`""", re.DOTALL
)


def functions(path: str, text: str) -> dict[str, str]:
    """Each function's text by its qualified name. Definitions of one name are joined."""
    text = text.replace("\r\n", "\n")
    lines = text.split("\n")
    found: dict[str, str] = {}
    for name, start, end in SCANNERS.get(path.rpartition(".")[2], _nothing)(text):
        found[name] = found.get(name, "") + "\n".join(lines[start:end]) + "\n"
    return found


def _nothing(_: str) -> Iterator[Span]:
    return iter(())


def _masked(noise: re.Pattern[str], text: str) -> list[str]:
    """The lines, with each line of a comment as `¤` and each string as a pair of brackets."""

    def mask(match: re.Match[str]) -> str:
        breaks = match[0].count("\n")
        return "¤" + "\n¤" * breaks if match[0][0] in "#/" else "[" + "\n" * breaks + "]"

    return noise.sub(mask, text).split("\n")


def _is_comment(line: str) -> bool:
    return "¤" in line and not line.replace("¤", "").strip()


def _python(text: str) -> Iterator[Span]:
    lines = _masked(PYTHON_NOISE, text)
    # Each statement's first line, indentation and the line after it.
    statements: list[list[int]] = []
    depth, continued = 0, False
    for number, line in enumerate(lines):
        if depth == 0 and not continued:
            if not line.strip() or _is_comment(line):
                continue
            statements.append([number, len(line) - len(line.lstrip()), 0])
        statements[-1][2] = number + 1
        depth += sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
        continued = line.endswith("\\")
    around: list[tuple[int, str]] = []
    for index, (number, indent, _) in enumerate(statements):
        around = [outer for outer in around if outer[0] < indent]
        if not (match := PYTHON.match(lines[number])):
            continue
        around.append((indent, match[3]))
        if match[2] != "def":
            continue
        first = last = index
        while first and lines[statements[first - 1][0]].lstrip().startswith("@"):
            first -= 1
        while last + 1 < len(statements) and statements[last + 1][1] > indent:
            last += 1
        name = ".".join(name for _, name in around)
        yield name, _above(lines, statements[first][0]), statements[last][2]


def _above(lines: list[str], start: int) -> int:
    while start and _is_comment(lines[start - 1]):
        start -= 1
    return start


def _end(lines: list[str], start: int) -> int | None:
    """The line after the function that starts here; `None` if this is only a declaration."""
    opened = False
    for number in range(start, len(lines)):
        line = lines[number].replace("¤", "").rstrip()
        if not opened and "{" in line:
            opened = True
            if line.endswith("}") and line.count("{") == line.count("}"):
                return number + 1
        elif opened and line.startswith("}"):
            return number + 1
        elif not opened and (line.endswith(";") or not line):
            return None
    return None


def _go(text: str) -> Iterator[Span]:
    lines = _masked(C_NOISE, text)
    for number, line in enumerate(lines):
        if (match := GO.match(line)) and (end := _end(lines, number)):
            yield ".".join(filter(None, match.groups())), _above(lines, number), end


def _c(text: str) -> Iterator[Span]:
    lines = _masked(C_NOISE, text)
    for number, line in enumerate(lines):
        if "(" in line and (match := C.match(line)) and (end := _end(lines, number)):
            # The return type may stand on a line of its own.
            typed_above = re.fullmatch(r"[A-Za-z_][\w\s*]*", lines[number - 1])
            yield match[1], _above(lines, number - bool(typed_above)), end


SCANNERS: dict[str, Callable[[str], Iterator[Span]]] = {
    "py": _python,
    "go": _go,
    "c": _c,
}
