"""The independent views of a project's definitions: Universal Ctags, or a line pattern."""

import hashlib
import json
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from evals.common import CACHE, git, program


@dataclass
class Sources:
    """The files of one language in one project."""

    folder: Path
    paths: list[str]
    _lines: dict[str, list[str]] = field(default_factory=dict)

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            text = (
                (self.folder / path).read_bytes().decode("utf-8-sig", errors="replace")
            )
            self._lines[path] = text.replace("\r\n", "\n").split("\n")
        return self._lines[path]

    def line(self, path: str, number: int) -> str:
        return "".join(self.lines(path)[number - 1 : number])


@dataclass(frozen=True)
class Tag:
    """A definition as the other tool sees it."""

    path: str
    name: str
    line: int
    end: int | None
    # A function, method or type, which must be found. Other tags can only confirm ours.
    wanted: bool


@dataclass(frozen=True)
class Ctags:
    """Universal Ctags, with the kinds that are functions, methods and types in this language."""

    language: str
    kinds: str
    name = "Ctags"

    def tags(self, sources: Sources) -> list[Tag]:
        rows = (json.loads(line) for line in self._output(sources).split("\n") if line)
        kinds = self.kinds.split()
        return [
            Tag(
                row["path"],
                row["name"],
                row["line"],
                row.get("end"),
                row["kind"] in kinds,
            )
            for row in rows
        ]

    def _output(self, sources: Sources) -> str:
        command = [
            program("ctags"),
            "--options=NONE",
            f"--language-force={self.language}",
            f"--kinds-{self.language}=*",
            "--extras=-{anonymous}{subparser}",
            "--fields=NFKne",
            "--output-format=json",
            "--sort=no",
            "-L-",
            "-f-",
        ]
        version = subprocess.run(
            [command[0], "--version"], capture_output=True, check=True
        ).stdout
        key = (
            version,
            command[1:],
            git(sources.folder, "rev-parse", "HEAD"),
            sources.paths,
        )
        cached = CACHE / "ctags" / hashlib.sha256(repr(key).encode()).hexdigest()
        if not cached.exists():
            listing = "\n".join(sources.paths).encode()
            done = subprocess.run(
                command,
                cwd=sources.folder,
                input=listing,
                capture_output=True,
                check=True,
            )
            cached.parent.mkdir(parents=True, exist_ok=True)
            cached.with_suffix(".new").write_bytes(done.stdout)
            cached.with_suffix(".new").replace(cached)
        return cached.read_text(errors="replace")


@dataclass(frozen=True)
class Pattern:
    """A regular expression tried on each line; the last group that matched is the name.

    Block comments and strings of several lines are blanked first. Where the line ends in `{`, the
    definition ends on the next line that is a `}` at the same indentation, as formatters have it.
    """

    regex: str
    name = "pattern"

    def tags(self, sources: Sources) -> list[Tag]:
        found = []
        regex = re.compile(self.regex)
        for path in sources.paths:
            lines = _code(path, "\n".join(sources.lines(path))).split("\n")
            for at, line in enumerate(lines):
                if (match := regex.match(line)) and match.lastindex:
                    found.append(
                        Tag(path, match[match.lastindex], at + 1, _end(lines, at), True)
                    )
        return found


def _code(path: str, text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return "\n" * match[0].count("\n")

    if path.endswith((".vue", ".svelte")):
        text = re.sub(r"(?sm)(\A|</script>).*?(^<script\b[^>]*>|\Z)", blank, text)
    return re.sub(r"(?sm)^[ \t]*/\*.*?\*/|\"\"\".*?\"\"\"|'''.*?'''", blank, text)


def _end(lines: list[str], at: int) -> int | None:
    if not lines[at].endswith("{"):
        return None
    indent = len(lines[at]) - len(lines[at].lstrip())
    for later in range(at + 1, len(lines)):
        text = lines[later].lstrip()
        if text and len(lines[later]) - len(text) <= indent:
            return later + 1 if text in ("}", "};") else None
    return None
