"""Judge one answer to one exercise. Nothing is shown or saved, so a grader can call it too."""

import dis
import inspect
import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from itertools import pairwise
from types import CodeType
from typing import Any, Literal

from react_course.practice.catalog import Exercise, find_exercise
from react_course.practice.trial import Failure, Trial, crash, shown
from react_course.practice.watchdog import Watchdog

BLANK = "____"
UNWRITTEN = "Replace `raise NotImplementedError` with your code."


@dataclass(frozen=True)
class Result:
    id: str
    status: Literal["passed", "not attempted", "failed"]
    mistake: str = ""  # a short name that stays the same, for counting over a class
    advice: str = ""  # Markdown
    input: str = ""
    expected: str = ""
    actual: str = ""

    @property
    def passed(self) -> bool:
        return self.status == "passed"


class Discard(io.TextIOBase):
    """Swallows what an answer prints, which in an endless loop would flood the notebook."""

    def write(self, text: str) -> int:
        return len(text)


def code_of(answer: Any) -> Iterator[CodeType]:
    """The code of a function or of a class's methods, with that of the functions nested in them."""
    if isinstance(answer, CodeType):
        yield answer
        parts = [constant for constant in answer.co_consts if isinstance(constant, CodeType)]
    else:
        functions = vars(answer).values() if inspect.isclass(answer) else [answer]
        parts = [f.__code__ for f in map(inspect.unwrap, functions) if inspect.isfunction(f)]
    for part in parts:
        yield from code_of(part)


def is_unwritten(error: BaseException) -> bool:
    return type(error) is NotImplementedError or (isinstance(error, NameError) and error.name == BLANK)


def borrowed(id: str, name: str) -> Result:
    advice = f"This uses the course's finished `{name}`. The exercise is to write that part yourself."
    return Result(id, "failed", "used_finished_version", advice)


def run_check(exercise: Exercise, answer: Any) -> Result:
    id, trial = exercise.id, Trial(exercise.id)
    forbidden = {next(code_of(function)) for function in exercise.finished}
    if copied := forbidden.intersection(code_of(getattr(answer, "func", answer))):
        return borrowed(id, copied.pop().co_name)
    home = getattr(answer, "__module__", None) or ""
    watchdog = Watchdog({"__main__"} if home.startswith("react_course") else {"__main__", home}, forbidden)
    failure = None
    try:
        with redirect_stdout(Discard()), watchdog.watching():  # type: ignore[type-var]
            exercise.test(trial, answer)
    except Failure as found:
        failure = found
    except (Exception, SystemExit) as error:
        if is_unwritten(error):
            return Result(id, "not attempted", advice=UNWRITTEN)
        advice = f"The check could not use your result ({shown(error)}). Is it of the type that is asked for?"
        failure = Failure("unusable_result", advice, actual=trial.actual) if trial.actual else crash(error)
    if watchdog.borrowed:
        return borrowed(id, watchdog.borrowed)
    if watchdog.out_of_memory:
        advice = "Your code took ever more memory, so it was stopped. Does a loop add something to itself?"
        failure = Failure("runaway_memory", advice, "a result", "still growing")
    elif watchdog.halted:
        advice = "Your code did not finish, so it was stopped. What makes each loop end, even on this input?"
        failure = Failure("endless_loop", advice, "a result", "still running")
    if failure:
        return Result(
            id, "failed", failure.mistake, failure.advice, trial.input, failure.expected, failure.actual
        )
    return Result(id, "passed")


def is_only_a_stub(code: CodeType) -> bool:
    """Whether it can still reach the stub's `raise`. Python drops one left behind after a `return`."""
    pairs = pairwise(dis.get_instructions(code))
    return any(one.argval == "NotImplementedError" and two.opname == "RAISE_VARARGS" for one, two in pairs)


def judge(id: str, answer: Any) -> Result:
    """Run an exercise's check on a learner's function or class."""
    exercise = find_exercise(id)
    if not callable(answer):
        advice = "Give `check` the function itself: its name, with no brackets after it."
        return Result(id, "failed", "not_a_function", advice, expected="a function", actual=shown(answer))
    if any(BLANK in code.co_names for code in code_of(answer)):
        return Result(
            id, "not attempted", advice=f"Fill in each `{BLANK}`, run that cell, then run this one."
        )
    result = run_check(exercise, answer)
    if result.status == "failed" and any(map(is_only_a_stub, code_of(answer))):
        return Result(id, "not attempted", advice=UNWRITTEN)
    return result
