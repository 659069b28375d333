"""The independent tokenizers, installed from npm into the user's cache folder."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

from evals.common import CACHE, program

HERE = Path(__file__).resolve().parent


def modules() -> Path:
    """The node_modules folder that package-lock.json describes."""
    folder = CACHE / "tokenizers"
    stamp, lock = folder / "installed", (HERE / "package-lock.json").read_bytes()
    if not stamp.exists() or stamp.read_bytes() != lock:
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("package.json", "package-lock.json"):
            shutil.copy(HERE / name, folder)
        install = [program("npm"), "ci", "--silent", "--ignore-scripts"]
        subprocess.run(install, cwd=folder, check=True)
        stamp.write_bytes(lock)
    return folder / "node_modules"


def count(pairs: Sequence[tuple[str, str]]) -> list[int]:
    """The count of each (encoding, text); the encodings are o200k, cl100k and claude."""
    done = subprocess.run(
        [program("node"), HERE / "count.cjs"],
        env=os.environ | {"NODE_PATH": str(modules())},
        input=json.dumps(pairs).encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    counts: list[int] = json.loads(done.stdout)
    return counts
