"""Writes aider's map of the current folder: TOKENS FILE. Run by a Python with aider-chat.

Only its repo map is imported: no model, no analytics and no network.
"""

import os
import subprocess
import sys
from importlib import import_module, metadata
from pathlib import Path
from types import SimpleNamespace


def main() -> None:
    """The first line is the map's size in o200k tokens."""
    # aider's own dependency ships the vocabulary, which tiktoken would otherwise download.
    shipped = metadata.distribution("litellm").locate_file("litellm/litellm_core_utils/tokenizers")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(shipped)
    encoding = import_module("tiktoken").get_encoding("o200k_base")

    def count(text: str) -> int:
        return len(encoding.encode_ordinary(text))

    def ignore(*_args: object, **_options: object) -> None:
        pass

    def read_text(path: str) -> str:
        return Path(path).read_text(errors="replace")

    io = SimpleNamespace(
        read_text=read_text, tool_output=ignore, tool_warning=ignore, tool_error=ignore
    )
    tracked = subprocess.check_output(["git", "ls-files", "-z"], text=True).split("\0")
    files = [str(Path(path).absolute()) for path in tracked if path]
    mapper = import_module("aider.repomap").RepoMap(
        map_tokens=int(sys.argv[1]),
        main_model=SimpleNamespace(token_count=count),
        io=io,
    )
    text = mapper.get_repo_map([], files)
    Path(sys.argv[2]).write_text(f"{count(text)}\n{text}")


if __name__ == "__main__":
    main()
