"""Finds the binary and runs it. Callers' text goes after `--`, after `=` or to stdin."""

import functools
import importlib.metadata
import json
import logging
import os
import shutil
import subprocess
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Any

StrPath = str | os.PathLike[str]

_log = logging.getLogger("speedread")


class SpeedreadError(Exception):
    """The command failed. The message names the cause and the next step."""


@functools.cache
def binary() -> Path:
    """The command that was installed with this module; failing that, the one on `PATH`."""
    try:
        files = importlib.metadata.files("speedread") or []
    except importlib.metadata.PackageNotFoundError:
        files = []
    for file in files:
        if file.name in ("speedread", "speedread.exe") and Path(str(file.locate())).is_file():
            return Path(str(file.locate())).resolve()
    beside = Path(__file__).parent.parent / "bin"  # where `pip install --target` puts it
    if found := shutil.which("speedread", path=beside) or shutil.which("speedread"):
        return Path(found)
    raise SpeedreadError("cannot find the speedread command; install this package again")


def text(
    root: StrPath, rev: str | None, arguments: list[str], stdin: str = "", is_batch: bool = False
) -> str:
    status, answer, notes = _run(root, rev, arguments, stdin)
    if status not in (0, 1) and not (is_batch and answer):
        raise SpeedreadError(notes or answer.strip() or f"exit status {status}")
    return answer


def rows(
    root: StrPath, rev: str | None, arguments: list[str], stdin: str = ""
) -> list[dict[str, Any]]:
    status, answer, notes = _run(root, rev, ["--json", *arguments], stdin)
    # Not splitlines(), which also splits at separators that JSON leaves unescaped.
    every = [json.loads(line) for line in answer.split("\n") if line]
    found = [row for row in every if "error" not in row]
    if status not in (0, 1):
        cause = "\n".join([*(row["error"] for row in every if "error" in row), notes]).strip()
        if not found:
            raise SpeedreadError(cause or f"exit status {status}")
        warnings.warn(cause, stacklevel=3)
    return found


def option(name: str, value: str | int | None) -> list[str]:
    if value is None or value is False:
        return []
    return [f"--{name}" if value is True else f"--{name}={value}"]


def listed(items: StrPath | Iterable[StrPath]) -> list[str]:
    if isinstance(items, str | os.PathLike):
        return [os.fspath(items)]
    return [os.fspath(item) for item in items]


def _run(root: StrPath, rev: str | None, arguments: list[str], stdin: str) -> tuple[int, str, str]:
    shared = ["--color=never", *option("directory", os.fspath(root)), *option("rev", rev)]
    done = subprocess.run(
        [binary(), *shared, *arguments],
        input=stdin.encode(errors="replace"),
        capture_output=True,
        check=False,
    )
    notes = done.stderr.decode(errors="replace").strip().removeprefix("speedread: ")
    if notes:
        _log.info("%s", notes)
    return done.returncode, done.stdout.decode(errors="replace"), notes
