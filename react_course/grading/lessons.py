"""The course's own exercise notebooks, and which of them a submission is."""

import json
import re
from dataclasses import dataclass
from functools import cache

from react_course.folders import COURSE
from react_course.grading.code import Code, read_notebook
from react_course.grading.uploads import Unreadable
from react_course.publishing.build import fresh_exercises, holds_work
from react_course.publishing.notebook_files import lessons_in


@dataclass(frozen=True)
class Lesson:
    title: str  # such as "02_the_parser"
    given: Code  # what the student started from
    answers: dict[str, str]  # each exercise's id, and the name of its answer


@cache
def course_lessons() -> dict[str, Lesson]:
    """Taken from solutions/, since the teacher may have worked in exercises/."""
    notebooks = {p: json.dumps(fresh_exercises(p)).encode() for p in lessons_in(COURSE / "solutions")}
    if not notebooks and not any(map(holds_work, built := lessons_in(COURSE / "exercises"))):
        notebooks = {path: path.read_bytes() for path in built}  # as on Gradescope
    lessons = {}
    for path, content in notebooks.items():
        given = read_notebook(content)
        answers = dict(filter(None, (statement.asks("check") for statement in given.statements)))
        lessons[path.stem] = Lesson(path.stem, given, answers)
    if not lessons:
        raise ValueError("Grading needs the whole course, and this copy has no solutions/.")
    return lessons


def lessons_numbered(numbers: str) -> list[str]:
    """The titles that text such as "1-3,5" stands for."""
    titles, chosen = {int(title[:2]): title for title in course_lessons()}, set[int]()
    for part in numbers.split(","):
        ends = re.fullmatch(r"\s*(\d\d?)(?:[-–](\d\d?))?\s*", part)
        span = set(range(int(ends[1]), int(ends[2] or ends[1]) + 1)) if ends else set()
        if not span or {min(span), max(span)} - titles.keys():  # between its ends, a number may be unused
            raise ValueError(
                f"Lessons are numbers from {min(titles)} to {max(titles)}, as in 1-3,5, and not {part!r}."
            )
        chosen |= span & titles.keys()
    return [titles[number] for number in sorted(chosen)]


def lesson_of(code: Code) -> Lesson:
    """The lesson with the most exercises that the code checks, asks a hint for or answers."""
    text, names = "\n".join(code.cells), {name for statement in code.statements for name in statement.names}
    checked = any(statement.asks("check") for statement in code.statements)
    if not checked and any(statement.asks("quiz") for statement in code.statements):
        raise Unreadable("is a lesson from notebooks/, not its exercises")

    def evidence(lesson: Lesson) -> int:
        return sum((id in text) + (name in names) for id, name in lesson.answers.items())

    best = max(course_lessons().values(), key=evidence)
    if not evidence(best):
        raise Unreadable("has none of the course's exercises")
    return best
