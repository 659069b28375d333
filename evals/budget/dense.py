"""Generates text that costs many tokens per byte. Fitting and scoring use different seeds."""

import base64
import string
import uuid
from collections.abc import Callable
from random import Random


def generate(seed: int, lines: int) -> dict[str, str]:
    """One text of each kind, by name."""
    random = Random(seed)

    def some(item: Callable[[], str], joints: str = " ", most: int = 12) -> str:
        return random.choice(joints).join(item() for _ in range(random.randint(2, most)))

    def between(first: int, last: int) -> str:
        return "".join(chr(random.randint(first, last)) for _ in range(random.randint(1, 6)))

    def among(alphabet: str, most: int) -> str:
        return "".join(random.choices(alphabet, k=random.randint(1, most)))

    kinds: dict[str, Callable[[], str]] = {
        "base64": lambda: base64.b64encode(random.randbytes(random.choice([57, 300]))).decode(),
        "hex": lambda: random.randbytes(32).hex(),
        "hex-bytes": lambda: some(lambda: f"0x{random.randrange(256):02X},"),
        "uuids": lambda: str(uuid.UUID(bytes=random.randbytes(16))),
        "integers": lambda: some(lambda: among(string.digits, 12), ",\t "),
        "decimals": lambda: some(lambda: f"{random.gauss(0, 100):12.6f}"),
        "letters": lambda: some(lambda: among(string.ascii_lowercase, 20)),
        "capitals": lambda: some(lambda: among(string.ascii_uppercase, 20)),
        "bases": lambda: among("ACGT", 120),
        "punctuation": lambda: some(lambda: among(string.punctuation, 10)),
        "white-space": lambda: some(lambda: among(" \t", 20), "x"),
        "rules": lambda: some(lambda: random.choice(string.punctuation) * random.randint(2, 80)),
        "emoji": lambda: some(lambda: between(0x1F300, 0x1F64F)),
        "symbols": lambda: some(lambda: between(0x2190, 0x27BF)),
        "compatibility": lambda: some(lambda: among("ﷺ㍿㌀㈱½ﬃ™…Ⅷ①Ａｶ²", 4)),
        "accents": lambda: some(lambda: between(0xC0, 0x36F)),
        "rare-cyrillic": lambda: some(lambda: between(0x400, 0x4FF)),
        "rare-han": lambda: some(lambda: between(0x4E00, 0x9FFF)),
        "rare-hangul": lambda: some(lambda: between(0xAC00, 0xD7A3)),
        "rare-kana": lambda: some(lambda: between(0x3041, 0x30FF)),
    }
    return {name: "".join(line() + "\n" for _ in range(lines)) for name, line in kinds.items()}
