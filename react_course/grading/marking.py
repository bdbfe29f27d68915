"""Mark one notebook. Trouble that ends a kernel costs one step: a new kernel goes on without it."""

import ast
import re
import time
from dataclasses import dataclass, field

from react_course.agent.errors import ExplainedError
from react_course.grading.code import Code, Statement
from react_course.grading.kernel import Kernel, Limits, Stopped, fresh_kernel
from react_course.grading.lessons import Lesson
from react_course.grading.plan import IMPORTS, Check, plan_for
from react_course.grading.sandbox import Sandbox
from react_course.practice.judging import Result
from react_course.publishing.stubs import BEGIN

PREAMBLE_SECONDS = 120
STEPS_OF_TIME = 60  # a whole notebook may take this many times the limit of one step
CAUSES = {
    "loop": ("endless_loop", "has an endless loop, and was stopped"),
    "flood": ("endless_loop", "has runaway output from an endless loop, and was stopped"),
    "time": ("timed_out", "timed out after {seconds:g} s (an endless loop, or a long wait)"),
    "memory": ("out_of_memory", "used too much memory, and was stopped"),
    "output": ("", "has runaway output, which was discarded"),
    "input": ("called_input", "calls input(), which nobody is there to answer"),
    "exit": ("called_exit", "calls exit"),
    "crash": ("ended_python", "made Python exit or crash"),
    "tampering": ("changed_the_check", "changes the course's check"),
    "late": ("timed_out", "was not reached before the whole notebook timed out"),
}


@dataclass
class Marks:
    lesson: str
    results: dict[str, Result]
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> int:
        return sum(result.passed for result in self.results.values())

    @property
    def attempted(self) -> bool:
        return any(result.status != "not attempted" for result in self.results.values())


class Marking:
    def __init__(self, lesson: Lesson, code: Code, limits: Limits) -> None:
        self.lesson, self.code, self.limits, self.plan = lesson, code, limits, plan_for(lesson, code)
        self.replies: dict[Statement | Check, dict[str, str]] = {}
        self.fatal: set[Statement | Check] = set()
        self.checked: set[tuple[Check, bool]] = set()
        self.deadline = time.monotonic() + STEPS_OF_TIME * limits.seconds

    async def carry_out(self, kernel: Kernel, step: Statement | Check, *request: object) -> None:
        try:
            self.replies[step] = await kernel.ask(*request)
        except Stopped as stop:
            self.replies[step] = {"cause": str(stop)}
            self.fatal.add(step)
            raise
        if self.replies[step].get("cause") == "memory":  # what it took may still be held
            self.fatal.add(step)
            raise Stopped("memory")

    async def run(self, kernel: Kernel, statement: Statement) -> None:
        if statement not in self.fatal and time.monotonic() < self.deadline:
            watched = not isinstance(statement.node, IMPORTS)
            await self.carry_out(kernel, statement, "run", statement.source, watched)

    async def check(self, kernel: Kernel, check: Check, last: bool) -> None:
        if (check, last) not in self.checked and self.replies.get(check, {}).get("status") != "passed":
            self.checked.add((check, last))
            await self.carry_out(kernel, check, "check", check.id, check.name)

    async def work_through(self, kernel: Kernel) -> None:
        for step in self.plan.steps:
            await (self.check(kernel, step, False) if isinstance(step, Check) else self.run(kernel, step))
        # A cell that was moved above one that it needs gets another turn, for as long as that helps.
        waiting = self.waiting_for_a_name()
        while waiting:
            for statement in waiting:
                await self.run(kernel, statement)
            waiting = still if len(still := self.waiting_for_a_name()) < len(waiting) else []
        for check in self.plan.checks:
            await self.check(kernel, check, True)

    def waiting_for_a_name(self) -> list[Statement]:
        failed = [step for step, reply in self.replies.items() if reply.get("error") == "NameError"]
        return [step for step in failed if isinstance(step, Statement)]

    def explain(self, cause: str) -> str:
        return CAUSES.get(cause, CAUSES["crash"])[1].format(**vars(self.limits))

    def result(self, id: str, name: str) -> Result:
        reply = next((self.replies.get(c, {"cause": "late"}) for c in self.plan.checks if c.id == id), None)
        if reply is None or reply.get("status") == "not attempted":
            for cell, problem in self.code.broken.items():
                if re.search(rf"(def|class) +{name}\b", self.code.cells[cell - 1]):
                    return Result(
                        id, "failed", "syntax_error", "Python cannot read this cell.", actual=problem
                    )
            return Result(id, "not attempted")
        if reply.get("status") == "passed" and reply.get("id") == id:
            return Result(id, "passed")
        if mistake := CAUSES.get(cause := reply.get("cause", ""), ("",))[0]:
            return Result(
                id, "failed", mistake, f"Your answer {self.explain(cause)}.", reply.get("input", "")
            )
        details = [reply.get(key, "") for key in ("advice", "input", "expected", "actual")]
        return Result(id, "failed", reply.get("mistake") or f"raised_{reply.get('error')}", *details)

    def notes(self) -> list[str]:
        notes = [f"code cell {cell} has a syntax error: {why}" for cell, why in self.code.broken.items()]
        for step, reply in self.replies.items():
            where = step.id if isinstance(step, Check) else f"code cell {step.cell}"
            if reply.get("cause"):
                notes.append(f"{where} {self.explain(reply['cause'])}")
            elif (
                isinstance(step, Statement)
                and "error" in reply
                and step.names
                and step.source in self.plan.own
            ):
                notes.append(f"{where} {reply.get('actual', '')[:100]}")
        if time.monotonic() > self.deadline:
            notes.append("the notebook as a whole timed out")
        if any("check" in s.names and not isinstance(s.node, ast.ImportFrom) for s in self.code.statements):
            notes.append("redefines check, which has no effect on the marks")
        if any(BEGIN in cell for cell in self.code.cells):
            notes.append("has the markers of the course's own solutions")
        return list(dict.fromkeys(notes))


async def mark(lesson: Lesson, code: Code, sandbox: Sandbox, limits: Limits) -> Marks:
    marking = Marking(lesson, code, limits)
    while not all((check, True) in marking.checked for check in marking.plan.checks):
        async with fresh_kernel(sandbox, limits) as kernel:
            try:
                ready = await kernel.ask(
                    "prepare", lesson.title[:2], marking.plan.preamble, seconds=PREAMBLE_SECONDS
                )
            except Stopped as stop:
                ready = {"actual": marking.explain(str(stop))}
            if "actual" in ready:  # no fault of the student's, so it must not become their zero
                raise ExplainedError(f"The course's own code for {lesson.title} {ready['actual']}.")
            try:
                await marking.work_through(kernel)
                break
            except Stopped:
                continue
    results = {id: marking.result(id, name) for id, name in lesson.answers.items()}
    return Marks(lesson.title, results, marking.notes())
