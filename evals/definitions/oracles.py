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
    _code: dict[str, list[str]] = field(default_factory=dict)

    def lines(self, path: str) -> list[str]:
        if path not in self._lines:
            text = (self.folder / path).read_bytes().decode("utf-8-sig", errors="replace")
            self._lines[path] = text.replace("\r\n", "\n").split("\n")
        return self._lines[path]

    def code(self, path: str) -> list[str]:
        """Its lines with block comments, long strings and a component's markup left blank."""
        if path not in self._code:
            self._code[path] = _code(path, "\n".join(self.lines(path))).split("\n")
        return self._code[path]

    def end_by_layout(self, path: str, number: int) -> int | None:
        """Where a block that this line opens is closed, as formatters lay blocks out."""
        lines = self.code(path)
        head = lines[number - 1]
        # Haskell's braces hold records, after which a definition may go on.
        if path.endswith(".hs"):
            return None
        if not head.endswith(("{", " do")) or head.count("(") != head.count(")"):
            return None
        indent = len(head) - len(head.lstrip())
        for later in range(number, len(lines)):
            text = lines[later].lstrip()
            if text and len(lines[later]) - len(text) <= indent:
                return later + 1 if text in ("}", "};", "},", "end") else None
        return None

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
        # Given several languages, Ctags goes by each file's extension.
        many = "," in self.language
        command = [
            program("ctags"),
            "--options=NONE",
            f"--languages={self.language}" if many else f"--language-force={self.language}",
            *(f"--kinds-{name}=*" for name in self.language.split(",")),
            "--extras=-{anonymous}{subparser}",
            "--fields=NFKne",
            "--output-format=json",
            "--sort=no",
            "-L-",
            "-f-",
        ]
        version = subprocess.run([command[0], "--version"], capture_output=True, check=True).stdout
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
    """A regular expression tried on each line; the last group that matched is the name."""

    regex: str
    name = "pattern"

    def tags(self, sources: Sources) -> list[Tag]:
        found = []
        regex = re.compile(self.regex)
        for path in sources.paths:
            for at, line in enumerate(sources.code(path)):
                if (match := regex.match(line)) and match.lastindex:
                    found.append(Tag(path, match[match.lastindex], at + 1, None, True))
        return found


def _code(path: str, text: str) -> str:
    def blank(match: re.Match[str]) -> str:
        return "\n" * match[0].count("\n")

    if path.endswith((".vue", ".svelte")):
        text = re.sub(r"(?sm)(\A|</script>).*?(^<script\b[^>]*>|\Z)", blank, text)
    return re.sub(r"(?sm)^[ \t]*/\*(?!\)).*?\*/|\"\"\".*?\"\"\"|'''.*?'''", blank, text)
