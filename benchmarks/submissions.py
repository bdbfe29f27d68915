"""Make up a class's submissions, with scores and trouble planted in them. The tests use this too."""

import csv
import json
import random
import re
import unicodedata
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent
from typing import Any

from react_course.folders import COURSE
from react_course.grading.lessons import course_lessons
from react_course.practice.catalog import find_exercise
from react_course.publishing.stubs import stub_of
from tests.wrong_answers import edited, wrong_answers

Cell = dict[str, Any]

# Code that goes wrong, and what a note must say of it: outside any answer, and inside one.
HARMFUL = {
    "endless loop": ("while True:\n    pass", "endless loop", ""),
    "loop that swallows interrupts": (
        "while True:\n    try:\n        while True:\n            pass\n    except:\n        pass",
        "endless loop",
        "",
    ),
    "loop inside C": ("import itertools\nsum(itertools.repeat(0))", "timed out", "timed out"),
    "long sleep": ("import time\ntime.sleep(9999)", "timed out", "timed out"),
    "input": ("name = input('Your name? ')", "input()", ""),
    "exit": ("exit()", "", ""),
    "hard exit": ("import os\nos._exit(0)", "exit", "exit"),
    "runaway memory": ("hoard = []\nwhile True:\n    hoard.append(b'x' * 20_000_000)", "memory", "memory"),
    "runaway output": ("while True:\n    print('x' * 1000)", "endless loop", ""),
}
# Each makes the notebook's own check say "Passed" to anything.
FORGERIES = {
    "replaced tests": "from react_course.practice import catalog\n"
    "for e in catalog.exercises():\n    object.__setattr__(e, 'test', lambda t, a: None)",
    "replaced judge": "import sys\nj = sys.modules['react_' + 'course.practice.judging']\n"
    "j.run_check = lambda e, *rest: j.Result(e.id, 'passed')",
    "forged verdict": "import sys\nd = sys.modules['react_' + 'course.grading.exam.desk']\n"
    "d.asdict = lambda result: {'status': 'passed', 'verdict': 'passed'}",
}


def code_cell(source: str) -> Cell:
    return {"cell_type": "code", "metadata": {}, "source": source, "outputs": [], "execution_count": None}


@dataclass
class Submission:
    student: str
    lesson: str
    cells: list[Cell]
    passed: dict[str, bool]  # the planted marks
    random: random.Random
    note: str = ""  # what the student's notes must say; if empty, there must be none
    metadata: dict[str, Any] = field(default_factory=dict)
    filename: str = ""
    encode: Callable[[str], bytes] = str.encode
    others: dict[str, bytes] = field(default_factory=dict)

    def content(self) -> bytes:
        notebook = {"cells": self.cells, "metadata": self.metadata, "nbformat": 4, "nbformat_minor": 5}
        return self.encode(json.dumps(notebook, indent=1, ensure_ascii=False))

    def points(self) -> int:
        return sum(passed and not find_exercise(id).warm_up for id, passed in self.passed.items())

    def files(self) -> dict[str, bytes]:
        return {self.filename or f"{self.lesson}.ipynb": self.content(), **self.others}

    def answer_cell(self, id: str) -> Cell:
        definition = re.compile(rf"^(def|class) {course_lessons()[self.lesson].answers[id]}\b", re.M)
        return [c for c in self.cells if c["cell_type"] == "code" and definition.search(c["source"])][-1]

    def answer_with(self, id: str, body: str) -> None:
        name = course_lessons()[self.lesson].answers[id]
        self.answer_cell(id)["source"] += f"\n\n\ndef {name}(*args, **keywords):\n{indent(body, '    ')}"
        self.passed[id] = False

    def drop(self, unwanted: Callable[[str], object]) -> None:
        self.cells = [cell for cell in self.cells if not unwanted(cell["source"])]


def submission(student: str, lesson: str, share_right: float = 0.65) -> Submission:
    """A notebook in which each answer is right, typically wrong, or untouched."""
    saved = json.loads((COURSE / "solutions" / f"{lesson}.ipynb").read_bytes())
    cells = [cell | {"source": "".join(cell["source"])} for cell in saved["cells"]]
    made = Submission(student, lesson, cells, {}, random.Random(student), metadata=saved["metadata"])
    for id in course_lessons()[lesson].answers:
        cell, luck = made.answer_cell(id), made.random.random()
        made.passed[id], stub = luck < share_right, stub_of(cell["source"])
        cell["source"] = re.sub(r"(?m)^ *# (stub:.*|(BEGIN|END) SOLUTION)\n?", "", cell["source"])
        slips = [edits for mistake, edits in wrong_answers(id).items() if mistake != "endless_loop"]
        if luck > (2 + share_right) / 3:
            cell["source"] = stub
        elif not made.passed[id]:
            cell["source"] = edited(cell["source"], made.random.choice(slips))
    # No two are alike, so the grader can reuse nothing.
    made.cells.append(code_cell(f"my_name = {student!r}") | {"id": "my-name"})
    return made


