"""How soon a cancelled call stops, and how long a suspended process delays a query."""

import os
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from bench import shapes
from bench.queries import CLIENT, UNNARROWED
from bench.rig import Cost, Result, Rig, in_child
from bench.server import Server, serve

LARGE_BUDGET = 25_000
CALLS: list[tuple[str, Mapping[str, object]]] = [
    ("trace", {"symbols": ["init"], "budget": LARGE_BUDGET}),
    ("trace", {"symbols": ["kmalloc"], "depth": 3, "budget": LARGE_BUDGET}),
    ("trace", {"symbols": ["vfs_read"], "to": "panic", "budget": LARGE_BUDGET}),
    ("read", {"targets": ["#dev", "#name", "#flags"]}),
    ("read", {"targets": ["#kmaloc"]}),
    ("search", {"pattern": UNNARROWED}),
]
LONG_FILE_CALL = ("read", {"targets": ["long.py#function7"]})
# How long a call has run when it is cancelled.
AGES = (0.05, 0.2, 0.5, 1.5)
# A server that uses no CPU for this long has stopped.
STILLNESS = 0.25

PEERS = (["gc", "--keep-days", "0"], ["index"], ["read", "README.md"])
QUERIES = (["map"], ["read", "README.md"], ["callers", "run"])
MOST_LOCKS = 5
# More than a query indexes without waiting for its turn.
NEW_FILES = 60


def cancelled(rig: Rig) -> Iterator[Result]:
    linux = rig.indexed("linux")
    with serve(rig.speedread, linux, CLIENT, "--root", linux) as server:
        server.call("map", {})
        waits = [wait for call in CALLS for wait in stops(server, *call)]
    yield from longest("calls", waits)

    shape = next(shape for shape in shapes.SHAPES if shape.files is shapes.long_module)
    folder = in_child(shapes.repository, rig, shape, shape.size * shapes.GROWTH)
    with serve(rig.speedread, folder, CLIENT, "--no-store") as server:
        waits = list(stops(server, *LONG_FILE_CALL))
    yield from longest("reads of a 15 MB Python file", waits)


def longest(calls: str, waits: list[Cost]) -> Iterator[Result]:
    work = f"{len(waits)} cancelled {calls}"
    yield Result(f"{work}: the slowest to stop", "time", max(wait.seconds for wait in waits))
    cpu_seconds = max(wait.cpu_seconds for wait in waits)
    yield Result(f"{work}: the most CPU time afterwards", "time", cpu_seconds)


def stops(server: Server, tool: str, arguments: Mapping[str, object]) -> Iterator[Cost]:
    """For each age that the call lives to, how long the server works on once it is cancelled."""
    for age in AGES:
        call = server.begin("tools/call", {"name": tool, "arguments": arguments})
        if server.replies_within(age):
            server.finish(call)
            return
        server.send({"method": "notifications/cancelled", "params": {"requestId": call}})
        cancelled_at = last_change = time.perf_counter()
        used = used_before = server.cpu_ticks()
        while time.perf_counter() - last_change < STILLNESS:
            time.sleep(0.005)
            if (now_used := server.cpu_ticks()) != used:
                used, last_change = now_used, time.perf_counter()
        cpu_seconds = (used - used_before) / os.sysconf("SC_CLK_TCK")
        yield Cost(last_change - cancelled_at, cpu_seconds=cpu_seconds)
        # Reads past a reply that crossed the cancellation.
        server.request("ping", {})


def suspended(rig: Rig) -> Iterator[Result]:
    shape = next(shape for shape in shapes.SHAPES if shape.files is shapes.namesakes)
    folder = shapes.repository(rig, shape, 200)
    delays = []
    for query in QUERIES:
        alone = behind(rig, folder).ask(folder, *query).seconds
        for peer in PEERS:
            for locks in range(1, MOST_LOCKS + 1):
                fresh = behind(rig, folder)
                with holding(fresh, folder, peer, locks) as was_caught:
                    if was_caught:
                        delays.append(fresh.ask(folder, *query).seconds - alone)
    work = f"The longest delay by a suspended process, of {len(delays)} trials"
    yield Result(work, "time", max(delays))


def behind(rig: Rig, folder: Path) -> Rig:
    """A rig whose store lacks the folder's latest files."""
    fresh = rig.emptied()
    shutil.rmtree(folder / "new", ignore_errors=True)
    fresh.ask(folder, "index")
    new = {f"new/part{n}.py": f"def part{n}():\n    pass\n" for n in range(NEW_FILES)}
    shapes.write(folder, {**new, "README.md": "# Jobs\n"})
    return fresh


@contextmanager
def holding(rig: Rig, folder: Path, command: list[str], locks: int) -> Iterator[bool]:
    """Suspends a command once it holds so many of the store's locks. False if it ends before."""
    with subprocess.Popen(
        [rig.speedread.binary, *command],
        cwd=folder,
        env=rig.speedread.environment(folder),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    ) as peer:
        try:
            while peer.poll() is None:
                peer.send_signal(signal.SIGSTOP)
                time.sleep(0.001)
                if locks_held(rig.store(folder)) >= locks:
                    break
                peer.send_signal(signal.SIGCONT)
                time.sleep(0.0002)
            yield peer.poll() is None
        finally:
            peer.kill()


def locks_held(store: Path) -> int:
    inodes = {str(path.stat().st_ino) for path in store.glob("*.*") if ".new" not in path.name}
    held = (line.split()[-3] for line in Path("/proc/locks").read_text().splitlines())
    return sum(file.rsplit(":", 1)[-1] in inodes for file in held)
