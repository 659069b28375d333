"""Writes SHA256SUMS, server.json and a Homebrew formula for the release files in a folder."""

import argparse
import hashlib
import json
import re
import tomllib
from pathlib import Path

HERE = Path(__file__).resolve().parent
SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
SUFFIXES = (".tar.gz", ".zip", ".mcpb", ".whl")
SYSTEMS = {"macos": "apple-darwin", "linux": "unknown-linux-gnu"}
PROCESSORS = {"arm": "aarch64", "intel": "x86_64"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--home", required=True, type=address, help="the project's address")
    parser.add_argument("--downloads", required=True, type=address, help="where the files will be")
    parser.add_argument("--name", required=True, help="the server's, as io.github.OWNER/speedread")
    arguments = parser.parse_args()
    cargo = tomllib.loads((HERE.parents[1] / "Cargo.toml").read_text(encoding="utf-8"))
    version = cargo["workspace"]["package"]["version"]
    files = sorted(arguments.folder.glob(f"speedread-{version}-*"))
    sums = {file.name: sha256(file) for file in files if file.name.endswith(SUFFIXES)}
    if not sums:
        parser.error(f"{arguments.folder} holds nothing of {version}; run ci/release/build first")
    texts = {
        "SHA256SUMS": "".join(f"{digest}  {name}\n" for name, digest in sums.items()),
        "server.json": server(arguments.name, version, arguments.home, arguments.downloads, sums),
        "speedread.rb": formula(version, arguments.home, arguments.downloads, sums),
    }
    for name, text in texts.items():
        (arguments.folder / name).write_bytes(text.encode())


def address(text: str) -> str:
    """Admits nothing that would be more than text in a Ruby string."""
    if not re.fullmatch(r"https://[\w.~:/%+@-]+", text):
        raise argparse.ArgumentTypeError("give a plain https:// address")
    return text.rstrip("/")


def sha256(file: Path) -> str:
    with file.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest()


def server(name: str, version: str, home: str, downloads: str, sums: dict[str, str]) -> str:
    manifest = json.loads((HERE / "manifest.json").read_text(encoding="utf-8"))
    bundles = [
        {
            "registryType": "mcpb",
            "identifier": f"{downloads}/{file}",
            "fileSha256": digest,
            "transport": {"type": "stdio"},
        }
        for file, digest in sums.items()
        if file.endswith(".mcpb")
    ]
    document = {
        "$schema": SCHEMA,
        "name": name,
        "description": manifest["description"],
        "version": version,
        "websiteUrl": home,
        "packages": bundles,
    }
    return json.dumps(document, indent=2) + "\n"


def formula(version: str, home: str, downloads: str, sums: dict[str, str]) -> str:
    sources = ""
    for system, triple in SYSTEMS.items():
        blocks = "".join(
            f'    on_{kind} do\n      url "{downloads}/{file}"\n'
            f'      sha256 "{sums[file]}"\n    end\n'
            for kind, processor in PROCESSORS.items()
            if (file := f"speedread-{version}-{processor}-{triple}.tar.gz") in sums
        )
        sources += f"  on_{system} do\n{blocks}  end\n\n" if blocks else ""
    text = (HERE / "speedread.rb.in").read_text(encoding="utf-8")
    return text.replace("@VERSION@", version).replace("@SOURCES@", sources).replace("@HOME@", home)


if __name__ == "__main__":
    main()
