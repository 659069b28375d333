"""Building Linux's index from nothing, and taking it in from an artifact."""

import os
import shutil
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench.queries import COMMON_WORD, ripgrep
from bench.rig import Result, Rig, around, megabytes_on_disk, run
from evals.common import git


def cold_index(rig: Rig) -> Iterator[Result]:
    if not rig.bare_parse.is_file():
        sys.exit(f"{rig.bare_parse} is missing; run `cargo build --release --example bare_parse`")
    linux = rig.checkout("linux")
    files = git(linux, "ls-files", "-z").split("\0")[:-1]
    listing = rig.work / "files"
    listing.write_text("\0".join(files))
    ripgrep(linux, COMMON_WORD)  # brings every file into the page cache
    shutil.rmtree(rig.store(linux), ignore_errors=True)
    bare, whole = around(
        lambda: run([rig.bare_parse, listing], linux), lambda: rig.ask(linux, "index"), 1
    )
    (rig.work / f"cold-index-seconds-{rig.build}").write_text(str(whole.seconds))
    yield Result("Full cold index", "time", whole.seconds, "bare parse", bare)
    yield Result("Its peak memory", "size", whole.peak_megabytes)
    yield Result("The store on disk", "size", megabytes_on_disk(rig.store(linux)))

    tenth = rig.ask_cold(every_tenth(rig, linux, files), "index")
    work, peer = "Cold index of every tenth file", "a tenth of the full index"
    yield Result(work, "time", tenth.seconds, peer, whole.seconds / 10)


def side_by_side(rig: Rig, previous: Rig) -> tuple[Result, Result]:
    """Two releases index at the same time. Runs in turn can differ by a fifth from drift alone."""
    linux = rig.checkout("linux")
    with ThreadPoolExecutor(2) as pool:
        ours, theirs = pool.map(lambda each: each.ask_cold(linux, "index"), [rig, previous])
    work = "Full cold index, both releases at once: CPU time"
    return Result(work, "time", ours.cpu_seconds), Result(work, "time", theirs.cpu_seconds)


def every_tenth(rig: Rig, linux: Path, files: list[str]) -> Path:
    """A repository of its own, so that its blob ids are known as the whole's are."""
    folder = rig.work / "linux-tenth"
    if not (folder / ".git" / "index").exists():
        for name in files[::10]:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            if not os.path.islink(linux / name):
                shutil.copy2(linux / name, folder / name)
        git(folder, "init", "--quiet")
        git(folder, "add", "-Af")
    return folder


def artifact(rig: Rig) -> Iterator[Result]:
    timed = rig.work / f"cold-index-seconds-{rig.build}"
    if not timed.exists():
        sys.exit("the `artifact` section compares with the `index` section; run that first")
    linux, file = rig.indexed("linux"), rig.work / "linux.index"
    rig.ask(linux, "export", str(file))
    yield Result("The artifact", "size", file.stat().st_size / 1e6)
    fresh = rig.emptied()
    ours = fresh.ask(linux, "import", str(file)).seconds + fresh.ask(linux, "map").seconds
    work = "`import` and a first `map`"
    yield Result(work, "faster", ours, "cold index", float(timed.read_text()))
