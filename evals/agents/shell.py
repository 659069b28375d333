"""Runs one bash command line as an agent's shell tool does. It confines nothing."""

import os
import signal
import subprocess
import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

OUTPUT_CHARACTERS = 30_000
# A character takes at most four bytes, so this many always hold more than can be shown.
OUTPUT_BYTES = 4 * OUTPUT_CHARACTERS + 1
CUT = f"\n[output cut at {OUTPUT_CHARACTERS:,} characters]\n"
SECONDS = 300


@dataclass(frozen=True)
class Outcome:
    """`output` is stdout and stderr together, as the agent sees them."""

    status: int
    output: str


def environment(home: Path) -> dict[str, str]:
    """Variables for a model's commands, without the user's keys or settings."""
    return {
        "PATH": os.environ["PATH"],
        "HOME": str(home),
        "LANG": "C.UTF-8",
        # Otherwise `git status` rewrites the checkout's index.
        "GIT_OPTIONAL_LOCKS": "0",
    }


def run(
    command: str, folder: Path, variables: Mapping[str, str], seconds: float = SECONDS
) -> Outcome:
    """Ends the command, and all that it started, when its time or its output runs out."""
    with subprocess.Popen(
        ["bash", "--norc", "-c", command],
        cwd=folder,
        env=variables,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as process:
        assert process.stdout is not None
        timed_out = threading.Event()

        def stop() -> None:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)

        def time_out() -> None:
            timed_out.set()
            stop()

        timer = threading.Timer(seconds, time_out)
        timer.start()
        try:
            printed = process.stdout.read(OUTPUT_BYTES)
            is_endless = len(printed) == OUTPUT_BYTES
            status = 0 if is_endless else process.wait()
        finally:
            timer.cancel()
            stop()
    output = printed.decode(errors="replace")
    if timed_out.is_set():
        output = f"[stopped after {seconds} seconds]\n{output}"
    if len(output) > OUTPUT_CHARACTERS:
        # The notice is inside the limit, so that an agent's own shell does not cut it off.
        output = output[: OUTPUT_CHARACTERS - len(CUT)] + CUT
    return Outcome(status, output)
