"""Stages a scenario, and runs its calls in a shell that ignores the user's own settings."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from evals.common import Speedread, git, program
from evals.scenarios.facts import Call
from evals.scenarios.scenario import Scenario

# What a skilled user has set up once, and so pays nothing for: paths as headings, and git's own
# patterns for the function around a line.
RIPGREP_CONFIG = "--heading\n--sort=path\n"
ATTRIBUTES = "*.py diff=python\n*.rs diff=rust\n*.go diff=golang\n*.java diff=java\n"


@dataclass(frozen=True)
class Shell:
    folder: Path
    environment: dict[str, str]

    def call(self, command: str) -> Call:
        command = command.strip().replace("$ETAG", self.environment.get("ETAG", ""))
        done = subprocess.run(
            [program("bash"), "-c", command],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            check=False,
        )
        return Call(command, done.stdout.decode(errors="replace"))


def stage(scenario: Scenario, clone: Path, speedread: Speedread, scratch: Path) -> Shell:
    """A shell in the clone; or, for a re-read, in a copy that was read and then edited."""
    folder, etag = clone, ""
    if scenario.head:
        folder, (path,) = scratch / scenario.name, scenario.changed
        git(scratch, "clone", "--quiet", "--shared", "--no-checkout", str(clone), folder.name)
        git(folder, "checkout", "--quiet", "--detach", scenario.head)
        git(folder, "restore", "--source", scenario.old, path)
        (etag,) = re.findall(r"@([0-9a-f]{16})", speedread.text(folder, "read", f"{path}:1-1"))
        git(folder, "restore", "--source", scenario.new, path)
    (scratch / "ripgreprc").write_text(RIPGREP_CONFIG)
    (scratch / "attributes").write_text(ATTRIBUTES)
    if not (scratch / "speedread").exists():
        (scratch / "speedread").symlink_to(speedread.binary)
    settings = {
        "PATH": f"{scratch}{os.pathsep}{os.environ['PATH']}",
        "ETAG": etag,
        "RIPGREP_CONFIG_PATH": str(scratch / "ripgreprc"),
        "GIT_CONFIG_GLOBAL": os.devnull,
        "GIT_CONFIG_COUNT": "1",
        "GIT_CONFIG_KEY_0": "core.attributesFile",
        "GIT_CONFIG_VALUE_0": str(scratch / "attributes"),
    }
    return Shell(folder, speedread.environment(folder) | settings)
