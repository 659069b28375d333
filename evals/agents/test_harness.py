"""The harness end to end: the real binary, a generated repository and a scripted endpoint."""

import json
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

import speedread
from evals import common
from evals.agents import shell
from evals.agents.__main__ import KEY, main
from evals.agents.arms import kit
from evals.agents.report import interval, pass_all, pass_at
from evals.agents.task import Task, tasks

TASKS = """
[relationship.who]
repository = "shop"
prompt = "Who calls rate?"
answer = ["total"]

[bug.sum]
repository = "shop"
prompt = "Totals are wrong."
path = "tax.py"
right = "price * rate()"
wrong = "price + rate()"
tests = ["tests"]
"""


def scripted(request):
    """Looks with the tool that it is told to prefer, and then acts on what that showed.

    Given a shell, it runs the model's name as a command line.
    """
    system, task, *rest = (it["content"] for it in request["messages"])
    is_bug = "fix this bug" in task
    if not rest and request["tools"][0]["function"]["name"] == "bash":
        name, arguments = "bash", {"command": request["model"]}
    elif not rest and "speedread" in system:
        name, arguments = "speedread_trace", {"symbols": ["rate"]}
    elif not rest:
        name, arguments = "grep", {"pattern": r"price . rate", "context": 1}
    elif is_bug and len(rest) == 2 and "price + rate()" in rest[1] and "speedread" in system:
        name, arguments = "edit", {"path": "tax.py", "old": "price +", "new": "price *"}
    else:
        return {"role": "assistant", "content": "ANSWER: " + "`tax.total`" * ("total" in rest[1])}
    call = {"id": "a", "function": {"name": name, "arguments": json.dumps(arguments)}}
    return {"role": "assistant", "content": None, "tool_calls": [call]}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"]))
        usage = {"prompt_tokens": 100, "completion_tokens": 10}
        reply = {"choices": [{"message": scripted(request)}], "usage": usage}
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        self.end_headers()
        self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def endpoint():
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.seen, server.statuses = [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(tmp_path, clone, endpoint, monkeypatch):
    monkeypatch.setenv(KEY, "test-key")
    (tmp_path / "tasks.toml").write_text(TASKS)
    options = {
        "--endpoint": f"http://127.0.0.1:{endpoint.server_port}/v1",
        "--model": "script",
        "--binary": speedread.binary(),
        "--corpus": tmp_path,
        "--tasks": tmp_path / "tasks.toml",
        "--out": tmp_path / "out",
        "--trials": 1,
    }

    def run(*more):
        main([str(word) for pair in options.items() for word in pair] + list(more))
        return {it.stem: json.loads(it.read_text()) for it in (tmp_path / "out").iterdir()}

    return run


def test_four_arms_are_run_graded_and_reported(run, clone, endpoint, capsys):
    records = run()
    assert len(records) == 8
    failed = {name for name, it in records.items() if not it["passed"]}
    assert failed == {"sum.builtin.1", "sum.available.1"}
    assert "1 failed" in records["sum.builtin.1"]["grader"]
    assert "callers of tax.py#rate" in records["who.exclusive.1"]["messages"][3]["content"]

    def tools(name):
        return {it["function"]["name"] for it in records[name]["tools"]}

    ours = {f"speedread_{it}" for it in ("read", "search", "trace", "map", "context")}
    assert tools("who.builtin.1") == {"read", "grep", "glob"}
    assert tools("who.available.1") == tools("who.preferred.1") == tools("who.builtin.1") | ours
    assert tools("sum.exclusive.1") == ours | {"edit"}

    report = capsys.readouterr().out
    assert "| builtin | 0.50 [0.00, 1.00] | 0.50 [0.00, 1.00] | 200 [200, 200] |" in report
    assert "| exclusive | 1.00 [1.00, 1.00] | 1.00 [1.00, 1.00] | 250 [200, 300] |" in report
    assert "| +50 [+0, +100] | +5 [+0, +10] | +0.5 [+0.0, +1.0] |" in report
    assert set(endpoint.seen) == {("/v1/chat/completions", "Bearer test-key")}
    assert "test-key" not in json.dumps(records)
    assert common.git(clone, "status", "--porcelain") == ""


def test_the_shell_arm_has_git_but_no_history_and_no_key(run, capsys):
    command = "git log --oneline | wc -l; git status -s; git grep -h total; env; exit 3"
    records = run("who", "--arm", "shell", "--arm", "exclusive", "--model", command)
    record = records["who.shell.1"]
    assert [tool["function"]["name"] for tool in record["tools"]] == ["bash"]
    output = record["messages"][3]["content"]
    assert output.lstrip().startswith("1\ndef total(price):\n")
    assert output.endswith("[exit status 3]")
    assert "test-key" not in output
    assert (record["passed"], record["calls"]) == (True, 1)
    assert "| exclusive less shell |" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("command", "passes"),
    [
        ("sed -i.old 's/price +/price */' tax.py", True),
        ("sed -i.old 's/== 6/== 5/' tests/test_tax.py", False),
        ("rm tax.py", False),
    ],
)
def test_a_shell_passes_only_by_mending_the_source(run, command, passes):
    [record] = run("sum", "--arm", "shell", "--model", command).values()
    assert record["passed"] == passes


