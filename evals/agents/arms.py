"""The arms: which tools the model has, and what it is told of them."""

import json
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bench.server import Server, serve
from evals.agents import shell
from evals.agents.builtin import EDIT, READERS, Builtin, tool
from evals.common import Row, Speedread

# These arms' tools cannot leave the scratch copy. A shell can, so it runs only when asked for.
CONFINED = ("builtin", "available", "preferred", "exclusive")
ARMS = (*CONFINED, "shell")
PREFIX = "speedread_"
SYSTEM = "You work in a code repository through the tools given. Paths are relative to its top."
BASH = tool(
    "bash",
    "Run a bash command line at the repository's top, with rg, sed, git and the standard text"
    " tools. Pipes, and several commands to a line, are fine."
    f" Output is cut at {shell.OUTPUT_CHARACTERS:,} characters.",
    1,
    command="string",
)


@dataclass
class Kit:
    """One trial's system message and tools."""

    system: str = SYSTEM
    tools: list[Row] = field(default_factory=list)
    functions: dict[str, Callable[..., str]] = field(default_factory=dict)

    def add(self, definition: Row, function: Callable[..., str]) -> None:
        self.tools.append({"type": "function", "function": definition})
        self.functions[definition["name"]] = function

    def call(self, name: str, arguments: str) -> str:
        """A tool's answer. A model's mistake is answered too, and does not end the trial."""
        if name not in self.functions:
            return f"error: no tool `{name}`; there are {', '.join(self.functions)}"
        try:
            given = dict(json.loads(arguments or "{}"))
            return self.functions[name](**{k: v for k, v in given.items() if v is not None})
        except (OSError, TypeError, ValueError) as error:
            return f"error: {error}"


@contextmanager
def kit(arm: str, copy: Path, speedread: Speedread, can_edit: bool) -> Iterator[Kit]:
    made, builtin = Kit(), Builtin(copy)
    if arm == "shell":
        _commit(copy)
        made.add(BASH, partial(_bash, copy))
    elif arm != "exclusive":
        for reader in READERS:
            made.add(reader, getattr(builtin, reader["name"]))
    if can_edit:
        made.add(EDIT, builtin.edit)
    if arm in ("builtin", "shell"):
        yield made
        return
    with serve(speedread, copy, "speedread-evals", "--root", copy, "--no-deps") as server:
        if arm != "available":
            made.system += f"\n\nOn the tools named {PREFIX}*: {server.instructions}"
        for served in server.request("tools/list", {})["tools"]:
            definition = {
                "name": PREFIX + served["name"],
                "description": served["description"],
                "parameters": served["inputSchema"],
            }
            made.add(definition, partial(_ask, server, served["name"]))
        yield made


def _commit(copy: Path) -> None:
    """Gives git one commit to work on. It holds any injected bug, so no diff gives that away."""
    author = ["-c", "user.name=evals", "-c", "user.email=evals@example.invalid"]
    variables = shell.environment(copy.parent)
    for command in (["init", "-q"], ["add", "-Af"], ["commit", "-qm", "Import"]):
        git = ["git", *author, "-c", "gc.auto=0", *command]
        subprocess.run(git, cwd=copy, env=variables, check=True)


def _bash(copy: Path, /, command: str) -> str:
    outcome = shell.run(command, copy, shell.environment(copy.parent))
    if outcome.status != 0:
        return f"{outcome.output}[exit status {outcome.status}]"
    return outcome.output or "[no output]"


def _ask(server: Server, name: str, /, **arguments: object) -> str:
    result = server.request("tools/call", {"name": name, "arguments": arguments})
    return "".join(part["text"] for part in result["content"])
