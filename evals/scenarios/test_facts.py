"""The grader fails an answer that drops a fact, whatever it keeps."""

import os
import tomllib

import pytest

from evals.common import git
from evals.scenarios.facts import Call, missing
from evals.scenarios.scenario import HERE, Scenario, scenarios


@pytest.fixture
def lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    git(tmp_path, "init", "-q")
    for value in (1, 2):
        (tmp_path / "a.py").write_text(f"def f():\n    return {value}\n")
        git(tmp_path, "add", "a.py")
        git(tmp_path, "-c", "user.name=T", "-c", "user.email=t@a.invalid", "commit", "-qm", "A")

    def lacks(answer, **facts):
        return list(missing(Scenario("k", "r", "?", [], **facts), tmp_path, [Call("", answer)]))

    return lacks


def test_a_place_needs_its_path_and_whole_words(lacks):
    places = {"a.py": ["f", "1"]}
    assert lacks("a.py#f [1-2]", places=places) == []
    assert lacks("a.py#fn [1-2]", places=places) == ["a.py: f"]
    assert len(lacks("b.py#f [1-2]", places=places)) == 2


def test_source_needs_every_line_in_order(lacks):
    source = {"a.py": [1, 2]}
    assert lacks("1\tdef f():\n2\t    return 2", source=source) == []
    assert lacks("1\tdef f():\n2\t⋯", source=source) == ["return 2"]
    assert lacks("return 2\ndef f():", source=source) == ["return 2"]


def test_a_change_needs_both_sides_or_the_whole_new_file(lacks):
    change = {"changed": ["a.py"], "old": "HEAD~", "new": "HEAD"}
    assert lacks("-    return 1\n+    return 2", **change) == []
    assert lacks("def f():\n    return 2", **change) == []
    assert lacks("+    return 2", **change) == ["return 1"]


def test_every_task_has_facts_and_speedread_calls():
    ours = tomllib.loads((HERE / "speedread.toml").read_text())
    for it in scenarios():
        assert (it.places or it.source or it.changed) and ours[it.kind][it.repository]
