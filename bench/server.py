"""The MCP server, timed from a client's side."""

import json
import re
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from bench.rig import Cost
from evals.common import Speedread


@dataclass
class Server:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    sent: int = 0
    instructions: str = ""

    def call(self, tool: str, arguments: Mapping[str, object]) -> Cost:
        start = time.perf_counter()
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        seconds = time.perf_counter() - start
        if result.get("isError") or result["content"][0]["text"].startswith("no matches"):
            raise RuntimeError(f"{tool} {arguments}: {result}")
        return Cost(seconds, 0)

    def request(self, method: str, params: Mapping[str, object]) -> dict[str, Any]:
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params})
        while (reply := json.loads(self.replies.readline())).get("id") != self.sent:
            pass
        return dict(reply["result"])

    def send(self, message: Mapping[str, object]) -> None:
        self.requests.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.requests.flush()

    def resident_megabytes(self) -> float:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) * 1024 / 1e6


@contextmanager
def serve(
    speedread: Speedread, folder: Path, client: str, *options: str | Path
) -> Iterator[Server]:
    """A server in this folder, opened by a client of this name."""
    with subprocess.Popen(
        [speedread.binary, *options, "mcp"],
        cwd=folder,
        env=speedread.environment(folder),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as child:
        assert child.stdin and child.stdout
        server = Server(child.pid, child.stdin, child.stdout)
        info = {"name": client, "version": "0"}
        opening = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": info}
        server.instructions = server.request("initialize", opening)["instructions"]
        server.send({"method": "notifications/initialized"})
        yield server
