"""Judge one answer to one exercise. Nothing is shown or saved, so a grader can call it too."""

import inspect
import io
from collections.abc import Iterator
from contextlib import redirect_stdout
from dataclasses import dataclass
from types import CodeType
from typing import Any, Literal

from react_course.practice.catalog import Exercise, find_exercise
from react_course.practice.trial import Failure, Trial, crash, shown, with_crash
from react_course.practice.watchdog import Watchdog

BLANK = "____"
UNWRITTEN = "Replace `raise NotImplementedError` with your code."
FELL_THROUGH = (
    "With this input, your code runs on to `raise NotImplementedError`. "
    "Delete that line, and make sure that every path ends in a `return`."
)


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


def lines_written(answer: Any) -> int:
    """How many lines of code an answer has, besides each `def` and the stub's `raise`."""
    return sum(
        len({line for _, _, line in code.co_lines()} - {None, code.co_firstlineno})
        - ("NotImplementedError" in code.co_names)
        for code in code_of(answer)
    )


def borrowed(id: str, name: str) -> Result:
    advice = f"This uses the course's finished `{name}`. The exercise is to write that part yourself."
    return Result(id, "failed", "used_finished_version", advice)


def run_check(exercise: Exercise, answer: Any, seed: str) -> Result:
    id, trial = exercise.id, Trial(exercise.id + seed)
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
        failure = with_crash(found, trial.error)
    except NotImplementedError:
        if lines_written(answer) <= exercise.starter_lines:
            return Result(id, "not attempted", advice=UNWRITTEN)
        failure = Failure("reached_the_stub", FELL_THROUGH, "a result", "raised NotImplementedError")
    except (Exception, SystemExit) as error:
        advice = f"The check could not use your result ({shown(error)}). Is it of the type that is asked for?"
        failure = Failure("unusable_result", advice, actual=trial.actual) if trial.actual else crash(error)
    if watchdog.borrowed:
        return borrowed(id, watchdog.borrowed)
    if watchdog.out_of_memory:
        advice = "Your code took ever more memory, so it was stopped. Does a loop add something to itself?"
        failure = Failure("runaway_memory", advice, "a result", "still growing")
    elif watchdog.slow_pattern:
        advice = (
            f"Your code did not finish, because this regular expression runs for too long:\n\n"
            f"```\n{watchdog.slow_pattern}\n```\n\n"
            "A repeat inside a repeat, as in `(.*\\s*)*`, can divide a text in countless ways, and when "
            "nothing matches it tries them all. To cross line breaks, write `(.*?)` and pass `re.DOTALL`."
        )
        failure = Failure("slow_pattern", advice, "a result", "still running")
    elif watchdog.halted:
        advice = "Your code did not finish, so it was stopped. What makes each loop end, even on this input?"
        failure = Failure("endless_loop", advice, "a result", "still running")
    if failure:
        return Result(
            id, "failed", failure.mistake, failure.advice, trial.input, failure.expected, failure.actual
        )
    return Result(id, "passed")


def judge(id: str, answer: Any, seed: str = "") -> Result:
    """Run an exercise's check on a learner's function or class. Another seed gives other inputs."""
    exercise = find_exercise(id)
    if not callable(answer):
        advice = "Give `check` the function itself: its name, with no brackets after it."
        return Result(id, "failed", "not_a_function", advice, expected="a function", actual=shown(answer))
    if any(BLANK in code.co_names for code in code_of(answer)):
        return Result(
            id, "not attempted", advice=f"Fill in each `{BLANK}`, run that cell, then run this one."
        )
    return run_check(exercise, answer, seed)