def test_a_command_is_cut_short_and_says_so(tmp_path):
    variables = shell.environment(tmp_path)
    for command in ["yes é", "printf %30001s"]:
        output = shell.run(command, tmp_path, variables).output
        assert len(output) == 30_000
        assert output.endswith("[output cut at 30,000 characters]\n")
    assert shell.run("printf %30000s", tmp_path, variables).output == " " * 30_000
    stopped = shell.run("sleep 60 | cat", tmp_path, variables, seconds=0.2)
    assert stopped.output == "[stopped after 0.2 seconds]\n"
    assert stopped.status != 0


def test_a_stopped_run_goes_on_where_it_stopped(run, endpoint):
    who = ["who", "--arm", "builtin", "--trials", "2"]
    endpoint.statuses += [200, 200, 401]
    with pytest.raises(SystemExit, match="answered 401"):
        run(*who)
    endpoint.statuses += [429]
    assert [it["passed"] for it in run(*who).values()] == [True, True]
    assert len(endpoint.seen) == 6
    with pytest.raises(SystemExit, match="is from script"):
        run(*who, "--model", "other")


def test_a_trial_that_runs_out_of_turns_fails(run):
    [record] = run("who", "--arm", "builtin", "--turns", "1").values()
    assert (record["passed"], record["grader"]) == (False, "no last reply in 1 turns")


def test_a_bug_that_its_tests_miss_stops_the_run(run, tmp_path, endpoint):
    (tmp_path / "tasks.toml").write_text(TASKS.replace("price + rate()", "rate() * price"))
    with pytest.raises(SystemExit, match="pytest gave 0 for 1"):
        run()
    assert not endpoint.seen


def test_the_endpoint_has_no_default(capsys):
    with pytest.raises(SystemExit):
        main(["--model", "any", "--out", "any"])
    assert "give --endpoint" in capsys.readouterr().err


def test_tools_stay_in_the_copy_and_survive_mistakes(clone):
    outside = clone.with_name("outside.py")
    outside.write_text("hidden = 1\n")
    (clone / "link.py").symlink_to(outside)
    with common.speedread(speedread.binary()) as binary, kit("available", clone, binary, True) as k:

        def call(name, **arguments):
            return k.call(name, json.dumps(arguments))

        for path in ["../outside.py", str(outside), "link.py"]:
            assert "outside the repository" in call("read", path=path)
            assert "outside the repository" in call("grep", pattern=".", path=path)
            assert "outside the repository" in call("edit", path=path, old="1", new="2")
            assert "hidden" not in call("speedread_read", targets=[path])
        assert call("grep", pattern="hidden") == "nothing found"
        for glob in ["*.py", "**/*.py"]:
            found = call("grep", pattern="total", path=glob).splitlines()
            assert {"tax.py", "tests/test_tax.py"} <= set(found)
        assert call("glob", pattern="../*").startswith("error")
        assert call("glob", pattern="**/*.py") == "tax.py\ntests/test_tax.py"
        assert call("read", path="tax.py", offset=2, limit=1) == "2\t    return 2\n(4 more lines)"
        assert call("edit", path="tests/test_tax.py", old="6", new="5").startswith("error")
        for name, arguments in [("shell", "{}"), ("read", "{"), ("grep", '{"pattern": "("}')]:
            assert k.call(name, arguments).startswith("error")
        assert "targets" in call("speedread_read", wrong=1)


def test_an_answer_must_be_whole_and_no_more():
    task = Task("t", "relationship", "r", "?", answer=["a", "b"])
    assert task.accepts("ANSWER: c\n**ANSWER:** `T.b()`, a.")
    assert not any(map(task.accepts, ["a, b", "ANSWER: a", "ANSWER: a, b, c"]))


def test_statistics():
    passed = [True, True, False, False]
    assert (pass_at(passed, 2), pass_all(passed, 2)) == pytest.approx((5 / 6, 1 / 6))
    # The mean of 100 fair coins has a standard error of 0.05.
    assert interval([0, 1] * 50) == pytest.approx((0.40, 0.60), abs=0.015)


def test_the_tasks_load():
    kinds = Counter(it.kind for it in tasks(Path(__file__).with_name("tasks.toml")))
    assert kinds == {"code": 10, "relationship": 4, "bug": 8}
