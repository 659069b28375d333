"""The questions that the budget suite asks: every command, on real code and on dense text."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random

from evals.budget import dense
from evals.common import TOP, Speedread, checkouts, git, repositories

# Real dense files, by repository.
DENSE_FILES = [
    ("alamofire", "docs/js/jquery.min.js"),
    ("alamofire", "docs/js/lunr.min.js"),
    ("sympy", "doc/src/logo/sympy.svg"),
    ("sympy", "doc/src/modules/physics/mechanics/api/WeldJoint.svg"),
    ("flask", "uv.lock"),
    ("gin", "go.sum"),
    ("hono", "bun.lock"),
    ("ripgrep", "Cargo.lock"),
    ("linux", "Documentation/translations/zh_CN/process/coding-style.rst"),
    ("linux", "Documentation/translations/zh_TW/process/howto.rst"),
    ("linux", "Documentation/translations/ko_KR/memory-barriers.txt"),
    ("linux", "Documentation/translations/ja_JP/howto.rst"),
    ("linux", "Documentation/translations/it_IT/process/howto.rst"),
    ("linux", "lib/crypto/aes.c"),
    ("linux", "fs/nls/nls_cp949.c"),
]


@dataclass(frozen=True)
class Case:
    """A question, and the row of the report that it counts towards."""

    row: str
    folder: Path
    args: tuple[str, ...]


def on_code(speedread: Speedread, folder: Path, random: Random) -> Iterator[Case]:
    """One round of questions about a function picked at random."""
    symbols = speedread.rows(folder, "symbols")
    functions = [row for row in symbols if row["kind"] in ("function", "method")]
    for _ in range(4):
        picked, other = random.sample(functions, 2)
        path, name = picked["path"], picked["name"]
        symbol, parent = f"{path}#{picked['qualified']}", f"{Path(path).parent}/"
        old = f"HEAD~{random.choice([3, 20, 80])}"
        word = random.choice(["error", "return", "value", "test", "name"])
        questions = [
            ["read", path],
            ["read", symbol, other["path"], f"{path}:1-400"],
            ["read", parent],
            ["read", path, "--mode", random.choice(["full", "skeleton", "outline"])],
            ["read", f".@{old}"],
            ["search", "-F", name],
            [
                "search",
                word,
                *random.choice(
                    [["-C2"], ["-l"], ["-o"], ["--files-without-match"], ["--output", "symbols"]]
                ),
            ],
            ["map"],
            ["map", random.choice(["--tree", "--symbols", "--ranked"])],
            ["map", *random.choice([["--query", name], ["--focus", path]])],
            ["symbols", parent],
            ["symbols", "--kind", random.choice(["route", "class"])],
            ["callers", name, "--depth", "2", "--output", "mermaid"],
            ["sym", word, "--fuzzy"],
            ["trace", name, "--direction", random.choice(["callers", "refs", "impls"])],
            [random.choice(["callers", "callees"]), symbol, "--depth", "2"],
            ["context", f"why does {name} give the wrong {word} after {other['name']}"],
            ["related", path],
            ["diff", old],
            random.choice([["show", old], ["diff", "--staged", old]]),
            ["log", random.choice([path, symbol])],
            random.choice([["log"], ["log", f"{old}..", "-G", word]]),
            ["blame", random.choice([path, symbol])],
            random.choice([["stats"], ["index"], ["verify"]]),
        ]
        yield from (Case(args[0], folder, tuple(args)) for args in questions)
        mistakes = [
            ["read", *(f"{path}#{name}_{n}x" for n in range(300))],
            ["read", path.upper(), "語" * 900],
            ["search", name, *(f"gone/{n}.c" for n in range(20))],
            ["trace", f"{name}_missing" * 40],
            ["map", "--rev", "😀" * 300],
        ]
        yield Case("errors", folder, tuple(random.choice(mistakes)))


def on_dense_text(corpus: Path, folder: Path) -> Iterator[Case]:
    """Commits the dense files to a new repository in `folder`, and asks about each."""
    known = repositories() | repositories(TOP / "evals/definitions/projects.tsv")
    texts = {f"{name}.txt": text for name, text in dense.generate(seed=1, lines=600).items()}
    for name, path in DENSE_FILES:
        text = (known[name].checkout(corpus) / path).read_text(encoding="utf-8")
        texts[path.replace("/", "-")] = text
    git(folder, "init", "--quiet")
    author = ["-c", "user.name=corpus", "-c", "user.email=corpus@example.invalid"]
    for fraction in (2, 1):
        for name, text in texts.items():
            (folder / name).write_text(text[: len(text) // fraction], encoding="utf-8")
        git(folder, "add", "-A")
        git(folder, *author, "commit", "--quiet", "-m", "Add dense text")
    for name in texts:
        for args in [
            ("read", name),
            ("read", f"{name}:1-"),
            ("search", r"\S", name),
            ("diff", "HEAD~1", "--", name),
        ]:
            yield Case(f"{args[0]}, dense", folder, args)


def cases(speedread: Speedread, corpus: Path, scratch: Path, random: Random) -> list[Case]:
    """Every question."""
    folders = checkouts(corpus).values()
    code = [case for folder in folders for case in on_code(speedread, folder, random)]
    return [*code, *on_dense_text(corpus, scratch)]
