"""Every exercise and quiz item, found by its id. A lesson's file is imported when it is first needed."""

import difflib
import importlib
import pkgutil
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from react_course.agent.errors import ExplainedError
from react_course.folders import COURSE
from react_course.practice import lessons as lesson_files
from react_course.practice.questions import Question


class UnknownItem(ExplainedError, LookupError):
    """No exercise or quiz item has this id."""


@dataclass(frozen=True)
class Exercise:
    id: str
    test: Callable[..., None]
    hints: Sequence[str]
    finished: Sequence[Callable[..., Any]] = ()
    find_the_bug: bool = False
    fixed_answer: bool = False
    warm_up: bool = False  # code copied from a lesson passes, so a pass says little
    starter_lines: int = 0  # lines that the stub comes with, besides `raise NotImplementedError`


Item = TypeVar("Item", Exercise, Question)
EXERCISES: dict[str, Exercise] = {}
QUESTIONS: dict[str, Question] = {}


def register(item: Item, table: dict[str, Item]) -> None:
    if not re.fullmatch(r"\d\d\.[a-z][a-z0-9_]*", item.id):
        raise ValueError(f'{item.id!r} is not an id. Write the lesson, a dot and a name: "02.tool_name".')
    if table.setdefault(item.id, item) is not item:
        raise ValueError(f"The id {item.id} is used twice.")


def lessons() -> list[str]:
    """The numbers, such as "02", of the lessons that have practice."""
    return sorted(
        module.name.removeprefix("lesson_") for module in pkgutil.iter_modules(lesson_files.__path__)
    )


def notebooks(folder: str) -> dict[str, Path]:
    """A folder's notebooks by lesson number, without a learner's copies, such as 04_the_loop-Copy1."""
    paths = sorted((COURSE / folder).glob("*.ipynb"))
    return {path.name[:2]: path for path in paths if re.fullmatch(r"\d\d_[a-z_]+", path.stem)}


def of_lesson(lesson: str, table: dict[str, Item]) -> list[Item]:
    if lesson in lessons():
        importlib.import_module(f"{lesson_files.__name__}.lesson_{lesson}")
    return [item for item in table.values() if item.id.startswith(f"{lesson}.")]


def exercises(lesson: str | None = None) -> list[Exercise]:
    """One lesson's exercises, or all of them, in the order in which they are written."""
    return [item for number in ([lesson] if lesson else lessons()) for item in of_lesson(number, EXERCISES)]


def questions(lesson: str | None = None) -> list[Question]:
    return [item for number in ([lesson] if lesson else lessons()) for item in of_lesson(number, QUESTIONS)]


def find(id: str, table: dict[str, Item], kind: str) -> Item:
    if not isinstance(id, str):
        raise UnknownItem(f'The first argument must be the id of the {kind}, in quotes: "02.parser".')
    neighbours = [item.id for item in of_lesson(id[:2], table)]
    if id not in table:
        close = difflib.get_close_matches(id, neighbours, n=1)
        raise UnknownItem(f"There is no {kind} {id!r}." + (f" Did you mean {close[0]!r}?" if close else ""))
    return table[id]


def find_exercise(id: str) -> Exercise:
    return find(id, EXERCISES, "exercise")


def find_question(id: str) -> Question:
    return find(id, QUESTIONS, "quiz item")
