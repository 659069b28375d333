"""Has a model do each task in each arm, keeps the transcripts, and reports cost and success."""

import argparse
import json
import os
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import product
from pathlib import Path

from evals import common
from evals.agents.arms import ARMS, CONFINED
from evals.agents.endpoint import Endpoint, EndpointError
from evals.agents.report import report
from evals.agents.task import Task, check, tasks
from evals.agents.trial import Transcript, Trials

KEY = "SPEEDREAD_EVAL_KEY"


def main(argv: Sequence[str] | None = None) -> None:
    parser = arguments()
    args = parser.parse_args(argv)
    if not args.check and not (args.endpoint and args.model and args.out):
        parser.error("give --endpoint, --model and --out, or --check")
    k = args.trials if args.k is None else args.k
    if not 1 <= k <= args.trials:
        parser.error("-k must be from 1 to --trials")
    chosen = [it for it in tasks(args.tasks) if not args.only or {it.kind, it.name} & {*args.only}]
    if not chosen:
        parser.error(f"no such task; see {args.tasks}")
    names = {it.repository for it in chosen}
    clones = {name: args.corpus / name for name in names}
    clones |= common.checkouts(args.corpus, names & common.repositories().keys())
    try:
        # Before any token is paid for: a grader that cannot go green would fail every arm.
        for task in (it for it in chosen if it.is_bug):
            print(check(task, clones[task.repository], args.python), file=sys.stderr)
        if not args.check:
            print(report(list(run(args, chosen, clones)), k))
    except EndpointError as error:
        sys.exit(f"{error}\nFinished trials are kept; the same command goes on from there.")
    except (OSError, ValueError) as error:
        sys.exit(str(error))


def arguments() -> argparse.ArgumentParser:
    parser = common.arguments(__doc__)
    add = parser.add_argument
    add("only", nargs="*", help="kinds or tasks, such as bug or gin-abort")
    add("--endpoint", metavar="URL", help=f"what precedes /chat/completions; ${KEY} is its key")
    add("--model", help="the model's name at that endpoint")
    add("--out", type=Path, metavar="DIR", help="where transcripts go; those there are not rerun")
    add(
        "--arm",
        action="append",
        choices=ARMS,
        help="repeatable (default: all but shell). WARNING: shell runs the model's commands as"
        " you, with your files and network; use a container for a model that you do not trust",
    )
    add("--trials", type=int, default=3, help="of each task in each arm (default: 3)")
    add("-k", type=int, help="of pass@k and pass^k (default: --trials)")
    add("--turns", type=int, default=30, help="replies before a trial fails (default: 30)")
    add("--python", type=_program, default=sys.executable, help="runs the graded tests")
    add("--tasks", type=Path, default=Path(__file__).with_name("tasks.toml"), metavar="FILE")
    add("--check", action="store_true", help="only show that each bug turns its tests red")
    return parser


def _program(name: str) -> str:
    # Not resolved: a virtual environment's python is a link to the system's.
    return os.path.abspath(common.program(name))


def run(
    args: argparse.Namespace, chosen: list[Task], clones: dict[str, Path]
) -> Iterator[Transcript]:
    endpoint = Endpoint(args.endpoint, args.model, os.environ.get(KEY, ""))
    arms = [arm for arm in ARMS if arm in (args.arm or CONFINED)]
    if "shell" in arms:
        common.program("rg")
    args.out.mkdir(parents=True, exist_ok=True)
    with common.speedread(args.binary) as speedread:
        trials = Trials(endpoint, speedread, args.python, args.turns)
        # Arms take turns, so that an endpoint that drifts favours none.
        for number, task, arm in product(range(1, args.trials + 1), chosen, arms):
            file = args.out / f"{task.name}.{arm}.{number}.json"
            if not file.exists():
                record = trials.run(task, arm, clones[task.repository])
                partial = file.with_suffix(".partial")
                partial.write_text(json.dumps(asdict(record), indent=1))
                partial.replace(file)
            record = Transcript(**json.loads(file.read_text()))
            if record.model != args.model:
                raise ValueError(f"{file} is from {record.model}; give another --out")
            print(f"{file.stem}: {'passed' if record.passed else 'failed'}", file=sys.stderr)
            yield record


if __name__ == "__main__":
    main()
