"""Counts the files whose outline lacks a definition: as they are, and with one line half typed."""

import random
import re
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from evals.common import Row, Speedread, git

SEED = 1
TRIALS_PER_LANGUAGE = 20

TYPES = r"(?:class|interface|enum|record|struct|trait|object)"
METHOD = r"^[ \t]*(?:public|private|protected|internal) [\w<>\[\],.? ]*?[ >](\w+)(?:<[\w, ]+>)?\("
SCRIPT = r"^(?:export )?(?:default )?(?:async |abstract )?(?:function\*?|class|interface) ([\w$]+)"

# By extension: the language, and the lines that define the name in the one group that matches.
PATTERNS = {
    ".cs": ("C#", rf"^[ \t]*(?:[a-z]+ )*{TYPES} ([A-Z]\w*)|{METHOD}"),
    ".go": ("Go", r"^func (?:\([^)]*\) )?(\w+)|^type (\w+)"),
    ".java": ("Java", rf"^[ \t]*(?:[a-z]+ )*{TYPES} ([A-Z]\w*)|{METHOD}"),
    ".js": ("JavaScript", SCRIPT),
    ".kt": (
        "Kotlin",
        rf"^[ \t]*(?!companion)(?:[a-z]+ )*{TYPES} ([A-Z]\w*)"
        r"|^[ \t]*(?:[a-z]+ )*fun [^(\n`]*?(\w+)\(",
    ),
    ".php": ("PHP", rf"^[ \t]*(?!use )(?:[a-z]+ )*(?:function|{TYPES}) (?!extends\b)(\w+)"),
    ".py": ("Python", r"^[ \t]*(?:async )?(?:def|class) (\w+)"),
    ".rb": (
        "Ruby",
        r"^[ \t]*(?:def (?:self\.)?(?!self\b)(\w+[?!]?)|(?:class|module) (?:\w+::)*(\w+))",
    ),
    ".ts": ("TypeScript", SCRIPT),
    ".tsx": ("TypeScript", SCRIPT),
}

BLOCK_TEXT = re.compile(r'(?ms)^[ \t]*/\*.*?\*/|""".*?"""')

HEADER = (
    "Files",
    "Say `syntax error`",
    "Lose a definition",
    "Silently",
    "Half-typed trials",
    "Lose another definition",
    "Silently",
)


@dataclass
class Tally:
    files: int = 0
    with_error: int = 0
    losing: int = 0
    losing_silently: int = 0
    trials: int = 0
    trials_losing: int = 0
    trials_losing_silently: int = 0

    def cells(self) -> list[object]:
        return list(vars(self).values())


def check(
    binary: Speedread, folder: Path, definitions: list[Row], tallies: dict[str, Tally]
) -> list[str]:
    """Adds a project to the tallies of its languages, and describes each loss."""
    outlines: dict[str, list[Row]] = defaultdict(list)
    for row in definitions:
        outlines[row["path"]].append(row)
    damaged = with_syntax_error(binary, folder)
    losses: list[str] = []
    sound: dict[str, list[str]] = defaultdict(list)
    for path in git(folder, "ls-files", "-z").split("\0"):
        if Path(path).suffix not in PATTERNS or not (folder / path).is_file():
            continue
        language, pattern = PATTERNS[Path(path).suffix]
        text = BLOCK_TEXT.sub("", (folder / path).read_text(errors="replace"))
        written = {match[match.lastindex or 0] for match in re.finditer(pattern, text, re.M)}
        lost = written - {row.get("name") for row in outlines[path]}
        tally = tallies[language]
        tally.files += 1
        tally.with_error += path in damaged
        tally.losing += bool(lost)
        tally.losing_silently += bool(lost) and path not in damaged
        if lost or path in damaged:
            losses.append(f"{'error' if path in damaged else 'silent'}\t{path}\t{sorted(lost)}")
        elif len(bodies(outlines[path])) >= 3:
            sound[language].append(path)
    for language, paths in sound.items():
        draw = random.Random(SEED)
        drawn = draw.sample(paths, min(len(paths), TRIALS_PER_LANGUAGE))
        trials = {path: half_typed(folder / path, outlines[path], draw) for path in drawn}
        losses += try_half_typed(binary, trials, outlines, tallies[language])
    return losses


def with_syntax_error(binary: Speedread, folder: Path) -> set[str]:
    notes = binary.run(folder, "--json", "symbols").stderr
    return set(re.findall(r"(?m)^(?:speedread: )?(.+): syntax error at line \d+$", notes))


def bodies(outline: list[Row]) -> list[Row]:
    functions = (row for row in outline if row.get("kind") in ("function", "method"))
    return [row for row in functions if row["end"] - row["line"] >= 2]


@dataclass(frozen=True)
class Trial:
    text: str
    line: int


def half_typed(file: Path, outline: list[Row], draw: random.Random) -> Trial:
    """The file with one line inside a function cut off at its middle."""
    lines = file.read_text(errors="replace").split("\n")
    function = draw.choice(bodies(outline))
    inside = range(function["line"] + 1, function["end"])
    number = draw.choice([line for line in inside if len(lines[line - 1].strip()) > 8] or inside)
    line = lines[number - 1]
    lines[number - 1] = line[: len(line) - len(line.strip()) // 2]
    return Trial("\n".join(lines), number)


def try_half_typed(
    binary: Speedread, trials: dict[str, Trial], outlines: dict[str, list[Row]], tally: Tally
) -> list[str]:
    """A definition on the line itself may be lost. Any other must keep its qualified name."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        names = {path: f"f{place}{Path(path).suffix}" for place, path in enumerate(trials)}
        for path, trial in trials.items():
            (folder / names[path]).write_text(trial.text)
        kept = {(row["path"], row.get("qualified")) for row in binary.rows(folder, "symbols")}
        damaged = with_syntax_error(binary, folder)
    losses = []
    for path, trial in trials.items():
        others = (row for row in outlines[path] if not is_on_or_below(row, trial, outlines[path]))
        lost = [row["qualified"] for row in others if (names[path], row["qualified"]) not in kept]
        tally.trials += 1
        tally.trials_losing += bool(lost)
        tally.trials_losing_silently += bool(lost) and names[path] not in damaged
        if lost:
            said = "said" if names[path] in damaged else "silent"
            cut = trial.text.split("\n")[trial.line - 1].strip()
            losses.append(f"trial, {said}\t{path}:{trial.line}\t{cut}\t{len(lost)} lost")
    return losses


def is_on_or_below(row: Row, trial: Trial, outline: list[Row]) -> bool:
    """Whether a definition is named on the cut line, or lies inside one that is."""
    cut = (other for other in outline if other["line"] == trial.line)
    return any(other["line"] <= row["line"] <= other["end"] for other in cut)
