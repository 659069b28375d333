"""Makes varied patterns from a repository's own text, so that most of them match."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random


@dataclass(frozen=True)
class Pattern:
    """A pattern with its flags. `portable` ones mean the same to `git grep -P`."""

    flags: tuple[str, ...]
    text: str
    portable: bool = True


def patterns(folder: Path, paths: list[str], random: Random) -> Iterator[Pattern]:
    """One pattern of each shape."""
    texts = [(folder / path).read_text(encoding="utf-8") for path in random.sample(paths, 40)]
    lines = [line for text in texts for line in text.split("\n") if 12 < len(line.strip()) < 100]
    lines = [line for line in lines if line.isascii()]
    words: list[str] = sorted(set(re.findall(r"[A-Za-z][A-Za-z_]{5,}", "\n".join(lines))))

    def word() -> str:
        return random.choice(words)

    def split(joint: str) -> str:
        whole = word()
        return whole[:3] + joint + whole[4:]

    suffix = Path(random.choice([path for path in paths if Path(path).suffix])).suffix
    yield from [
        Pattern((), word()),
        Pattern(("-w",), word()),
        Pattern(("-i",), word().upper()),
        Pattern(("-i", "-w"), word().swapcase()),
        Pattern(("-F",), random.choice(lines).strip()[2:16]),
        Pattern(("-F", "-i"), random.choice(lines).strip().upper()),
        Pattern(("-e", word()), word()),
        Pattern((), "|".join(word() for _ in range(random.choice([2, 5, 30])))),
        Pattern((), split(".")),
        Pattern((), split("[a-z_]?")),
        Pattern((), split("(x|[A-Z]|[a-z]{1,2})")),
        Pattern((), f"(?i:{word()[:4]})[a-z]*[(.]"),
        Pattern((), rf"^\s*{word()}|{word()}[;:,)]*$"),
        Pattern((), rf"\b{word()[:3]}\w+\(.*\)"),
        Pattern((), rf"({word()})+.*(=|\()"),
        Pattern((), random.choice([r"0x[0-9a-fA-F]{4,}", r"[0-9]{4}-[0-9]{2}", r"[ \t]+$"])),
        Pattern((), random.choice([r"TODO|FIXME|XXX", r"https?://[^ ]+\.(org|io)", r"[A-Z_]{24}"])),
        Pattern(("-v",), random.choice([r"[a-z]|^[^A-Z]*$", r"[^ \t{}();]|^$"])),
        Pattern(("-S",), word().lower(), portable=False),
        Pattern(("-S",), word().capitalize(), portable=False),
        Pattern(("-x", "-F"), random.choice(lines), portable=False),
        Pattern(("-i",), word().replace("s", "ſ").replace("k", "\u212a"), portable=False),
        Pattern((), random.choice([r"\p{Greek}|\p{Han}", r"[^\x00-\x7f]", r"\pL\pM|é"]), False),
        Pattern(("-U",), rf"{word()}.*\n.*\w", portable=False),
        Pattern(("-U",), rf"[{{:]\s+{word()}|\n\n\n\n", portable=False),
        Pattern(("-U", "-i"), rf"(?s){word()}.{{0,200}}?return", portable=False),
        Pattern(("-g", f"*{suffix}"), word()[:4], portable=False),
        Pattern(("-g", "!test*", "-g", "!*.md"), word()[:4], portable=False),
        Pattern((random.choice(["-t", "-T"]), "md", "-i"), word()[:3], portable=False),
    ]
