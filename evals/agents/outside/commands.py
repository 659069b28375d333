"""The agent's two commands. A run holds a copy of this code, and so leads nowhere near a label."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

from evals.agents import shell
from evals.agents.outside.run import Answer, Call, Run


def ask(folder: Path, args: Sequence[str]) -> int:
    """Runs one command line, given as an argument or on stdin, in a question's checkout."""
    if len(args) not in (1, 2):
        sys.exit("usage: ask ID 'COMMAND LINE', in one quoted argument or on stdin")
    run, name = Run.open(folder), args[0]
    _require(run, name)
    command = (args[1] if len(args) == 2 else sys.stdin.read()).strip()
    if not command:
        sys.exit("the command line is empty; give it in one quoted argument or on stdin")
    posed = run.questions[name]
    variables = shell.environment(run.folder / "home")
    variables["PATH"] = f"{run.folder / 'bin'}{os.pathsep}{variables['PATH']}"
    if posed.store:
        variables["SPEEDREAD_STORE"] = posed.store
    outcome = shell.run(command, Path(posed.checkout), variables)
    run.record(Call(name, command, outcome.output, outcome.status))
    sys.stdout.buffer.write(outcome.output.encode())
    return outcome.status


def answer(folder: Path, args: Sequence[str]) -> int:
    """Records stdin as one question's answer or, with no id, as several under `## ID` lines."""
    if len(args) > 1:
        sys.exit("usage: answer [ID], with the text on stdin")
    run = Run.open(folder)
    if args:
        _require(run, args[0])
    text = sys.stdin.read()
    answers = {args[0]: text} if args else _sections(run, text)
    if empty := [name for name, given in answers.items() if not given.strip()]:
        sys.exit(f"nothing is recorded: the answer to {', '.join(empty)} is empty")
    for name, given in answers.items():
        run.record(Answer(name, given.strip()))
    answered = run.answers()
    left = [name for name in run.questions if name not in answered]
    print(f"recorded {', '.join(answers)}; unanswered: {', '.join(left) or 'none'}")
    return 0


def _sections(run: Run, text: str) -> dict[str, str]:
    before, *parts = re.split(r"(?m)^## +(\S+-\d+)[ \t]*$", text)
    if before.strip() or not parts:
        sys.exit("nothing is recorded: give an ID, or start each answer with a line `## ID`")
    names, answers = parts[::2], parts[1::2]
    for name in names:
        _require(run, name)
    if len(set(names)) < len(names):
        sys.exit("nothing is recorded: give each `## ID` line once")
    return dict(zip(names, answers, strict=True))


def _require(run: Run, name: str) -> None:
    if name not in run.questions:
        sys.exit(f"no question {name}; there are {', '.join(run.questions)}")
