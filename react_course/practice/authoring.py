"""All that a file in practice/ needs to import. See docs/contributing.md."""

from collections.abc import Callable, Sequence
from typing import Any

from react_course.practice.catalog import EXERCISES, QUESTIONS, Exercise, register
from react_course.practice.questions import Blank, Choice, Matching, Ordering
from react_course.practice.trial import Trial

__all__ = ["Answer", "Trial", "blank", "choice", "exercise", "matching", "ordering"]

Answer = Callable[..., Any]
Test = Callable[[Trial, Any], None]


def exercise(
    id: str,
    *,
    hints: Sequence[str],
    finished: Sequence[Callable[..., Any]] = (),
    find_the_bug: bool = False,
    fixed_answer: bool = False,
    warm_up: bool = False,
    starter_lines: int = 0,
) -> Callable[[Test], Test]:
    """Make the decorated function the check of an exercise."""

    def decorate(test: Test) -> Test:
        item = Exercise(id, test, hints, finished, find_the_bug, fixed_answer, warm_up, starter_lines)
        register(item, EXERCISES)
        return test

    return decorate


def choice(id: str, question: str, *, right: tuple[str, str], wrong: dict[str, str]) -> None:
    """Multiple choice. Each choice comes with its explanation."""
    number = sum(isinstance(item, Choice) and item.id[:2] == id[:2] for item in QUESTIONS.values())
    register(Choice(id, question, right, wrong, number), QUESTIONS)


def matching(id: str, question: str, *, pairs: dict[str, tuple[str, str]]) -> None:
    """Each term comes with its match and an explanation."""
    if len({match for match, _ in pairs.values()}) != len(pairs) or len(pairs) < 3:
        raise ValueError(f"{id} needs three or more pairs, each with a match of its own.")
    register(Matching(id, question, pairs), QUESTIONS)


def ordering(id: str, question: str, *, steps: dict[str, str]) -> None:
    """The steps in their right order, each with the reason for its place."""
    if len(steps) < 3:
        raise ValueError(f"{id} needs three or more steps.")
    register(Ordering(id, question, steps), QUESTIONS)


def blank(
    id: str, question: str, *, answers: Sequence[str], why: str, wrong: dict[str, str], nudge: str
) -> None:
    """A typed answer. `wrong` explains the likely slips, and `nudge` meets any other."""
    register(Blank(id, question, answers, why, wrong, nudge), QUESTIONS)
