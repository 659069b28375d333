"""Is any answer over its budget, and how much of the budget is used?"""

import math
import statistics
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from random import Random

from evals.budget import oracle
from evals.budget.cases import Case, cases
from evals.common import Speedread, arguments, speedread, table

# The encodings under which each profile must hold.
ENCODINGS = {"openai": ["o200k"], "legacy": ["o200k", "cl100k", "claude"]}
SMALLEST, LARGEST = 64, 10_000


@dataclass
class Answer:
    case: Case
    profile: str
    budget: int
    text: str
    # Whether twice the budget gives another answer.
    had_more: bool
    # Whether it ended in a crash, or in an error though the question was sound.
    failed: bool
    tokens: int = 0

    def command(self) -> str:
        args = " ".join(self.case.args)[:120]
        return f"{self.case.folder.name}: {args} --tokenizer {self.profile} --budget {self.budget}"


def ask(binary: Speedread, case: Case, profile: str, budget: int) -> Answer:
    def run(budget: int) -> tuple[int, str]:
        options = ["--tokenizer", profile, "--budget", str(budget)]
        done = binary.run(case.folder, *options, *case.args)
        # An error that ends the whole request goes to stderr.
        return done.code, done.stdout or done.stderr

    code, text = run(budget)
    failed = code not in ((0, 1, 2) if case.row == "errors" else (0, 1))
    return Answer(case, profile, budget, text, run(budget * 2)[1] != text, failed)


def draw_budget(random: Random) -> int:
    """Even on a logarithmic scale, with extra weight on both ends."""
    drawn = math.exp(random.uniform(math.log(SMALLEST * 0.8), math.log(LARGEST * 1.2)))
    return min(max(round(drawn), SMALLEST), LARGEST)


def summary(name: str, answers: list[Answer]) -> list[object]:
    cells: list[object] = [name, len(answers)]
    for profile in ENCODINGS:
        mine = [answer for answer in answers if answer.profile == profile]
        used = [answer.tokens / answer.budget for answer in mine if answer.had_more]
        cells.append(sum(answer.tokens > answer.budget for answer in mine))
        cells.append(f"{statistics.median(used):.0%}" if used else "")
    return cells


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", metavar="WORD", default="", help="only rows that hold this word")
    args = parser.parse_args()
    random = Random(args.seed)
    with speedread(args.binary) as binary, tempfile.TemporaryDirectory() as scratch:
        asked = cases(binary, args.corpus, Path(scratch), random)
        plan = [(case, profile, draw_budget(random)) for case in asked for profile in ENCODINGS]
        answers = [ask(binary, *step) for step in plan if args.only in step[0].row]

    counted = [(answer, name) for answer in answers for name in ENCODINGS[answer.profile]]
    counts = oracle.count([(name, answer.text) for answer, name in counted])
    for (answer, _), tokens in zip(counted, counts, strict=True):
        answer.tokens = max(answer.tokens, tokens)

    names = sorted({answer.case.row for answer in answers})
    rows = [summary(name, [a for a in answers if a.case.row == name]) for name in names]
    header = ["Command", "Answers", "`openai` over", "Median used", "`legacy` over", "Median used"]
    print(table(header, [*rows, summary("all", answers)]))
    legacy = [answer.tokens / answer.budget for answer in answers if answer.profile == "legacy"]
    print(f"\nThe fullest `legacy` answer used {max(legacy):.1%} of its budget.")

    faults = [f"{a.tokens} tokens: {a.command()}" for a in answers if a.tokens > a.budget]
    faults += [f"failed: {a.command()}: {a.text[:200]!r}" for a in answers if a.failed]
    # The last resort keeps the budget, but a layout that needs it has lost its notes.
    cut = [a for a in answers if a.text.endswith("chars; raise the budget]\n")]
    faults += [f"cut short: {a.command()}" for a in cut if a.case.row != "errors"]
    if faults:
        sys.exit("\n".join(faults))


if __name__ == "__main__":
    main()
