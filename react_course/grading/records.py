"""Grade the class: each student's files become one record."""

import asyncio
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field

from react_course.grading.code import code_cells, read_code
from react_course.grading.journal import Journal
from react_course.grading.kernel import Limits
from react_course.grading.lessons import course_lessons, lesson_of
from react_course.grading.marking import Marks, mark
from react_course.grading.sandbox import Sandbox
from react_course.grading.uploads import Unreadable, Upload, unzipped


@dataclass
class Record:
    student: str
    marks: dict[str, Marks] = field(default_factory=dict)  # by lesson
    notes: list[str] = field(default_factory=list)

    @property
    def score(self) -> int:
        return sum(marks.score for marks in self.marks.values())


def notebooks_in(files: Sequence[Upload]) -> list[Upload]:
    """A student who hands in the whole course folder is graded on its exercises/ alone."""
    found = [file for file in files if file.may_be_a_notebook]
    if any("exercises" in file.parts for file in found):
        return [file for file in found if file.parts[-2:-1] not in [("notebooks",), ("solutions",)]]
    return found


@dataclass
class Grader:
    sandbox: Sandbox
    limits: Limits
    journal: Journal
    lessons: Sequence[str]  # those to mark; any other notebook is passed over

    async def marks_for(self, notebook: Upload) -> Marks | None:
        code = read_code(code_cells(notebook.read()))
        if (lesson := lesson_of(code)).title not in self.lessons:
            return None
        if not (marks := self.journal.find(code.cells)):
            marks = await mark(lesson, code, self.sandbox, self.limits)
            self.journal.add(code.cells, marks)
        return marks

    async def record_for(self, student: str, uploads: Sequence[Upload]) -> Record:
        record, files = Record(student), []
        versions: dict[str, list[tuple[str, Marks]]] = {}
        with ExitStack() as zips:
            for upload in uploads:
                try:
                    files += zips.enter_context(unzipped(upload))
                except Unreadable as problem:
                    record.notes.append(f"{upload.name} {problem}")
            for notebook in notebooks_in(files):
                try:
                    if marks := await self.marks_for(notebook):
                        versions.setdefault(marks.lesson, []).append((notebook.name, marks))
                except Unreadable as problem:
                    record.notes.append(f"{notebook.name} {problem}")
        for lesson, found in sorted(versions.items()):
            name, record.marks[lesson] = max(found, key=lambda pair: (pair[1].score, pair[1].attempted))
            record.notes += [f"{lesson}: {note}" for note in record.marks[lesson].notes]
            if len(found) > 1:
                record.notes.append(f"{lesson}: {len(found)} versions; the highest score counts ({name})")
        if not notebooks_in(files) and not record.notes:
            record.notes.append(f"no notebook, only {', '.join(file.name for file in uploads[:3])}")
        return record

    async def records(
        self, roster: dict[str, list[Upload]], jobs: int, done: Callable[[], object]
    ) -> list[Record]:
        waiting, records = iter(roster.items()), {}

        async def work() -> None:
            for student, uploads in waiting:
                records[student] = await self.record_for(student, uploads)
                done()

        await asyncio.gather(*(work() for _ in range(jobs)))
        return [records[student] for student in roster]


def lessons_attempted(records: Sequence[Record]) -> list[str]:
    """Those that seem to have been set. An untouched notebook is no sign of it, nor a few working ahead."""
    handed_in = [marks for record in records for marks in record.marks.values()]
    attempted = [marks for marks in handed_in if marks.attempted]
    takers = Counter(marks.lesson for marks in attempted or handed_in)
    return sorted(lesson for lesson, count in takers.items() if 5 * count >= max(takers.values()))


def count_only(lessons: Sequence[str], records: Sequence[Record]) -> None:
    """Keep each student's marks for these lessons, and note those that are missing or left out."""
    for record in records:
        if extra := [name for name, marks in record.marks.items() if marks.attempted and name not in lessons]:
            record.notes.append(f"{', '.join(extra)}: not counted, as few of the class attempted it")
        record.marks = {lesson: marks for lesson, marks in record.marks.items() if lesson in lessons}
        if missing := [lesson for lesson in lessons if lesson not in record.marks]:
            record.notes.append(f"{', '.join(missing)}: not handed in")


def exercise_ids(lessons: Sequence[str]) -> list[str]:
    """Each is worth one mark."""
    return [id for lesson in lessons for id in course_lessons()[lesson].answers]
