"""The judge of shown lines, the sums, and the form of the question set."""

import pytest

from evals.questions.__main__ import Result, report
from evals.questions.question import DEVELOPMENT, SET_ASIDE, Label, Question, load
from evals.questions.shown import is_shown

PATH = "app/(shop)/tax.ts"


@pytest.mark.parametrize(
    "answer",
    [
        f"==> {PATH}\n12\tconst RATE = 2;",
        f"==> {PATH}#RATE (1-20 of 1-90)\n11\t\n12\t    const RATE = 2;\r\n",
        f"==> {PATH}\n10\tlet a;\n\n\tconst RATE = 2;",
        f"==> {PATH}:10-14\n12\tconst RATE = 2; ⋯",
        f"==> {PATH}#total\nuses: BASE = f(1, 2) (:3), RATE = 2 (:12), TOP = 9 (:14)",
        f"==> cart.ts\nuses: BASE = 1 (:3), RATE = 2 ({PATH}:12)",
    ],
)
def test_shown(answer):
    assert is_shown(Label(PATH, 12), "const RATE = 2;", answer)


@pytest.mark.parametrize(
    "answer",
    [
        "12\tconst RATE = 2;",
        f"==> {PATH}x\n12\tconst RATE = 2;",
        f"==> old/{PATH}\n12\tconst RATE = 2;",
        f"==> {PATH}\n==> cart.ts\n12\tconst RATE = 2;",
        f"==> {PATH}\n10\tlet a;\n\tconst RATE = 2;",
        f"==> {PATH}\n10\tlet a;\n11-11\t⋯\n\tconst RATE = 2;",
        f"==> {PATH}\n112\tconst RATE = 2;",
        f"==> {PATH}\n12\tconst RATE = ⋯",
        f"==> {PATH}\n12-14\tconst RATE = 2;",
        f"==> {PATH}\n10-12\tconst RATE = 2;",
        f"==> {PATH}\nuses: BASE = 1 (:3), RATE (:12)",
        f"==> {PATH}\nuses: RATE = 2 (cart.ts:12), TOP = 9 (:120)",
        f"==> {PATH}\nalso: RATE = 2 (:12)",
        f"==> cart.ts\nuses: RATE = 2 (:12), RATE = 2 (old/{PATH}:12)",
    ],
)
def test_not_shown(answer):
    assert not is_shown(Label(PATH, 12), "const RATE = 2;", answer)


def test_the_mean_weighs_questions_and_the_pool_weighs_lines():
    repository = load(DEVELOPMENT)[0].repository

    def result(labelled, missed, tokens):
        labels = tuple(Label("a.py", line) for line in range(labelled))
        question = Question("a-1", "how", repository, "?", labels, "")
        return Result(question, "", tokens, dict.fromkeys(labels[:missed], ""))

    table = report([result(2, 0, 1000), result(8, 6, 2000)])
    assert table.endswith("| all | 2 | 62.5% | 40.0% (4/10) | 1 | 1,500 |")


def test_the_set_is_well_formed():
    questions = load(DEVELOPMENT) + load(SET_ASIDE)
    assert len({question.id for question in questions}) == len(questions)
    for question in questions:
        assert question.kind in ("how", "bug", "change")
        assert question.text and question.answer
        assert len(set(question.labels)) == len(question.labels) >= 3
