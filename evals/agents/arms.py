"""The four arms: which tools the model has, and what it is told of them."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from bench.server import Server, serve
from evals.agents.builtin import EDIT, READERS, Builtin
from evals.common import Row, Speedread

ARMS = ("builtin", "available", "preferred", "exclusive")
PREFIX = "speedread_"
SYSTEM = "You work in a code repository through the tools given. Paths are relative to its top."


@dataclass
class Kit:
    """One trial's system message and tools."""

    system: str = SYSTEM
    tools: list[Row] = field(default_factory=list)
    functions: dict[str, Callable[..., str]] = field(default_factory=dict)

    def add(self, tool: Row, function: Callable[..., str]) -> None:
        self.tools.append({"type": "function", "function": tool})
        self.functions[tool["name"]] = function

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
    for tool in ([] if arm == "exclusive" else READERS) + ([EDIT] if can_edit else []):
        made.add(tool, getattr(builtin, tool["name"]))
    if arm == "builtin":
        yield made
        return
    with serve(speedread, copy, "speedread-evals", "--root", copy, "--no-deps") as server:
        if arm != "available":
            made.system += f"\n\nOn the tools named {PREFIX}*: {server.instructions}"
        for it in server.request("tools/list", {})["tools"]:
            tool = {"description": it["description"], "parameters": it["inputSchema"]}
            made.add({"name": PREFIX + it["name"], **tool}, partial(_ask, server, it["name"]))
        yield made


def _ask(server: Server, name: str, /, **arguments: object) -> str:
    result = server.request("tools/call", {"name": name, "arguments": arguments})
    return "".join(part["text"] for part in result["content"])
