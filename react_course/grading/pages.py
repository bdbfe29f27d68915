"""The two kinds of web page: feedback for one student, and a report on the class."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, FileSystemLoader

from react_course.grading.records import Record
from react_course.practice.judging import Result
from react_course.widgets.cards import from_markdown

COMMONEST = 15
TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, trim_blocks=True
)
TEMPLATES.filters["markdown"] = from_markdown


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


def write_pages(records: Sequence[Record], ids: Sequence[str], report: Path, feedback: Path) -> None:
    names = file_names([record.student for record in records])
    outcomes = {id: Counter[str]() for id in ids}
    mistakes: dict[tuple[str, str], list[tuple[str, Result]]] = {}
    for record in records:
        render("feedback.html", feedback / names[record.student], record=record, most=len(ids))
        for result in (result for marks in record.marks.values() for result in marks.results.values()):
            outcomes[result.id][result.status] += 1
            if result.status == "failed":
                mistakes.setdefault((result.id, result.mistake), []).append((record.student, result))
    render(
        "report.html",
        report,
        records=records,
        outcomes=outcomes,
        commonest=sorted(mistakes.values(), key=len, reverse=True)[:COMMONEST],
        links={student: quote(f"{feedback.name}/{name}") for student, name in names.items()},
    )