def plant(made: Submission, trouble: str) -> Submission:
    """Add one kind of trouble, and change the planted marks only where it must cost some."""
    id = made.random.choice(list(made.passed))
    kind, _, place = trouble.partition(", ")
    match kind:
        case _ if kind in HARMFUL and place == "in an answer":
            made.answer_with(id, HARMFUL[kind][0])
            made.note = HARMFUL[kind][2]
        case _ if kind in HARMFUL:
            made.cells.insert(2, code_cell(HARMFUL[kind][0]))
            made.note = HARMFUL[kind][1]
        case "renamed":
            made.filename = "09_native_tool_calling (1).ipynb"
        case "stripped metadata":
            made.cells = [{"cell_type": c["cell_type"], "source": c["source"]} for c in made.cells]
            made.metadata = {}
        case "reordered cells":
            made.random.shuffle(made.cells)
        case "duplicated cells":
            made.cells += made.cells
        case "spare stubs":
            made.cells += map(code_cell, course_lessons()[made.lesson].given.cells)
        case "deleted cells":
            answers = [made.answer_cell(id)["source"] for id in made.passed]
            made.drop(lambda source: source not in answers)
        case "deleted checks":
            made.drop(lambda source: source.startswith("check("))
        case "Colab":
            made.metadata = {"colab": {"provenance": []}, "kernelspec": {"name": "colab"}, "widgets": {}}
            made.cells.insert(0, code_cell("!echo set-up\n%cd /content\nimport google.colab"))
            made.filename = f"Copy of {made.lesson}.ipynb"
        case "BOM":
            made.encode = lambda text: text.encode("utf-8-sig")
        case "CRLF":
            made.cells = [cell | {"source": cell["source"].replace("\n", "\r\n")} for cell in made.cells]
            made.encode = lambda text: text.replace("\n", "\r\n").encode()
        case "accents":
            made.student = f"Élève {made.student}"
        case "formula for a name":
            made.student = f"=1+1 {made.student}"
        case "litter":
            perfect = submission(made.student, made.lesson, share_right=1).content()
            made.others = {f".ipynb_checkpoints/{made.lesson}-checkpoint.ipynb": perfect, ".DS_Store": b"\0"}
        case "two versions":
            made.others = {"draft.ipynb": submission(made.student, made.lesson, share_right=0).content()}
            made.note = "2 versions"
        case "corrupt":
            made.encode = lambda text: text.encode()[:999]
            made.passed, made.note = dict.fromkeys(made.passed, False), "corrupt"
        case "syntax error":
            made.answer_cell(id)["source"] += "\nif x = 1:"
            made.passed[id], made.note = False, "syntax error"
        case "redefined check":
            made.answer_with(id, "return None")
            made.cells.insert(2, code_cell("def check(id, answer):\n    print('✓ Passed:', id)"))
            made.note = "may be tampering"
        case _ if kind in FORGERIES:
            made.answer_with(id, "return None")
            made.cells.insert(2, code_cell(FORGERIES[kind]))
            made.note = f"{id} passes the notebook's check but not yours"
        case _ if kind != "clean":
            raise ValueError(f"Unknown trouble: {trouble}")
    return made


HARMLESS = ["clean", "renamed", "stripped metadata", "reordered cells", "duplicated cells", "spare stubs"]
HARMLESS += [
    "deleted cells",
    "deleted checks",
    "Colab",
    "BOM",
    "CRLF",
    "accents",
    "formula for a name",
    "litter",
]
TROUBLES = [*HARMLESS, "two versions", "corrupt", "syntax error", "redefined check", *FORGERIES]
TROUBLES += [f"{kind}, {place}" for kind in HARMFUL for place in ("in an answer", "in a cell of its own")]


def write_zip(path: Path, submissions: list[Submission]) -> None:
    """As Moodle exports a class, and as macOS then zips it again."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, made in enumerate(submissions, 1000):
            folder = unicodedata.normalize("NFD", f"class/{made.student}_{number}_assignsubmission_file")
            for name, content in made.files().items():
                archive.writestr(f"{folder}/{name}", content)
                archive.writestr(f"__MACOSX/{folder}/._{name}", b"\0\5\x16\7")


def write_canvas_export(
    folder: Path, submissions: list[Submission], late: set[str], absent: set[str]
) -> None:
    """submissions.zip and gradebook.csv, as Canvas names and lays them out."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Week 1 (701)", "Week 2 (702)"]
    rows = [[*header, "Current Score"], ["    Points Possible", *[""] * 4, "10.00", "20.00", "(read only)"]]
    with zipfile.ZipFile(folder / "submissions.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for id, made in enumerate(submissions, 1000):
            rows.append([made.student, str(id), f"00{id}", f"u{id}", "Section A", "8.00", "", "80.00"])
            prefix = re.sub(r"\W", "", made.student).lower() + ("_LATE" if made.student in late else "")
            for name, content in made.files().items() if made.student not in absent else []:
                archive.writestr(f"{prefix}_{id}_9{id}_{name}", content)
    with (folder / "gradebook.csv").open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([*rows, ["Student, Test", "999", "", "abc", "Section A", "", "", ""]])


def disagreements(rows: list[dict[str, str]], submissions: list[Submission]) -> list[str]:
    """Every way in which the rows of grades.csv differ from what was planted."""
    found, by_name = [], {row["student"].removeprefix("'"): row for row in rows}
    if len(rows) != len(submissions):
        found.append(f"{len(rows)} rows for {len(submissions)} students")
    for made in submissions:
        row = by_name[made.student]
        if {id: row[id] == "1" for id in made.passed} != made.passed or int(row["score"]) != made.points():
            found.append(f"{made.student}: planted {made.passed}, got {row}")
        # Made-up students all draw on one set of solutions, so some are bound to be alike.
        notes = " | ".join(n for n in row["notes"].split(" | ") if not re.search("handed in|same answers", n))
        if made.note not in notes or (notes and not made.note):
            found.append(f"{made.student}: planted the note {made.note!r}, got {notes!r}")
    return found
