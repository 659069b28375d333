"""The measure, and a run of the real binary on a generated benchmark."""

import json
import os
from dataclasses import replace

import pytest

import speedread
from evals import common
from evals.semble import __main__ as suite
from evals.semble.benchmark import PUBLISHED, SEMBLE, ndcg


@pytest.mark.parametrize(
    ("ranking", "gold", "expected"),
    [
        (["b.py", "a.py"], ["src/a.py", "b.py"], 1),
        (["x.py", "y.py", "lib/a.py"], ["a.py"], 0.5),
        (["a.py"], ["a.py", "b.py"], 0.6131),
        (["a.py"], ["a.py", "sub/a.py"], 0.6131),
        (["data.py"], ["a.py"], 0),
        (["x.py"] * 10 + ["a.py"], ["a.py"], 0),
        ([f"{n}.py" for n in range(12)], [f"{n}.py" for n in range(12)], 1),
    ],
)
def test_ndcg(ranking, gold, expected):
    assert ndcg(ranking, gold) == pytest.approx(expected, abs=1e-4)


def commit(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text if isinstance(text, str) else json.dumps(text))
    for command in ["init -q", "add -A", "-c user.name=T -c user.email=t@a.invalid commit -qm A"]:
        common.git(root, *command.split())
    return common.git(root, "rev-parse", "HEAD").strip()


def test_only_the_root_is_searched_and_a_lost_commit_is_listed(tmp_path, monkeypatch, capsys):
    for name in [name for name in os.environ if name.startswith("GIT_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    code = "def coupon():\n    pass\n"
    revision = commit(tmp_path / "origin", {"src/cart.py": code, "coupon.py": code})
    repository = {"url": str(tmp_path / "origin"), "language": "python", "benchmark_root": "src"}
    queries = [
        {"query": "coupon", "relevant": [{"path": "src/cart.py"}], "secondary": []},
        {"query": "zebra", "relevant": [], "secondary": ["src/cart.py"]},
    ]
    files = {
        "repos.json": [
            repository | {"name": "shop", "revision": revision},
            repository | {"name": "lost", "revision": "1" * 40},
        ],
        "annotations/shop.json": queries,
        "annotations/lost.json": queries,
        PUBLISHED: {"repos": [{"repo": "shop", "ndcg10": 0.75}, {"repo": "lost", "ndcg10": 0}]},
    }
    pinned = commit(tmp_path / "semble", {f"benchmarks/{path}": files[path] for path in files})
    monkeypatch.setattr(suite, "SEMBLE", replace(SEMBLE, commit=pinned))
    options = ["--corpus", str(tmp_path), "--binary", str(speedread.binary())]
    with pytest.raises(SystemExit, match="nothing to score"):
        suite.main([*options, "--offline"])
    suite.main(options)
    assert capsys.readouterr().out.endswith(
        "| all | 1 | 2 | 0.500 | 0.750 |\n\nLeft out, since their commits could not be had: lost\n"
    )
