"""Fill in the gradebook that a platform exported, so that it can be imported again."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from react_course.grading.matching import listed
from react_course.grading.records import Record
from react_course.grading.roster import Roster, squeezed
from react_course.grading.spreadsheet import as_number, heading, number_in

# An assignment's heading: "Week 2 (4711)" in Canvas, "Week 2 [Total Pts: 10 Score] |4711" in Blackboard.
HEADINGS = {
    "canvas": re.compile(r"(?P<title>.+) \(\d+\)"),
    "blackboard": re.compile(
        r"(?P<title>.+?) \[Total Pts: (?P<most>[^\]]+?) ?(?P<shown_as>[A-Za-z/]*)\] ?\|\d+"
    ),
    "moodle": re.compile(r"(?i)(?P<title>grade)"),
}
IDENTITY = {
    "student",
    "lastname",
    "firstname",
    "id",
    "sisuserid",
    "sisloginid",
    "integrationid",
    "rootaccount",
}
IDENTITY |= {"section", "username", "studentid"}
UNMARKED = {"", "-", "needs grading", "in progress"}
EXCUSED = {"ex", "exempt"}


@dataclass
class Gradebook:
    roster: Roster
    column: int
    most: float  # what the platform says that the assignment is worth

    @property
    def title(self) -> str:
        return self.roster.table[0][self.column]

    def filled(self, records: Sequence[Record], max_score: float, blame_absence: bool) -> list[list[str]]:
        """Other assignments are left out, so that importing it cannot undo a later change to them."""
        table = [list(row) for row in self.roster.table]
        for record in records:
            assert record.student.person
            row = table[record.student.person.row]
            before = row[self.column].casefold()
            absent = not record.student.files and not record.by_hand
            if before not in EXCUSED and (not absent or (blame_absence and before in UNMARKED)):
                row[self.column] = as_number(record.score / max_score * self.most)
        people = {person.row for person in self.roster.people}
        table = [row for place, row in enumerate(table) if place in people or not place or gives_points(row)]
        if self.roster.platform == "moodle":
            return table
        kept = [place for place, cell in enumerate(table[0]) if heading(cell) in IDENTITY] + [self.column]
        return [[row[place] for place in kept] for row in table]


def gives_points(row: list[str]) -> bool:
    return "pointspossible" in map(heading, row)


def choose_column(roster: Roster, wanted: str) -> int:
    """Without a name, only a gradebook's one assignment, and only if it has no marks yet."""
    found = (HEADINGS[roster.platform].fullmatch(cell) for cell in roster.table[0])
    titles = {place: match for place, match in enumerate(found) if match and "up to" not in match[0]}
    if roster.platform == "moodle":  # a worksheet belongs to one assignment
        return next(iter(titles))
    if wanted:
        fits = [
            p
            for p, match in titles.items()
            if squeezed(wanted) in (squeezed(match["title"]), squeezed(match[0]))
        ]
    else:
        marks = {roster.table[person.row][place].casefold() for person in roster.people for place in titles}
        fits = list(titles) if marks <= UNMARKED | EXCUSED else []
    if len(fits) != 1:
        names = (
            listed([repr(match[0]) for match in titles.values()], 40) or "none: make one, and export it again"
        )
        raise ValueError(
            f"Say with --column which assignment in {roster.path.name} to fill in. It has {names}."
        )
    return fits[0]


def gradebook_in(roster: Roster, wanted: str) -> Gradebook:
    column, (header, *rows) = choose_column(roster, wanted), roster.table
    if roster.platform == "canvas":
        most = next((row[column] for row in rows if gives_points(row)), "no row called Points Possible")
    elif roster.platform == "moodle":
        most = dict(zip(map(heading, header), roster.table[roster.people[0].row], strict=True)).get(
            "maximumgrade", ""
        )
    else:
        most = HEADINGS["blackboard"].findall(header[column])[0][1]
    try:
        if (points := number_in(most)) > 0:
            return Gradebook(roster, column, points)
    except ValueError:
        pass
    raise ValueError(
        f"{roster.path.name} does not say how many points {header[column]} is worth. It has {most!r}."
    )
