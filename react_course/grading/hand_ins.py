"""Sort a student's files into exercise notebooks and the files that go with them. Nothing is run."""

import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from react_course.grading.code import Code, read_notebook
from react_course.grading.lessons import Lesson, lesson_of
from react_course.grading.matching import Student
from react_course.grading.uploads import MAX_FILE_MB, MB, Unreadable, Upload, unzipped

RESUBMITTED = re.compile(r"(-\d+| ?\(\d+\))(?=\.\w+$)")  # as in mymath-1.py


@dataclass(frozen=True)
class Notebook:
    file: Upload
    lesson: Lesson
    code: Code


@dataclass
class HandIn:
    notebooks: list[Notebook] = field(default_factory=list)
    others: list[Upload] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def files_beside(self, notebook: Notebook) -> dict[Path, bytes]:
        """Those that had been handed in by the time that it was, up to the limit on size."""
        files, room = {}, MAX_FILE_MB * MB
        for file in sorted(
            self.others, key=lambda file: (file.when or datetime.min, not file.name.endswith(".py"))
        ):
            if file.when and notebook.file.when and file.when > notebook.file.when:
                continue
            try:
                if (room := room - len(content := file.read())) < 0:
                    raise Unreadable(f"is past the limit of {MAX_FILE_MB} MB for a student's files")
            except Unreadable as problem:
                self.notes.append(f"{file.name} {problem}")
                continue
            files[Path(*file.parts)] = content
        return {
            path.with_name(RESUBMITTED.sub("", path.name) or path.name): x for path, x in files.items()
        } | files


def open_hand_in(student: Student, zips: ExitStack) -> HandIn:
    """Of the whole course folder, only the notebooks in exercises/ count."""
    hand_in, files = HandIn(), list[Upload]()
    for upload in student.files:
        try:
            files += zips.enter_context(unzipped(upload))
        except Unreadable as problem:
            hand_in.notes.append(f"{upload.name} {problem}")
    if any("exercises" in file.parts for file in files):
        files = [file for file in files if file.parts[-2:-1] not in [("notebooks",), ("solutions",)]]
    hand_in.others = [file for file in files if not file.may_be_a_notebook]
    for file in (file for file in files if file.may_be_a_notebook):
        try:
            code = read_notebook(file.read())
            hand_in.notebooks.append(Notebook(file, lesson_of(code), code))
        except Unreadable as problem:
            hand_in.notes.append(f"{file.name} {problem}")
    if not hand_in.notebooks and not hand_in.notes:
        names = ", ".join(file.name for file in student.files[:3])
        hand_in.notes.append(f"no notebook, only {names}" if names else "nothing handed in")
    return hand_in
