"""The two kinds of web page: feedback for one student, and a report on the class."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader

from react_course.grading.assignment import Assignment
from react_course.grading.records import Record
from react_course.grading.spreadsheet import as_number
from react_course.practice.judging import Result
from react_course.widgets.cards import from_markdown

COMMONEST = 15
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
TEMPLATES.filters |= {"markdown": from_markdown, "number": as_number}


def render(template: str, path: Path, **values: object) -> None:
    path.write_text(TEMPLATES.get_template(template).render(values), encoding="utf-8", errors="replace")


def file_names(students: Sequence[str]) -> dict[str, str]:
    """A name for each student's feedback that every system allows, and that no other student has."""
    names, taken = {}, Counter[str]()
    for student in students:
        stem = re.sub(r"[^\w -]", "_", student)[:50].strip()
        taken[stem.casefold()] += 1
        number = taken[stem.casefold()]
        names[student] = f"{stem} ({number}) feedback.html" if number > 1 else f"{stem} feedback.html"
    return names


def write_feedback(
    records: Sequence[Record], assignment: Assignment, comments: dict[str, str], folder: Path
) -> dict[str, str]:
    """Returns a link to each page, from beside the folder."""
    names = file_names([record.student.name for record in records])
    for stale in list(folder.glob("* feedback.html")):
        stale.unlink()
    for record in records:
        name = record.student.name
        render("feedback.html", folder / names[name], record=record, rules=assignment, comment=comments[name])
    return {student: quote(f"{folder.name}/{name}") for student, name in names.items()}


def write_report(
    records: Sequence[Record], assignment: Assignment, links: dict[str, str], strays: list[str], path: Path
) -> None:
    outcomes = {id: Counter[str]() for id in assignment.ids}
    mistakes: dict[tuple[str, str], list[tuple[str, Result]]] = {}
    for record in records:
        for result in (result for one in record.attempts.values() for result in one.marks.results.values()):
            outcomes[result.id][result.status] += 1
            if result.status == "failed":
                mistakes.setdefault((result.id, result.mistake), []).append((record.student.name, result))
    commonest = sorted(mistakes.values(), key=len, reverse=True)[:COMMONEST]
    values = {"outcomes": outcomes, "commonest": commonest, "links": links, "strays": strays}
    render("report.html", path, records=records, rules=assignment, **values)
