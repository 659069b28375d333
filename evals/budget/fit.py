"""Fits the weights in src/render/tokens/legacy.rs, and prints them as its table.

A linear program finds the weights that overstate the samples least while understating none.
No file that it reads is one that the budget suite scores. Needs tiktoken and scipy from PyPI.
"""

import base64
import gettext
import importlib
import json
import math
import statistics
import unicodedata
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

from evals.budget import dense, oracle
from evals.common import TOP, arguments, git, repositories

# These mirror legacy.rs.
CLASSES = [
    "Word",
    "Capitals",
    "Number",
    "Symbols",
    "Space",
    "Latin",
    "Cyrillic",
    "Han",
    "Kana",
    "Hangul",
    "Sign",
]
FEATURES = 4
MARGIN = 1.0
SCRIPTS = [
    ("Latin", 0x80, 0x24F),
    ("Cyrillic", 0x400, 0x4FF),
    ("Sign", 0x2000, 0x303F),
    ("Kana", 0x3040, 0x30FF),
    ("Han", 0x4E00, 0x9FFF),
    ("Hangul", 0xAC00, 0xD7A3),
]

SCORED = {"alamofire"}
LOCALES = Path("/usr/share/locale")


@cache
def encoding(name: str) -> Any:
    """A tiktoken encoding, made from the vocabulary in the npm packages."""
    file = f"tiktoken/encoders/{name}_base.json"
    if name == "claude":
        file = "@anthropic-ai/tokenizer/claude.json"
    data = json.loads((oracle.modules() / file).read_text())
    ranks = {
        base64.b64decode(token): rank
        for _, first, *tokens in map(str.split, data["bpe_ranks"].strip().split("\n"))
        for rank, token in enumerate(tokens, int(first))
    }
    return importlib.import_module("tiktoken").Encoding(
        name, pat_str=data["pat_str"], mergeable_ranks=ranks, special_tokens={}
    )


def true_count(text: str) -> int:
    """The dearest of the three counts that `legacy` bounds."""
    texts = {"o200k": text, "cl100k": text, "claude": unicodedata.normalize("NFKC", text)}
    return max(len(encoding(name).encode_ordinary(text)) for name, text in texts.items())


def classify(piece: str) -> str | None:
    """`None` for a piece that is charged by the byte."""
    if not piece.isascii():
        found = [
            next((name for name, low, high in SCRIPTS if low <= ord(character) <= high), "")
            for character in piece
            if not character.isascii()
        ]
        return found[-1] if all(found) else None
    if sum(map(str.isupper, piece)) > 1:
        return "Capitals"
    if any(map(str.isalpha, piece)):
        return "Word"
    return "Number" if piece.isdigit() else "Space" if piece.isspace() else "Symbols"


@cache
def features(piece: str) -> tuple[int, list[tuple[int, int]]]:
    """The tokens that a piece costs outright, and the (column, value) of each weighted feature."""
    normal, kind = unicodedata.normalize("NFKC", piece), classify(piece)
    if kind is None:
        return max(len(piece.encode()), len(normal.encode())), []

    def count(name: str, text: str) -> int:
        return len(encoding(name)._encode_single_piece(text))

    base = max(count("o200k", piece), count("cl100k", piece), count("cl100k", normal))
    values = [1, base - 1, max(count("p50k", normal) - base, 0), len(normal.encode()) - 1]
    return base, list(enumerate(values, CLASSES.index(kind) * FEATURES))


def texts(corpus: Path, random: Random) -> Iterator[tuple[str, str]]:
    """Each text to sample, with the name of its group."""
    for name, repository in repositories(TOP / "evals/definitions/projects.tsv").items():
        if name in SCORED:
            continue
        folder = repository.checkout(corpus)
        listing = git(folder, "ls-files", "-z").strip("\0").split("\0")
        yield "paths", "".join(f"{path} ({len(path)})\n" for path in listing)
        for path in random.sample(listing, min(len(listing), 200)):
            try:
                yield "code", (folder / path).read_text(encoding="utf-8")
            except (UnicodeDecodeError, OSError):
                continue
    for catalogue in sorted(LOCALES.glob("*/LC_MESSAGES/*.mo")):
        if catalogue.stem in ("coreutils", "git", "glib20", "iso_3166-1"):
            # A few catalogues have headers that gettext cannot parse.
            with catalogue.open("rb") as file, suppress(IndexError, ValueError):
                messages = vars(gettext.GNUTranslations(file))["_catalog"].values()
                yield "languages", "\n".join(messages)
    for seed in range(100, 106):
        yield from (("dense", text) for text in dense.generate(seed, 200).values())


def samples(text: str, random: Random) -> Iterator[str]:
    """Runs of lines, short and long, as answers show them."""
    lines = [line[:2000] for line in text.split("\n")]
    for size in (120, 500, 4000):
        first, sample = random.randrange(len(lines)), ""
        layout = random.choice(["{0}\t{1}\n", "{0}\t{1}\n", "{0}\t{2}\n", "{1}\n"])
        for number, line in enumerate(lines[first:], first + 1):
            sample += layout.format(number, line, line.lstrip())
            if len(sample) > size:
                yield sample
                break


def main() -> None:
    args = arguments(__doc__).parse_args()
    random = Random(1)
    split = importlib.import_module("regex").compile(encoding("o200k")._pat_str).findall
    columns = len(CLASSES) * FEATURES
    groups, bases, rows, truths = [], [], [], []
    for group, text in texts(args.corpus, random):
        for sample in samples(text, random):
            base, row = 0, [0] * columns
            for piece, times in Counter(split(sample)).items():
                outright, weighted = features(piece)
                base += outright * times
                for column, value in weighted:
                    row[column] += value * times
            groups.append(group)
            bases.append(base)
            rows.append(row)
            truths.append(true_count(sample))

    # The weight w for which w + MARGIN * sqrt(w) is the true count.
    needed = [((math.sqrt(MARGIN**2 + 4 * truth) - MARGIN) / 2) ** 2 for truth in truths]
    solved = importlib.import_module("scipy.optimize").linprog(
        [
            sum(row[at] / truth for row, truth in zip(rows, truths, strict=True))
            for at in range(columns)
        ],
        A_ub=[[-value for value in row] for row in rows],
        b_ub=[base - need for base, need in zip(bases, needed, strict=True)],
    )
    weights = [math.ceil(round(weight * 100, 6)) for weight in solved.x]
    for index, name in enumerate(CLASSES):
        print(f"Self::{name} => {weights[index * FEATURES :][:FEATURES]},")

    ratios: dict[str, list[float]] = {}
    for group, base, row, truth in zip(groups, bases, rows, truths, strict=True):
        weight = base + sum(a * b for a, b in zip(row, weights, strict=True)) / 100
        ratios.setdefault(group, []).append((weight + MARGIN * math.sqrt(weight)) / truth)
    for group, values in ratios.items():
        print(f"// {group}: {len(values)} samples, median ratio {statistics.median(values):.2f}")


if __name__ == "__main__":
    main()
