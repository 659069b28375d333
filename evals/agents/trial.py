"""One conversation, from the task's message to its grade."""

from dataclasses import dataclass
from pathlib import Path

from evals.agents.arms import Kit, kit
from evals.agents.endpoint import Endpoint
from evals.agents.task import Task, carry_edits, scratch_copy
from evals.common import Row, Speedread


@dataclass
class Transcript:
    task: str
    kind: str
    arm: str
    model: str
    tools: list[Row]
    messages: list[Row]
    input_tokens: int = 0
    output_tokens: int = 0
    calls: int = 0
    passed: bool = False
    grader: str = ""


@dataclass(frozen=True)
class Trials:
    endpoint: Endpoint
    speedread: Speedread
    python: str
    turns: int

    def run(self, task: Task, arm: str, clone: Path) -> Transcript:
        with scratch_copy(clone) as copy:
            if task.is_bug:
                task.inject(copy)
            with kit(arm, copy, self.speedread, task.is_bug) as tools:
                opening = [
                    {"role": "system", "content": tools.system},
                    {"role": "user", "content": task.message()},
                ]
                model = self.endpoint.model
                record = Transcript(task.name, task.kind, arm, model, tools.tools, opening)
                reply = self._converse(record, tools)
            if reply is None:
                record.grader = f"no last reply in {self.turns} turns"
            elif task.is_bug:
                status, record.grader = self._test(task, copy, clone)
                record.passed = status == 0
            else:
                record.passed, record.grader = task.accepts(reply), ", ".join(task.answer)
        return record

    def _test(self, task: Task, edited: Path, clone: Path) -> tuple[int | None, str]:
        """Tests the fix in a second copy, since a shell can rewrite the tests in the first."""
        with scratch_copy(clone) as clean:
            task.inject(clean)
            carry_edits(edited, clean)
            return task.test(clean, self.python)

    def _converse(self, record: Transcript, tools: Kit) -> str | None:
        """The first reply that calls no tool, unless the turns run out."""
        for _ in range(self.turns):
            reply = self.endpoint.complete(record.messages, tools.tools)
            record.messages.append(reply.message)
            record.input_tokens += reply.input_tokens
            record.output_tokens += reply.output_tokens
            if not reply.message.get("tool_calls"):
                return str(reply.message.get("content") or "")
            for call in reply.message["tool_calls"]:
                text = tools.call(call["function"]["name"], call["function"]["arguments"])
                answer = {"role": "tool", "tool_call_id": call["id"], "content": text}
                record.messages.append(answer)
                record.calls += 1
        return None
