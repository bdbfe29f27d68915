"""The class list: a platform's gradebook, or any table with a column of names or ids."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from dateutil.parser import parse as parse_time

from react_course.grading.spreadsheet import heading, read_table

NAMES = ["student", "fullname", "name", "studentname"]
FIRST_NAMES, LAST_NAMES = ["firstname", "givenname", "forename"], ["lastname", "surname", "familyname"]
IDS = ["id", "identifier", "username", "studentid", "idnumber", "studentnumber", "orgdefinedid", "userid"]
IDS += ["sisuserid", "sisloginid", "login", "githubusername", "email", "emailaddress"]
KEYS = {"canvas": "id", "moodle": "identifier", "blackboard": "username"}  # the id in each one's file names
NOBODY = re.compile(r"(?i)points possible|student, test|test student|total:?|#.*")


def words(text: str) -> list[str]:
    """Without case, accents or apostrophes, since each platform drops some of those."""
    text = "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))
    return re.findall(r"[^\W_]+", re.sub("['’ʼ]", "", text))


def squeezed(text: str) -> str:
    return "".join(words(text))


@dataclass(frozen=True)
class Person:
    row: int  # in the roster's table
    name: str
    id: str
    spellings: frozenset[str]  # of the name, squeezed
    ids: frozenset[str]
    handed_in: datetime | None = None  # Moodle gives these two here, and not in a file's name
    late: bool = False


@dataclass(frozen=True)
class Roster:
    path: Path
    platform: str  # whose gradebook it is, if anyone's
    table: list[list[str]]
    people: list[Person]


def platform_of(header: list[str]) -> str:
    headings = list(map(heading, header))
    if {"id", "section"} <= set(headings) and {"student", "lastname"} & set(headings):
        return "canvas"
    if {"identifier", "lastmodifiedgrade"} <= set(headings) and "grade" in map(str.lower, header):
        return "moodle"
    return "blackboard" if "username" in headings and any("[Total Pts:" in cell for cell in header) else ""


def person_in(row: int, cells: dict[str, str], platform: str) -> Person:
    def first_of(headings: list[str]) -> str:
        return next(filter(None, map(cells.get, headings)), "")

    name = first_of(NAMES)
    name = (
        f"{first_of(FIRST_NAMES)} {first_of(LAST_NAMES) or name}".strip() if first_of(FIRST_NAMES) else name
    )
    id = (cells[KEYS[platform]] if platform else first_of(IDS)).removeprefix("Participant ")
    id = re.sub(r"^[#']|\.0$", "", id)  # as spreadsheets dress up a number
    parts = words(name := name or first_of(LAST_NAMES) or id)
    spellings = {
        "".join(parts[turn:] + parts[:turn]) for turn in range(len(parts))
    }  # any name may come first
    ids = {squeezed(text.partition("@")[0]) for text in [id, *(cells.get(key, "") for key in IDS)]}
    when = cells.get("lastmodifiedsubmission", "").strip("- ")
    try:
        handed_in = parse_time(when) if when else None
    except ValueError:
        raise ValueError(
            f"In the roster, {name}'s work was handed in at {when!r}, which is not a time."
        ) from None
    late = platform == "moodle" and bool(re.search(r"\blate\b", cells.get("status", "")))
    return Person(row, name, id, frozenset(spellings), frozenset(ids - {""}), handed_in, late)


def read_roster(path: Path) -> Roster:
    if not (table := read_table(path, {*NAMES, *FIRST_NAMES, *LAST_NAMES, *IDS})):
        raise ValueError(
            f"{path.name} needs a row of headings, with Name, First name, Username, ID or Email."
        )
    platform, headings = platform_of(table[0]), list(map(heading, table[0]))
    people = [
        person_in(row, dict(zip(headings[::-1], cells[::-1], strict=True)), platform)
        for row, cells in enumerate(table[1:], 1)
        if not any(NOBODY.fullmatch(cell) for cell in cells[:1] if not re.fullmatch(r"#\w+", cell))
    ]
    people = [person for person in people if person.spellings and (person.id or not platform)]
    if not people:
        raise ValueError(f"{path.name} lists no students.")
    if twice := [key for key, count in Counter(p.id or p.name for p in people).items() if count > 1]:
        raise ValueError(f"{path.name} lists {', '.join(twice[:5])} twice. Each row needs an id of its own.")
    return Roster(path, platform, table, people)
