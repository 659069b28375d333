"""The blind sheet from which a separate model grades answers, and the grades that it writes."""

import json
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from evals.agents.outside.run import Run
from evals.questions.question import Question

INSTRUCTIONS = """\
# Grading answers about code

Each question below has a reference answer, the lines of code that it rests on, and some answers to
grade, each under a key. Grade each answer by itself.

An answer is right if it answers all that the question asks, agrees with the reference on the facts
that decide the matter (the mechanism, cause or place to change, and any value asked for), and says
nothing false that would mislead the asker. It need not use the same words, cite the same lines or
repeat the reference's side remarks. Length and style count for nothing. Otherwise it is wrong.

Read nothing but this sheet. Write one JSON object with all {count} keys to {grades}:

    {{"KEY": {{"right": true, "why": "one sentence"}}, ...}}
"""


@dataclass(frozen=True)
class Grade:
    right: bool
    why: str


def key(run: Run, name: str, answer: str) -> str:
    """Tells nothing of the run, and changes with the answer, so that no grade outlives its text."""
    return sha256(json.dumps([run.salt, name, answer]).encode()).hexdigest()[:10]


def write_sheet(out: Path, runs: Sequence[Run], questions: Sequence[Question]) -> Path:
    out = out.resolve()
    if any(out.is_relative_to(run.folder) for run in runs):
        sys.exit(f"the sheet holds reference answers; put it outside the runs, not in {out}")
    known = {question.id for question in questions}
    answers: dict[str, dict[str, str]] = {}
    checkouts = {}
    for run in runs:
        for name, answer in run.answers().items():
            if name not in known:
                sys.exit(f"{name} is not in the question set; pass the run's --questions")
            answers.setdefault(name, {})[key(run, name, answer)] = answer
            checkouts[name] = Path(run.questions[name].checkout)
    count = sum(map(len, answers.values()))
    parts = [INSTRUCTIONS.format(count=count, grades=out / "grades.json")]
    for question in questions:
        if question.id in answers:
            parts.append(_section(question, checkouts[question.id], answers[question.id]))
    out.mkdir(parents=True, exist_ok=True)
    sheet = out / "sheet.md"
    sheet.write_text("\n".join(parts), errors="replace")
    return sheet


def _section(question: Question, checkout: Path, answers: dict[str, str]) -> str:
    lines = [f"## {question.id}", "", question.text, "", f"Reference: {question.answer}", ""]
    lines += [f"    {label}\t{label.source(checkout)}" for label in question.labels]
    # The keys are random, so their order is a shuffle.
    for its_key, answer in sorted(answers.items()):
        lines += ["", f"### Answer {its_key}", ""]
        lines += [f"> {line}" for line in answer.splitlines()]
    return "\n".join(lines) + "\n"


def read_grades(places: Sequence[Path]) -> dict[str, Grade]:
    """The grades by key, from sheets' folders or from JSON files."""
    grades = {}
    for place in places:
        file = place / "grades.json" if place.is_dir() else place
        try:
            for its_key, grade in json.loads(file.read_bytes()).items():
                if not isinstance(grade["right"], bool):
                    raise ValueError(f"`right` of {its_key} is neither true nor false")
                grades[its_key] = Grade(grade["right"], grade.get("why", ""))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            sys.exit(f"{file} is not in the form that the sheet gives: {error}")
    return grades
