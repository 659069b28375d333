"""What every eval and benchmark shares: arguments, the pinned corpus, the binary and tables."""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "speedread-evals"

Row = dict[str, Any]


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A parser with `--corpus` and `--binary`, to which a suite adds its own options."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "--corpus",
        type=_absolute,
        default=CACHE / "corpus",
        metavar="DIR",
        help="a folder of clones, one per repository; missing ones are cloned into it",
    )
    parser.add_argument(
        "--binary",
        type=_absolute,
        default=TOP / "target" / "release" / "speedread",
        metavar="PATH",
        help="the speedread to run (default: this checkout's release build)",
    )
    return parser


def add_stores(parser: argparse.ArgumentParser) -> None:
    """Adds `--stores`, whose value a suite passes to `speedread`."""
    parser.add_argument(
        "--stores",
        type=_absolute,
        metavar="DIR",
        help="keep the stores here for the next run; empty it when what is indexed changes",
    )


def _absolute(path: str) -> Path:
    return Path(path).resolve()


@dataclass(frozen=True)
class Repository:
    """A public repository at a pinned commit. `deb:PACKAGE` names a Debian source tarball."""

    name: str
    source: str
    commit: str
    language: str

    def checkout(self, corpus: Path) -> Path:
        """Its clone in the corpus, with the pinned commit on `main`; made if it is missing."""
        path = corpus / self.name
        packaged = self.source.startswith("deb:")
        if not path.exists():
            print(f"fetching {self.source} into {path}", file=sys.stderr)
            corpus.mkdir(parents=True, exist_ok=True)
            # Moved into place only when whole, so that an interrupted run leaves no half clone.
            with tempfile.TemporaryDirectory(dir=corpus) as scratch:
                make = self._unpack if packaged else self._clone
                make(Path(scratch)).rename(path)
        if not packaged and git(path, "rev-parse", "HEAD").strip() != self.commit:
            sys.exit(f"{path} is not at {self.commit}; check that out, or remove the folder")
        return path

    def _clone(self, scratch: Path) -> Path:
        git(scratch, "clone", "--quiet", "--no-checkout", self.source, self.name)
        git(scratch / self.name, "checkout", "--quiet", "-B", "main", self.commit)
        return scratch / self.name

    def _unpack(self, scratch: Path) -> Path:
        package = self.source.removeprefix("deb:")
        tarball = Path("/usr/src") / f"{package}.tar.xz"
        if not tarball.exists():
            sys.exit(f"{tarball} is missing; run `apt-get install {package}` on Debian 12")
        subprocess.run(["tar", "xf", tarball], cwd=scratch, check=True)
        tree = scratch / package
        # Debian's block ignores everything at the top of the tree.
        ignore = tree / ".gitignore"
        ignore.write_text(ignore.read_text().partition("# Debian packaging")[0])
        git(tree, "init", "--quiet", "-b", "main")
        git(tree, "add", "-Af")
        author = ["-c", "user.name=corpus", "-c", "user.email=corpus@example.invalid"]
        git(tree, *author, "-c", "gc.auto=0", "commit", "--quiet", "-m", package)
        git(tree, "repack", "-adq", "--window=0")
        return tree


def repositories(table: Path = TOP / "evals" / "corpus.tsv") -> dict[str, Repository]:
    """The corpus by name. A suite that needs further repositories passes a table of its own."""
    rows = (line.split("\t") for line in table.read_text().splitlines()[1:])
    return {row[0]: Repository(*row) for row in rows}


def checkouts(corpus: Path, names: Iterable[str] | None = None) -> dict[str, Path]:
    """The clones of these repositories; by default, of all but Linux."""
    known = repositories()
    if names is None:
        names = (name for name in known if name != "linux")
    return {name: known[name].checkout(corpus) for name in names}


def git(folder: Path, *args: str) -> str:
    """What a git command that must succeed prints."""
    done = subprocess.run(["git", *args], cwd=folder, stdout=subprocess.PIPE, check=True)
    return done.stdout.decode(errors="replace")


def program(name: str) -> str:
    """The path of a program that a suite needs."""
    return shutil.which(name) or sys.exit(f"this suite needs `{name}` on PATH")


@dataclass(frozen=True)
class Run:
    """How one command ended."""

    code: int
    stdout: str
    stderr: str


@dataclass(frozen=True)
class Speedread:
    """The binary, with its stores kept out of the corpus: one per folder, under `stores`."""

    binary: Path
    stores: Path

    def environment(self, folder: Path) -> dict[str, str]:
        """The environment of a run in this folder, free of the user's own settings."""
        kept = {
            name: value
            for name, value in os.environ.items()
            if name not in ("SPEEDREAD_TOKENIZER", "CLAUDE_PROJECT_DIR")
        }
        return kept | {"SPEEDREAD_STORE": str(self.stores / folder.name)}

    def run(self, folder: Path, *args: str, stdin: str = "") -> Run:
        """Runs a command, whatever its exit status."""
        done = subprocess.run(
            [self.binary, *args],
            cwd=folder,
            env=self.environment(folder),
            input=stdin.encode(),
            capture_output=True,
            check=False,
        )
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))

    def text(self, folder: Path, *args: str, stdin: str = "") -> str:
        """The answer of a command that may find nothing, but must not fail."""
        run = self.run(folder, *args, stdin=stdin)
        if run.code not in (0, 1):
            raise RuntimeError(f"speedread {args} in {folder}: {run.stderr or run.stdout}")
        return run.stdout

    def rows(self, folder: Path, *args: str, stdin: str = "") -> list[Row]:
        """The rows of such a command under `--json`."""
        text = self.text(folder, "--json", *args, stdin=stdin)
        # Not `splitlines`, which also breaks at characters that JSON leaves unescaped.
        return [json.loads(line) for line in text.split("\n") if line]


@contextmanager
def speedread(binary: Path, stores: Path | None = None) -> Iterator[Speedread]:
    """The binary with these stores, or else with empty ones that are removed afterwards."""
    if not binary.is_file():
        sys.exit(f"{binary} is missing; run `cargo build --release`, or pass --binary")
    if stores:
        stores.mkdir(parents=True, exist_ok=True)
        yield Speedread(binary, stores)
        return
    with tempfile.TemporaryDirectory(prefix="speedread-evals-") as scratch:
        yield Speedread(binary, Path(scratch))


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A Markdown table."""
    escapes: Mapping[int, str] = {ord("|"): "\\|", ord("\n"): " "}

    def line(cells: Sequence[object]) -> str:
        return "| " + " | ".join(str(cell).translate(escapes) for cell in cells) + " |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])
