"""Mark one notebook. Trouble that ends a sitting costs one step: a new sitting goes on without it."""

import re
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from react_course.grading.code import Code
from react_course.grading.exam.sandbox import Sandbox
from react_course.grading.exam.sitting import Limits, sitting
from react_course.grading.lessons import Lesson
from react_course.grading.plan import plan_for
from react_course.practice.catalog import find_exercise
from react_course.practice.judging import Result
from react_course.publishing.stubs import BEGIN

STEPS_OF_TIME = 60  # a whole notebook may take this many times the limit of one step
CAUSES = {
    "time": ("timed_out", "timed out after {seconds:g} s (an endless loop, or a long wait)"),
    "memory": ("out_of_memory", "used too much memory, and was stopped"),
    "crash": ("ended_python", "made Python exit or crash"),
}
MACHINERY = re.compile(
    r"react_course(\.| import )(practice|grading|notebook)|__globals__|_getframe|currentframe|settrace"
)
OVERRULED = "This passes the notebook's check, but not with other inputs of the same kind."


@dataclass(frozen=True)
class Conditions:
    sandbox: Sandbox
    limits: Limits
    seed: str


@dataclass
class Marks:
    lesson: str
    results: dict[str, Result]
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes for the teacher alone


def holds_definition(text: str, name: str) -> bool:
    return bool(re.search(rf"(def|class) +{name}\b", text))


class Marking:
    def __init__(self, lesson: Lesson, code: Code, conditions: Conditions) -> None:
        self.lesson, self.code, self.conditions = lesson, code, conditions
        self.plan = plan_for(lesson, code)
        self.replies: dict[str, dict[str, str]] = {}  # by step, such as "run 3" or "check 04.loop last"
        self.deadline = time.time() + STEPS_OF_TIME * conditions.limits.seconds

    def checks(self, id: str) -> list[dict[str, str]]:
        return [reply for step, reply in self.replies.items() if step.startswith(f"check {id} ")]

    def has_passed(self, id: str) -> bool:
        return any(reply.get("verdict") == "passed" for reply in self.checks(id))

    def job(self) -> dict[str, Any]:
        ids = self.lesson.answers
        return {
            "lesson": self.lesson.title[:2],
            "answers": ids,
            "seed": self.conditions.seed,
            "preamble": self.plan.preamble,
            "steps": [statement.source for statement in self.plan.steps],
            "deadline": self.deadline,
            "skip": [step for step, reply in self.replies.items() if "cause" in reply or "check" in step],
            "passed": [id for id in ids if self.has_passed(id)],
            "examined": [id for id in ids if any({"cause", "verdict"} & set(r) for r in self.checks(id))],
        }

    def explain(self, cause: str) -> str:
        return CAUSES[cause][1].format(**vars(self.conditions.limits))

    def is_untouched(self, id: str, name: str) -> bool:
        """A stub with a bug to find fails its check, though nobody has tried it."""
        changed = name in self.plan.rewritten or any(id in source for source in self.plan.own)
        return find_exercise(id).find_the_bug and not changed

    def result(self, id: str, name: str) -> Result:
        if self.has_passed(id):
            return Result(id, "passed")
        failures = [reply for reply in self.checks(id) if reply.get("status") != "not attempted"]
        if not failures or self.is_untouched(id, name):
            for cell, problem in self.code.broken.items():
                if holds_definition(self.code.cells[cell - 1], name):
                    return Result(
                        id, "failed", "syntax_error", "Python cannot read this cell.", actual=problem
                    )
            return Result(id, "not attempted")
        reply = failures[-1]
        if cause := reply.get("cause"):
            return Result(id, "failed", CAUSES[cause][0], f"Your answer {self.explain(cause)}.")
        mistake, advice, *rest = (
            reply.get(k, "") for k in ("mistake", "advice", "input", "expected", "actual")
        )
        return Result(
            id, "failed", mistake, f"{OVERRULED}\n\n{advice}" if "verdict" in reply else advice, *rest
        )

    def notes(self) -> list[str]:
        notes = [f"code cell {cell} has a syntax error: {why}" for cell, why in self.code.broken.items()]
        for step, reply in self.replies.items():
            match step.split():
                case ["check", id, _] if "cause" in reply and not self.has_passed(id):
                    notes.append(f"{id} {self.explain(reply['cause'])}")
                case ["run", place]:
                    statement = self.plan.steps[int(place)]
                    if "cause" in reply:
                        notes.append(f"code cell {statement.cell} {self.explain(reply['cause'])}")
                    elif "error" in reply and statement.names and statement.source in self.plan.own:
                        notes.append(f"code cell {statement.cell} {reply.get('actual', '')[:100]}")
        if time.time() > self.deadline:
            notes.append("the notebook as a whole timed out")
        for id, name in self.lesson.answers.items():
            misplaced = holds_definition(self.code.prose, name) > holds_definition(
                self.lesson.given.prose, name
            )
            if misplaced and not self.has_passed(id):
                notes.append(f"{id} has an answer in a Markdown or raw cell, where it does not run")
        return list(dict.fromkeys(notes))

    def doubts(self) -> list[str]:
        doubts = [
            f"{id} passes the notebook's check but not yours: it fits the inputs, or the check was changed"
            for id in self.lesson.answers
            if any("verdict" in reply for reply in self.checks(id)) and not self.has_passed(id)
        ]
        for statement in (s for s in self.code.statements if s.source in self.plan.own):
            if MACHINERY.search(statement.source) or statement.defines("check"):
                doubts.append(f"code cell {statement.cell} reaches into the checks, and may be tampering")
        if any(BEGIN in cell for cell in self.code.cells):
            doubts.append("has the markers of the course's own solutions")
        return list(dict.fromkeys(doubts))


def mark(
    lesson: Lesson, code: Code, files: Mapping[Path, bytes], place: Path, conditions: Conditions
) -> Marks:
    marking = Marking(lesson, code, conditions)
    while marking.plan.own and "end" not in marking.replies:
        with sitting(marking.job(), files, place, conditions.sandbox, conditions.limits) as exam:
            for step, reply in exam.replies():
                marking.replies[step] = reply | (marking.replies.get(step, {}) if "cause" in reply else {})
    results = {id: marking.result(id, name) for id, name in lesson.answers.items()}
    return Marks(lesson.title, results, marking.notes(), marking.doubts())
