"""Packs the binary that a wheel holds into a release archive and an .mcpb bundle."""

import argparse
import json
import shutil
import subprocess
import tarfile
import tempfile
import zipfile
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
COMPLETIONS = {
    "bash": "speedread.bash",
    "zsh": "_speedread",
    "fish": "speedread.fish",
    "powershell": "_speedread.ps1",
}
PLATFORMS = {"linux": "linux", "darwin": "darwin", "windows": "win32"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="built for this machine")
    parser.add_argument("target", help="such as x86_64-unknown-linux-gnu")
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    version = arguments.wheel.name.split("-")[1]
    with tempfile.TemporaryDirectory() as scratch:
        stage = Path(scratch, f"speedread-{version}-{arguments.target}")
        binary = extract_binary(arguments.wheel, stage)
        write_bundle(binary, version, arguments.target, arguments.folder / f"{stage.name}.mcpb")
        write_archive(binary, arguments.folder)


def extract_binary(wheel: Path, stage: Path) -> Path:
    with zipfile.ZipFile(wheel) as contents:
        [member] = [name for name in contents.namelist() if ".data/scripts/speedread" in name]
        stage.mkdir()
        binary = stage / Path(member).name
        binary.write_bytes(contents.read(member))
    binary.chmod(0o755)
    return binary


def write_bundle(binary: Path, version: str, target: str, bundle: Path) -> None:
    entry = f"server/{binary.name}"
    manifest = json.loads(Path(__file__).with_name("manifest.json").read_text(encoding="utf-8"))
    manifest["version"] = version
    manifest["server"]["entry_point"] = entry
    manifest["server"]["mcp_config"]["command"] = "${__dirname}/" + entry
    platforms = [name for word, name in PLATFORMS.items() if word in target]
    manifest["compatibility"] = {"platforms": platforms}
    with zipfile.ZipFile(bundle, "w", zipfile.ZIP_DEFLATED) as contents:
        contents.writestr("manifest.json", json.dumps(manifest, indent=2) + "\n")
        contents.write(binary, entry)
        contents.write(TOP / "LICENSE", "LICENSE")


def write_archive(binary: Path, folder: Path) -> None:
    stage = binary.parent
    for name in ("README.md", "LICENSE"):
        shutil.copy(TOP / name, stage)
    (stage / "speedread.1").write_bytes(subprocess.check_output([binary, "man"]))
    (stage / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        script = subprocess.check_output([binary, "completions", shell])
        (stage / "completions" / name).write_bytes(script)
    if binary.suffix == ".exe":
        shutil.make_archive(str(folder / stage.name), "zip", stage.parent, stage.name)
        return
    with tarfile.open(folder / f"{stage.name}.tar.gz", "w:gz", compresslevel=6) as archive:
        archive.add(stage, stage.name, filter=without_owner)


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member


if __name__ == "__main__":
    main()
