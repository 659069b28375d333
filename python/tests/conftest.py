"""These tests run against the installed wheel."""

import os
import subprocess

import pytest

CART = """\
from shop.tax import rate


class Cart:
    def total(self, price):
        return price * rate()
"""


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """A repository whose `rate` returns 2 on `main`."""
    root = tmp_path / "-a shop"
    (root / "shop").mkdir(parents=True)
    (root / "shop/cart.py").write_text(CART)
    (root / "shop/tax.py").write_text("def rate():\n    return 2\n")
    for name in [name for name in os.environ if name.startswith(("GIT_", "SPEEDREAD_", "CLAUDE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git = ["git", "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in ["init -q -b main", "add -A", "commit -qm Start"]:
        subprocess.run([*git, *command.split()], check=True)
    return root
