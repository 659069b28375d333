"""The calls of a C# project, by Roslyn as the .NET SDK ships it. No package is restored."""

import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from evals.common import program

SOURCE = Path(__file__).with_name("Calls.cs")


def calls(folder: Path, paths: list[str]) -> list[str]:
    """The rows of the table."""
    dotnet = Path(program("dotnet")).resolve()
    compiler = max(dotnet.parent.glob("sdk/*/Roslyn/bincore"))
    framework = max(dotnet.parent.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*"))
    roslyn = [compiler / f"Microsoft.CodeAnalysis{part}.dll" for part in ("", ".CSharp")]
    with tempfile.TemporaryDirectory() as scratch:
        oracle = Path(scratch, "Calls.dll")
        references = [f"-r:{library}" for library in [*roslyn, *framework.glob("*.dll")]]
        build = [str(compiler / "csc.dll"), "-nologo", f"-out:{oracle}", *references, str(SOURCE)]
        subprocess.run([dotnet, *build], check=True)
        for library in roslyn:
            shutil.copy(library, scratch)
        runtime = {"name": "Microsoft.NETCore.App", "version": framework.name[3:] + ".0"}
        settings = json.dumps({"runtimeOptions": {"framework": runtime}})
        oracle.with_suffix(".runtimeconfig.json").write_text(settings)
        command = [dotnet, oracle, framework]
        rows = subprocess.check_output(command, cwd=folder, input="\n".join(paths), text=True)
    return rows.splitlines()
