"""A task, its scratch copy and its grader. Knows nothing of models or arms."""

import os
import re
import shutil
import subprocess
import tempfile
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

TEST_SECONDS = 600


@dataclass(frozen=True)
class Task:
    """The head of tasks.toml explains the fields."""

    name: str
    kind: str
    repository: str
    prompt: str
    answer: list[str] = field(default_factory=list)
    path: str = ""
    right: str = ""
    wrong: str = ""
    tests: list[str] = field(default_factory=list)

    @property
    def is_bug(self) -> bool:
        return self.kind == "bug"

    def message(self) -> str:
        if self.is_bug:
            return f"Find and fix this bug, then say what you changed.\n\n{self.prompt}"
        return f"{self.prompt}\n\nEnd with a line `ANSWER: ` and the bare values, comma-separated."

    def inject(self, copy: Path) -> None:
        file = copy / self.path
        text, right = file.read_bytes(), self.right.encode()
        if text.count(right) != 1:
            raise ValueError(f"{self.name}: {self.right!r} must stand once in {self.path}")
        file.write_bytes(text.replace(right, self.wrong.encode()))

    def accepts(self, reply: str) -> bool:
        """Whether the last ANSWER line gives all of the answer and nothing more."""
        lines = re.findall(r"(?m)^\W*ANSWER\W*:(.*)", reply)
        given = {value.strip(" \r`*\"'.()") for line in lines[-1:] for value in line.split(",")}
        if self.kind == "relationship":
            given = {re.split(r"[.:#]", name)[-1] for name in given}
        return given == set(self.answer)

    def test(self, copy: Path, python: str) -> tuple[int | None, str]:
        """pytest's status and output: 0 is green, 1 is red, and None ran out of time."""
        # The code may be the model's, so it is not handed the endpoint's key or the user's home.
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(copy.parent),
            "PYTHONPATH": os.pathsep.join([str(copy / "src"), str(copy)]),
            "PYTHONDONTWRITEBYTECODE": "1",
            "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        }
        try:
            done = subprocess.run(
                [python, "-m", "pytest", "-q", "--tb=line", *self.tests],
                cwd=copy,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                timeout=TEST_SECONDS,
                check=False,
            )
        except subprocess.TimeoutExpired:
            return None, f"no result in {TEST_SECONDS} s"
        return done.returncode, done.stdout.decode(errors="replace")


def is_editable(path: Path) -> bool:
    """Whether a fix may change this file, given from the repository's top."""
    return path.suffix == ".py" and not {"tests", "conftest.py"} & {*path.parts}


def carry_edits(edited: Path, clean: Path) -> None:
    """Copies the files that a fix may change, and so leaves behind any change to the tests."""
    for file in edited.rglob("*.py"):
        path = file.relative_to(edited)
        if is_editable(path) and file.is_file():
            (clean / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, clean / path)


def tasks(file: Path) -> list[Task]:
    kinds = tomllib.loads(file.read_text())
    return [Task(name, kind, **it) for kind, named in kinds.items() for name, it in named.items()]


@contextmanager
def scratch_copy(clone: Path) -> Iterator[Path]:
    """The files of HEAD, without the history that would give an injected bug away."""
    with tempfile.TemporaryDirectory(prefix="speedread-agents-") as scratch:
        copy = Path(scratch).resolve() / clone.name
        own_index = os.environ | {"GIT_INDEX_FILE": f"{scratch}/index"}
        for command in (["read-tree", "HEAD"], ["checkout-index", "-a", f"--prefix={copy}/"]):
            subprocess.run(["git", *command], cwd=clone, env=own_index, check=True)
        yield copy


def check(task: Task, clone: Path, python: str) -> str:
    """Shows that a bug's tests are green without it and red with it, or raises."""
    with scratch_copy(clone) as copy:
        green = task.test(copy, python)
        task.inject(copy)
        red = task.test(copy, python)
    for (status, output), wanted in ((green, 0), (red, 1)):
        if status != wanted:
            raise ValueError(f"{task.name}: pytest gave {status} for {wanted}:\n{output}")
    without, with_it = (output.splitlines()[-1] for _, output in (green, red))
    return f"{task.name}: {without}; with the bug: {with_it}"
