"""Questions on Linux, beside ripgrep and git."""

import random
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path

from bench.rig import Cost, Result, Rig, median, repeated, run
from bench.server import serve
from evals.common import git, program

NAMES = 12
PAUSE = 35
CLIENT = "codex-mcp-client"
MOST_FILES = 20
COMMON_WORD = "return"
UNNARROWED = r"\b[A-Z]{10}\d{3}\b"
QUESTIONS = (
    "ext4 runs out of journal credits when it truncates a large fragmented file",
    "how does the OOM killer choose which process to kill",
    "tcp retransmission timeout backoff tcp_retransmit_timer rto max retries",
    "why is a USB device suspended while it is still in use",
    "load balancing between run queues migrate task cache hot can_migrate_task",
)
FOCUS = "fs/ext4/inode.c"

COMMANDS: dict[str, Callable[[str], list[str]]] = {
    "search": lambda name: ["search", name],
    "trace": lambda name: ["trace", name],
    "read #name": lambda name: ["read", f"#{name}"],
}
CALLS: dict[str, Callable[[str], Mapping[str, object]]] = {
    "search": lambda name: {"pattern": name},
    "trace": lambda name: {"symbols": [name]},
    "read #name": lambda name: {"targets": [f"#{name}"]},
}


def rare_names(rig: Rig) -> list[str]:
    return rig.remembered("rare-names", partial(draw_rare_names, rig))


def draw_rare_names(rig: Rig) -> list[str]:
    """Functions drawn with a fixed seed, each in 2 to 20 files by ripgrep's count."""
    linux, draw = rig.checkout("linux"), random.Random(8)
    files = git(linux, "ls-files", "*.c").split()
    names: list[str] = []
    while len(names) < NAMES:
        rows = rig.speedread.rows(linux, "--no-store", "symbols", draw.choice(files))
        functions = [row for row in rows if row["kind"] == "function"]
        shared = [row for row in functions if "static" not in row["signature"]]
        for row in draw.sample(shared, min(1, len(shared))):
            found = subprocess.check_output([program("rg"), "-lF", row["name"], "."], cwd=linux)
            if 2 <= len(found.splitlines()) <= MOST_FILES:
                names.append(row["name"])
    return names


def ripgrep(folder: Path, pattern: str) -> Cost:
    return run([program("rg"), "-n", pattern, "."], folder)


def warm(rig: Rig) -> Iterator[Result]:
    """Each name is asked once per measurement, so no answer is one that was just given."""
    linux = rig.indexed("linux")
    names = rare_names(rig)
    rg = median(ripgrep(linux, name) for name in names)
    idle = 0.0
    for tool, arguments in CALLS.items():
        with serve(rig.speedread, linux, CLIENT, "--root", linux) as server:
            server.call("map", {})
            server.call("search", {"pattern": "start_kernel"})
            time.sleep(3)
            ours = median(server.call(tool.split()[0], arguments(name)) for name in names)
            time.sleep(8)
            idle = max(idle, server.resident_megabytes())
        yield Result(f"MCP, warm: `{tool}`", "faster", ours, "rg", rg, f"{tool}, MCP")
    yield after_pauses(rig, linux, names[:3], rg)
    yield Result("Memory of an idle server", "size", idle)

    peak = 0.0
    for tool, command in COMMANDS.items():
        costs = [rig.ask(linux, *command(name)) for name in names]
        peak = max(peak, *(cost.peak_megabytes for cost in costs))
        yield Result(f"CLI, warm: `{tool}`", "faster", median(costs), "rg", rg, f"{tool}, CLI")

    rows = (rig.speedread.rows(linux, "sym", name)[0] for name in names)
    costs = [rig.ask(linux, "read", f"{row['path']}#{row['name']}") for row in rows]
    yield Result("CLI, warm: `read path#name`, the median", "time", median(costs))
    yield Result("The slowest of those", "time", max(cost.seconds for cost in costs))

    rig.ask(linux, "index", "--rev", "HEAD")
    costs = [rig.ask(linux, "search", "--rev", "HEAD", name) for name in names]
    ours, peak = median(costs), max(peak, *(cost.peak_megabytes for cost in costs))
    theirs = median(run(["git", "grep", "-n", name, "HEAD"], linux) for name in names)
    work = "CLI, warm: `search --rev`"
    yield Result(work, "faster", ours, "git grep", theirs, "search at a commit")

    for label, pattern in [("a common word", COMMON_WORD), ("no literal", UNNARROWED)]:
        costs = repeated(partial(rig.ask, linux, "search", pattern), 3)
        ours, peak = median(costs), max(peak, *(cost.peak_megabytes for cost in costs))
        theirs = median(repeated(partial(ripgrep, linux, pattern), 3))
        yield Result(f"CLI, warm: `search`, {label}", "time", ours, "rg", theirs)
    yield Result("Memory of those warm queries", "size", peak)


def after_pauses(rig: Rig, linux: Path, names: list[str], rg: float) -> Result:
    """An agent thinks between calls, for longer than the server trusts its watcher alone."""
    costs = []
    with serve(rig.speedread, linux, CLIENT, "--root", linux) as server:
        server.call("map", {})
        for name in names:
            time.sleep(PAUSE)
            costs.append(server.call("search", {"pattern": name}))
    return Result(f"MCP, warm: `search` after {PAUSE} s idle", "faster", median(costs), "rg", rg)


def empty_store(rig: Rig) -> Iterator[Result]:
    linux, names = rig.checkout("linux"), rare_names(rig)
    for tool, command in COMMANDS.items():
        pairs = [(rig.ask_cold(linux, *command(name)), ripgrep(linux, name)) for name in names]
        ours, rg = (median(side) for side in zip(*pairs, strict=True))
        yield Result(f"Empty store: `{tool}`", "time", ours, "rg", rg)


def ranked(rig: Rig) -> Iterator[Result]:
    linux = rig.indexed("linux")
    status = median(repeated(lambda: run(["git", "status", "--porcelain"], linux)))
    peak = 0.0
    for label, command in [("Warm `map`", ["map"]), ("`map --focus`", ["map", "--focus", FOCUS])]:
        costs = repeated(partial(rig.ask, linux, *command), 5)
        peak = max(peak, *(cost.peak_megabytes for cost in costs))
        yield Result(label, "time", median(costs), "git status", status)
    pairs = [
        (rig.ask(linux, "context", question), ripgrep(linux, "ext4_journal_ensure_credits"))
        for question in QUESTIONS
    ]
    peak = max(peak, *(ours.peak_megabytes for ours, _ in pairs))
    ours, rg = (median(side) for side in zip(*pairs, strict=True))
    yield Result("`context`", "time", ours, "rg", rg)
    yield Result("Memory of those ranked queries", "size", peak)

    edited, costs = linux / FOCUS, []
    original = edited.read_bytes()
    try:
        for name in rare_names(rig)[:5]:
            caller = f"void added_{time.time_ns()}(void) {{ {name}(); }}\n"
            edited.write_bytes(original + caller.encode())
            costs.append(rig.ask(linux, "map"))
    finally:
        edited.write_bytes(original)
        git(linux, "status", "--porcelain")
    work = "`map` after an edit that adds a call"
    yield Result(work, "time", median(costs), "git status", status)
