"""The generated repository that the harnesses' tests work on."""

import os
from pathlib import Path

import pytest

from evals import common

FILES = {
    "tax.py": "def rate():\n    return 2\n\n\ndef total(price):\n    return price * rate()\n",
    "tests/test_tax.py": "import tax\n\n\ndef test_total():\n    assert tax.total(3) == 6\n",
}


@pytest.fixture
def clone(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Path:
    # The shell arms insist on ripgrep, which these tests never run.
    find = common.program
    monkeypatch.setattr(common, "program", lambda name: name if name == "rg" else find(name))
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    root = tmp_path.resolve() / "shop"
    (root / "tests").mkdir(parents=True)
    for path, text in FILES.items():
        (root / path).write_text(text)
    for command in ["init -q", "add -A", "-c user.name=T -c user.email=t@a.invalid commit -qm A"]:
        common.git(root, *command.split())
    return root
