"""The sheet in which a teacher types marks. Grading adds rows and columns to it, and changes no cell."""

from collections.abc import Sequence
from pathlib import Path

from react_course.grading.assignment import Assignment
from react_course.grading.matching import Student, listed
from react_course.grading.spreadsheet import as_text, number_in, read_table, write_table

ALWAYS = ["adjustment", "days_late"]


class HandMarks:
    def __init__(self, path: Path, assignment: Assignment, students: Sequence[Student]) -> None:
        table = read_table(path, ["student"]) if path.exists() else [["student", "id"]]
        if not table or "student" not in table[0]:
            raise ValueError(f"{path.name} has lost its heading `student`. Put it back, or delete the file.")
        self.path, self.saved = path, table if path.exists() else []
        self.header = list(dict.fromkeys([*table[0], *assignment.by_hand, *ALWAYS, "comment"]))
        self.rows = [dict(zip(table[0], row, strict=True)) for row in table[1:]]
        self.columns, self.limits = [*assignment.by_hand, *ALWAYS], assignment.by_hand
        self.by_student = {student.name: self.row_for(student) for student in students}
        self.numbers = {name: self.numbers_in(row) for name, row in self.by_student.items()}
        unused = [row for row in self.rows if all(row is not own for own in self.by_student.values())]
        if lost := [row["student"] for row in unused if any(map(row.get, self.columns))]:
            print(
                f"{path.name} has marks for {listed(lost)}, who are not in this class. They are kept there."
            )

    def row_for(self, student: Student) -> dict[str, str]:
        """By name first, since a spreadsheet mangles ids. The id finds a student whose name has changed."""
        rows = [row for row in self.rows if row["student"] in (student.name, as_text(student.name))]
        rows = rows or [row for row in self.rows if student.id and row.get("id") == student.id]
        if len(rows) > 1:
            raise ValueError(f"{self.path.name} has {len(rows)} rows for {student.name}. Keep one.")
        if not rows:
            self.rows += (rows := [{"student": student.name, "id": student.id}])
        return rows[0]

    def numbers_in(self, row: dict[str, str]) -> dict[str, float]:
        numbers = {}
        for column in filter(row.get, self.columns):
            try:
                number = numbers[column] = number_in(row[column])
                if (number < 0 and column != "adjustment") or number > self.limits.get(column, number):
                    raise ValueError(f"{row[column]} is below 0, or more than it is worth")
            except ValueError as problem:
                raise ValueError(f"In {self.path.name}, {row['student']}'s {column}: {problem}.") from None
        return numbers

    def save(self, archive: Path) -> None:
        if self.saved[:1] != [self.header] or len(self.saved) <= len(self.rows):
            rows = [[row.get(column, "") for column in self.header] for row in self.rows]
            write_table([self.header, *rows], self.path, archive)
