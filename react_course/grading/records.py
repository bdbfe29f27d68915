"""Each student's files become one record, by the assignment's rules."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from react_course.grading.assignment import Assignment
from react_course.grading.copies import fingerprint
from react_course.grading.hand_ins import HandIn, Notebook, open_hand_in
from react_course.grading.journal import Journal
from react_course.grading.marking import Conditions, Marks, mark
from react_course.grading.matching import Student, listed
from react_course.grading.spreadsheet import as_number


@dataclass
class Attempt:
    notebook: str
    when: datetime | None
    marks: Marks
    days_late: float
    earned: float  # before any is taken off for lateness
    points: float
    fingerprint: str


@dataclass
class Record:
    student: Student
    by_hand: dict[str, float] = field(default_factory=dict)
    attempts: dict[str, Attempt] = field(default_factory=dict)  # the one that counts, by lesson
    notes: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)  # notes for the teacher alone
    score: float = 0

    @property
    def days_late(self) -> float:
        return max((attempt.days_late for attempt in self.attempts.values()), default=0)

    @property
    def passed(self) -> set[str]:
        return {id for a in self.attempts.values() for id, result in a.marks.results.items() if result.passed}


def lateness(attempt: Attempt, days_are_known: bool) -> str:
    days, cost = as_number(attempt.days_late), as_number(attempt.earned - attempt.points)
    note = f"late by {days} day{'s' * (days != '1')}" if days_are_known else "late by a day or more"
    return note if cost == "0" else f"{note}, which cost {cost} of its points"


@dataclass
class Grader:
    assignment: Assignment
    conditions: Conditions
    journal: Journal

    def attempt(self, notebook: Notebook, hand_in: HandIn, days_late: float | None) -> Attempt:
        file, code, files = notebook.file, notebook.code, hand_in.files_beside(notebook)
        place = Path(*file.parts[:-1])
        work = code.cells, code.prose, place, {path: hashlib.sha256(x).digest() for path, x in files.items()}
        if not (marks := self.journal.find(work)):
            self.journal.add(work, marks := mark(notebook.lesson, code, files, place, self.conditions))
        if days_late is None:
            days_late = self.assignment.days_late(file.when, file.late)
        earned = sum(self.assignment.worth(id) for id, result in marks.results.items() if result.passed)
        points = earned * self.assignment.share_kept(days_late)
        return Attempt(
            file.name, file.when, marks, days_late, earned, points, fingerprint(notebook.lesson, code)
        )

    def choose(self, attempts: list[Attempt]) -> tuple[Attempt, str]:
        def merit(attempt: Attempt) -> tuple[float, int, int]:
            statuses = [result.status for result in attempt.marks.results.values()]
            return attempt.points, statuses.count("passed"), statuses.count("failed")

        if self.assignment.attempt == "best":
            return max(attempts, key=merit), "the highest score"
        latest = max(attempt.when or datetime.min for attempt in attempts)
        last = [attempt for attempt in attempts if (attempt.when or datetime.min) == latest]
        return max(last, key=merit), "the latest" if len(
            last
        ) == 1 else "none is known to be later, so the best"

    def record_for(self, student: Student, by_hand: dict[str, float]) -> Record:
        record, rules, attempts = Record(student, by_hand), self.assignment, defaultdict(list)
        with ExitStack() as zips:
            hand_in = open_hand_in(student, zips)
            for notebook in hand_in.notebooks:
                if (title := notebook.lesson.title) in rules.lessons:
                    attempts[title].append(self.attempt(notebook, hand_in, by_hand.get("days_late")))
        record.notes += dict.fromkeys(hand_in.notes)
        for lesson, found in sorted(attempts.items()):
            record.attempts[lesson], reason = chosen, _ = self.choose(found)
            notes = list(chosen.marks.notes)
            if len(found) > 1:
                notes.append(f"{len(found)} versions; {reason} counts ({chosen.notebook})")
            if chosen.days_late:
                counted = bool(chosen.when and rules.due) or "days_late" in by_hand
                notes.append(lateness(chosen, counted))
            record.notes += [f"{lesson}: {note}" for note in notes]
            record.doubts += dict.fromkeys(
                f"{lesson}: {doubt}" for one in found for doubt in one.marks.doubts
            )
        if hand_in.notebooks and (missing := [lesson for lesson in rules.lessons if lesson not in attempts]):
            record.notes.append(f"{', '.join(missing)}: not handed in")
        if student.files and (unread := [name for name in rules.by_hand if name not in by_hand]):
            record.doubts.append(f"{', '.join(unread)}: not yet marked by hand")
        record.score = self.total(record)
        return record

    def total(self, record: Record) -> float:
        """Optional exercises can make up for a wrong answer, but not for lateness."""
        earned = sum(attempt.earned for attempt in record.attempts.values())
        kept = sum(attempt.points for attempt in record.attempts.values())
        points = kept * min(1, self.assignment.exercise_points / earned) if earned else 0
        return max(0, points + sum(number for name, number in record.by_hand.items() if name != "days_late"))


def note_copies(records: Sequence[Record]) -> None:
    alike: dict[tuple[str, str], list[Record]] = defaultdict(list)
    for record in records:
        for lesson, attempt in record.attempts.items():
            if attempt.fingerprint:
                alike[lesson, attempt.fingerprint].append(record)
    for (lesson, _), group in alike.items():
        for record in group if len(group) > 1 else []:
            others = listed((other.student.name for other in group if other is not record), 5)
            record.doubts.append(f"{lesson}: the same answers as {others}")


def grades_table(records: Sequence[Record], assignment: Assignment) -> list[list[str]]:
    ids, by_hand = assignment.ids, [*assignment.by_hand, "adjustment"]
    table = [["student", "score", "max_score", "notes", *ids, "id", "days_late", *by_hand]]
    for record in records:
        row = [record.student.name, as_number(record.score), as_number(assignment.max_score)]
        row += [" | ".join(record.doubts + record.notes), *(str(int(id in record.passed)) for id in ids)]
        row += [record.student.id, as_number(record.days_late)]
        table.append(
            row + [as_number(record.by_hand[name]) if name in record.by_hand else "" for name in by_hand]
        )
    return table
