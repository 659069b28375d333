"""Asks each question of `context` once, and counts the labelled lines that the answer shows.

The question goes as written, with default flags. A line is shown when, under a `==> path` header
of its file, a row has its whole text, indentation aside, and its number, printed or counted on from
the rows above; or when a `uses:` line has `NAME = value (:NUMBER)` under such a header, or
`NAME = value (path:NUMBER)` anywhere. Ranges and folded rows do not count. Tokens are the
answer's, as o200k.
"""

import os
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from evals import common
from evals.budget.oracle import count
from evals.questions.question import Label, Question, add_choice, checkouts, chosen
from evals.questions.shown import is_shown


@dataclass(frozen=True)
class Result:
    """`missed` holds the text of each labelled line that the answer lacks."""

    question: Question
    answer: str
    tokens: int
    missed: dict[Label, str]

    @property
    def shown(self) -> int:
        return len(self.question.labels) - len(self.missed)


def main(argv: Sequence[str] | None = None) -> None:
    parser = common.arguments(__doc__)
    add_choice(parser)
    common.add_stores(parser)
    parser.add_argument("--each", action="store_true", help="list each question's missed lines")
    parser.add_argument("--show", action="store_true", help="as --each, with the answers too")
    args = parser.parse_intermixed_args(argv)
    questions = chosen(args)
    clones = checkouts(questions, args.corpus)
    with common.speedread(args.binary, args.stores) as speedread:
        results = run(questions, clones, speedread)
    if args.each or args.show:
        for result in results:
            print(details(result, with_answer=args.show))
    print(report(results))


def run(
    questions: Sequence[Question], clones: dict[str, Path], speedread: common.Speedread
) -> list[Result]:
    def ask_about(name: str) -> dict[Question, str]:
        return {
            question: speedread.text(clones[name], "context", "--", question.text)
            for question in questions
            if question.repository.name == name
        }

    # One thread to a repository, so that an empty store is filled once.
    answers: dict[Question, str] = {}
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for some in pool.map(ask_about, clones):
            answers |= some
    counts = count([("o200k", answer) for answer in answers.values()])
    results = []
    for (question, answer), tokens in zip(answers.items(), counts, strict=True):
        clone = clones[question.repository.name]
        lines = {label: label.source(clone) for label in question.labels}
        missed = {label: text for label, text in lines.items() if not is_shown(label, text, answer)}
        results.append(Result(question, answer, tokens, missed))
    return results


def details(result: Result, with_answer: bool) -> str:
    question = result.question
    score = f"{result.shown} of {len(question.labels)} lines, {result.tokens:,} tokens"
    lines = [f"{question.id} ({question.kind}): {score}", f"  {question.text}"]
    lines += [f"  missed {label}\t{text}" for label, text in result.missed.items()]
    if with_answer:
        lines += ["", result.answer]
    return "\n".join(lines) + "\n"


def report(results: Sequence[Result]) -> str:
    by_repository, by_kind = defaultdict(list), defaultdict(list)
    for result in results:
        by_repository[result.question.repository.name].append(result)
        by_kind[result.question.kind].append(result)
    groups = [*by_repository.items(), *sorted(by_kind.items()), ("all", list(results))]
    header = ["", "Questions", "Lines shown, mean", "Pooled", "All shown", "Mean tokens"]
    return common.table(header, [[name, *_cells(group)] for name, group in groups])


def _cells(group: Sequence[Result]) -> list[object]:
    shown = sum(result.shown for result in group)
    labelled = sum(len(result.question.labels) for result in group)
    return [
        len(group),
        f"{fmean(result.shown / len(result.question.labels) for result in group):.1%}",
        f"{shown / labelled:.1%} ({shown}/{labelled})",
        sum(not result.missed for result in group),
        f"{fmean(result.tokens for result in group):,.0f}",
    ]


if __name__ == "__main__":
    main()
