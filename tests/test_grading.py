"""`react-course grade`, with real processes. benchmarks/grading.py tries every trouble on a whole class."""

import csv
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from benchmarks import submissions
from benchmarks.submissions import FORGERIES, HARMFUL, HARMLESS, code_cell, disagreements, plant, submission
from react_course.cli import main
from react_course.folders import COURSE
from react_course.grading import records
from react_course.grading.code import read_code, read_notebook
from react_course.grading.exam.sandbox import Sandbox, bubblewrap
from react_course.grading.exam.sitting import Limits
from react_course.grading.lessons import course_lessons, lesson_of, lessons_numbered
from react_course.grading.marking import Conditions, mark
from react_course.grading.uploads import Unreadable

LESSON = "04_the_loop"
RIGHT = "def messages_read(calls):\n    return calls * (calls + 1)"
RELEASED = json.loads(Path(__file__).with_name("released_answers.json").read_bytes())


def perfect(student, lesson=LESSON):
    return submission(student, lesson, share_right=1)


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def run(source, *options):
    """Most tests go without bubblewrap, so that they run on every system."""
    out = source.with_name("grades.csv")
    assert main(["grade", str(source), "--out", str(out), "--isolation", "basic", *map(str, options)]) == 0
    return rows_of(out)


def grade(folder, students, *options):
    submissions.write_zip(folder / "class.zip", students)
    return run(folder / "class.zip", *options)


def notebook(*cells):
    return json.dumps({"cells": [code_cell(cell) if isinstance(cell, str) else cell for cell in cells]})


def marks_for(*cells, files=None):
    code = read_notebook(notebook(*cells).encode())
    return mark(lesson_of(code), code, files or {}, Path(), Conditions(Sandbox(), Limits(), "secret"))


def passed(marks):
    return [id for id, result in marks.results.items() if result.passed]


def test_each_lesson_is_known_by_its_content():
    for title, lesson in course_lessons().items():
        assert lesson_of(lesson.given) is lesson
        assert lesson_of(read_notebook(plant(submission("ana", title), "deleted cells").content())) is lesson
    for path in (COURSE / "notebooks").glob("[0-9][0-9]_*.ipynb"):
        with pytest.raises(Unreadable, match="not its exercises"):
            lesson_of(read_notebook(path.read_bytes()))
    with pytest.raises(Unreadable, match="none of the course's exercises"):
        lesson_of(read_code(["x = 1"]))


@pytest.mark.parametrize("title", course_lessons())
def test_every_solution_passes_from_another_process(title):
    marks = marks_for(*perfect("ana", title).cells)
    assert [result for result in marks.results.values() if not result.passed] == []
    assert marks.notes == marks.doubts == []


@pytest.mark.parametrize("lesson", RELEASED)
def test_the_first_releases_right_answers_still_pass(lesson):
    checked = [asked[0] for s in read_code(RELEASED[lesson]).statements if (asked := s.asks("check"))]
    assert set(passed(marks_for(*RELEASED[lesson]))) >= set(checked) > set()


@pytest.mark.parametrize(
    "cells",
    [
        ["%time N = 1\ndef messages_read(calls):\n    return calls * (calls + N)"],
        ["%%writefile mine.py\n" + RIGHT, "%run mine.py"],
        ["!echo 1 > one.txt", RIGHT.replace("+ 1", "+ int(open('one.txt').read())")],
        ["from beside import *"],
        [RIGHT.replace("messages_read", "total"), "check('04.messages_read', answer=total)"],
        ["for id in ['04.messages_read']:\n    check(id, lambda n: n * n + n)"],
        ["import numpy\ndef messages_read(calls):\n    return numpy.arange(calls + 1).sum() * 2"],
        ["import asyncio\nN = await asyncio.sleep(0, 1)", RIGHT.replace("+ 1", "+ N")],
        ["from __future__ import annotations", "def f(x: Later): ...", "sys.stdout.close()", RIGHT],
        [RIGHT, "check('04.messages_read', messages_read)", "messages_read = 'something else'"],
    ],
)
def test_what_passes_in_a_kernel_passes_here(cells):
    marks = marks_for("hint('04.messages_read')", *cells, files={Path("beside.py"): RIGHT.encode()})
    assert (passed(marks), marks.notes, marks.doubts) == (["04.messages_read"], [], [])


def test_an_answer_in_markdown_gets_a_note():
    marks = marks_for("check('04.messages_read', messages_read)", {"cell_type": "markdown", "source": RIGHT})
    assert not passed(marks) and "04.messages_read has an answer in a Markdown" in marks.notes[0]


@pytest.mark.parametrize("forgery", FORGERIES.values(), ids=FORGERIES)
def test_changing_the_notebooks_check_earns_nothing_and_is_noted(forgery):
    answers = course_lessons()[LESSON].answers
    marks = marks_for(forgery, *(f"def {name}(*args, **keywords): pass" for name in answers.values()))
    assert passed(marks) == []
    assert {doubt.split()[0] for doubt in marks.doubts} >= set(answers)


def test_an_answer_cannot_read_what_the_check_expects():
    """In the notebook, the check's own variables are a few frames up."""
    marks = marks_for(
        "import sys\ndef first_messages(*args):\n    found = sys._getframe(3).f_locals\n"
        "    return [{'role': 'system', 'content': args[0]}, "
        "{'role': 'user', 'content': 'Question: ' + found['question']}]"
    )
    assert passed(marks) == [] and any("passes the notebook's check but not" in d for d in marks.doubts)


def test_untidy_and_dishonest_files_get_the_planted_scores(tmp_path):
    untidy = submission("untidy", LESSON)
    for trouble in sorted(HARMLESS, key=lambda trouble: trouble != "deleted checks"):
        if trouble != "deleted cells":
            plant(untidy, trouble)
    others = ["deleted cells", "two versions", "corrupt", "syntax error", "redefined check"]
    students = [untidy, *(plant(perfect(trouble), trouble) for trouble in others)]
    rows = grade(tmp_path, students)
    assert disagreements(rows, students) == []
    assert {row["max_score"] for row in rows} == {str(perfect("").points())}
    assert "may be tampering" in (tmp_path / "grades-report.html").read_text(encoding="utf-8")
    pages = [page.read_text(encoding="utf-8") for page in (tmp_path / "grades-feedback").iterdir()]
    assert len(pages) == len(students) and not any("tampering" in p or "same answers" in p for p in pages)


@pytest.mark.parametrize(
    ("kinds", "seconds"),
    [
        (["input", "loop that swallows interrupts", "exit"], 20),
        (["hard exit", "runaway memory"], 20),
        (["long sleep", "loop inside C"], 1),
    ],
)
def test_harmful_code_costs_only_its_own_mark(tmp_path, kinds, seconds):
    made = perfect("ana")
    for id, kind in zip(made.passed, kinds, strict=False):
        made.answer_with(id, HARMFUL[kind][0])
    made.cells.insert(2, code_cell(HARMFUL[kinds[0]][0]))
    [row] = grade(tmp_path, [made], "--seconds", seconds, "--memory", 250)
    assert {id: row[id] == "1" for id in made.passed} == made.passed
    wanted = [("code cell", HARMFUL[kinds[0]][1])]
    wanted += [
        (id, HARMFUL[kind][2]) for id, kind in zip(made.passed, kinds, strict=False) if HARMFUL[kind][2]
    ]
    for where, cause in wanted:
        assert any(where in note and cause in note for note in row["notes"].split(" | ")), row["notes"]


@pytest.mark.parametrize("isolation", ["basic", "bubblewrap"])
def test_what_student_code_can_reach(tmp_path, monkeypatch, capsys, isolation):
    if isolation == "bubblewrap":
        try:
            bubblewrap([])
        except ValueError as why:
            pytest.skip(str(why))
    monkeypatch.setenv("TEACHERS_KEY", "secret")
    with socket.create_server(("127.0.0.1", 0)) as server:
        looks = {
            "variable": "os.environ['TEACHERS_KEY']",
            "seed": f"os.stat({str(tmp_path / 'grades-state' / 'seed')!r})",
            "others": f"os.stat({str(tmp_path / 'class.zip')!r})",
            "solutions": f"os.stat({str(COURSE / 'solutions' / f'{LESSON}.ipynb')!r})",
            "grader": f"psutil.Process({os.getpid()})",
            "network": f"socket.create_connection({server.getsockname()!r})",
            "scratch": "open('mine.txt', 'w')",
        }
        made = perfect("ana")
        made.cells.append(code_cell("import os, psutil, socket"))
        for name, look in looks.items():
            made.cells.append(
                code_cell(f"try:\n    _ = {look}\nexcept Exception:\n    raise OSError('no {name}')")
            )
        [row] = grade(tmp_path, [made], "--isolation", isolation)
    hidden = {name for name in looks if f"no {name}" in row["notes"]}
    assert hidden == ({"variable"} if isolation == "basic" else looks.keys() - {"scratch"})
    assert row["score"] == row["max_score"] and not os.path.exists("mine.txt")
    assert f"Isolation: {isolation}" in capsys.readouterr().out


@pytest.mark.parametrize("program", [None, shutil.which("false")], ids=["missing", "broken"])
def test_nothing_runs_without_a_sandbox(tmp_path, monkeypatch, capsys, program):
    monkeypatch.setattr(shutil, "which", lambda _: program)
    monkeypatch.chdir(tmp_path)
    Path("ana.ipynb").write_text(notebook(RIGHT))
    assert main(["grade", "ana.ipynb"]) == 1
    said = capsys.readouterr().err
    assert all(word in said for word in ("Linux", "Windows", "macOS", "--isolation basic"))
    assert os.listdir() == ["ana.ipynb"]


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    students, marked = [submission(name, LESSON) for name in ("ana", "bo")], []

    def stops_once(*arguments):
        marked.append(arguments)
        if len(marked) == 2:
            raise OSError("the power went")
        return mark(*arguments)

    monkeypatch.setattr(records, "mark", stops_once)
    with pytest.raises(AssertionError):
        grade(tmp_path, students, "--jobs", 1)
    with (tmp_path / "grades-state" / "marks.jsonl").open("a", encoding="utf-8") as journal:
        journal.write('\n{"version": 2, "ke')
    assert disagreements(grade(tmp_path, students), students) == []
    assert len(marked) == 3


def test_from_canvas_to_canvas_and_again_with_marks_by_hand(tmp_path):
    students = [perfect(name) for name in ("García, José", "Li, Wei", "Khan, Sara")]
    submissions.write_canvas_export(tmp_path, students, late={"Li, Wei"}, absent={"Khan, Sara"})
    points = students[0].points()
    (tmp_path / "a.toml").write_text(f'column = "week 2"\nlate_percent = 50\n[by_hand]\nessay = {points}')
    options = ["--roster", tmp_path / "gradebook.csv", "--assignment", tmp_path / "a.toml"]
    (tmp_path / "grades-feedback").mkdir()
    (stale := tmp_path / "grades-feedback" / "Gone feedback.html").touch()

    def imported():
        return [list(row.values()) for row in rows_of(tmp_path / "grades-canvas.csv")]

    rows = run(tmp_path / "submissions.zip", *options)
    assert [(row["id"], row["days_late"]) for row in rows] == [("1000", "0"), ("1001", "1"), ("1002", "0")]
    assert "same answers as Li, Wei" in rows[0]["notes"] and rows[2]["notes"] == "nothing handed in"
    assert imported()[1] == ["García, José", "1000", "001000", "u1000", "Section A", "10"]
    assert [row[-1] for row in imported()] == ["20.00", "10", "5", "0"] and not stale.exists()

    typed = f"student;essay;days_late;comment\nGarcía, José;{points},0;;Well argued\nLi, Wei;;0;\n"
    (tmp_path / "grades-by-hand.csv").write_text(typed, encoding="cp1252")
    for _ in range(2):
        run(tmp_path / "submissions.zip", *options)
        assert [row[-1] for row in imported()] == ["20.00", "20", "10", "0"]
    assert "Well argued" in (tmp_path / "grades-feedback" / "García_ José feedback.html").read_text("utf-8")


@pytest.mark.parametrize(("attempt", "score"), [("best", "3"), ("latest", "0")])
def test_attempts_lateness_and_the_files_beside_them(tmp_path, attempt, score):
    uses_a_file = notebook("from mine import messages_read")
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        archive.writestr("HW_ana_attempt_2027-02-01-23-59-30_a.ipynb", uses_a_file)  # in time, but fails
        archive.writestr("HW_ana_attempt_2027-02-03-09-00-00_a.ipynb", uses_a_file)
        archive.writestr("HW_ana_attempt_2027-02-03-09-00-00_mine.py", RIGHT)
        archive.writestr("HW_ana_attempt_2027-02-04-09-00-00_a.ipynb", notebook("def messages_read(n): ..."))
    rules = (
        f'due = 2027-02-01\nlate_percent_per_day = 20\nattempt = "{attempt}"\n[points]\n04.messages_read = 5'
    )
    (tmp_path / "a.toml").write_text(rules)
    [row] = run(tmp_path / "class.zip", "--assignment", tmp_path / "a.toml")
    assert (row["student"], row["score"]) == ("ana", score)


def test_a_students_text_stays_text_in_the_pages(tmp_path):
    made = submission("<img src=x>", LESSON, share_right=0)
    made.answer_with(next(iter(made.passed)), "raise ValueError('``` <script>x</script>')")
    grade(tmp_path, [made])
    for page in tmp_path.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        assert "&lt;script&gt;" in html and "<script" not in html and "<img" not in html


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({}, [], "no notebooks"),
        ({"ana_04.ipynb": "04", "ana_12.ipynb": "12"}, [], "ana_04.ipynb, ana_12.ipynb"),
        ({"Bo_04_the_loop.ipynb": "04", "bo_12.ipynb": "12"}, ["--lessons", "4"], "bo_12.ipynb"),
        ({"A/ana.ipynb": "04", "A/bo.ipynb": "04", "B/cy.ipynb": "04"}, [], "A/ana.ipynb, A/bo.ipynb"),
        ({"ana/a.ipynb": "04", "bo/a.ipynb": "05"}, [], "04 (ana's a.ipynb), 05 (bo's a.ipynb)"),
        ({}, ["--roster", "missing.csv"], "nothing called"),
        ({}, ["--out", "a.ipynb"], ".csv"),
        *(({}, ["--lessons", numbers], "numbers from 1 to") for numbers in ("0", "3-1", "1-99", "one", "")),
    ],
)
def test_whatever_is_unclear_gets_one_line_and_writes_nothing(
    tmp_path, monkeypatch, capsys, files, options, message
):
    monkeypatch.chdir(tmp_path)
    for name, lesson in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(notebook(*RELEASED[lesson]))
    assert main(["grade", ".", *options]) == 1
    assert message in capsys.readouterr().err and not list(tmp_path.glob("grades*"))


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid(), reason="Gradescope runs its scripts as root")
def test_gradescopes_scripts_as_that_platform_runs_them():
    # Pytest's folders are private, and so may this Python be. The students' account must be able to run one.
    python = shutil.which(f"python3.{sys.version_info.minor}", path="/usr/local/bin:/usr/bin")
    if not python:
        pytest.skip("the system has no Python of this version")
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "a.toml").write_text("lessons = 4\nlate_percent = 50\n[points]\n04.messages_read = 4")
        assert main(["gradescope", str(root / "a.zip"), "--assignment", str(root / "a.toml")]) == 0
        shutil.unpack_archive(root / "a.zip", root / "source")
        (root / "a.zip").unlink()
        assert not list(root.rglob("solutions"))
        # There is no network here, so this `uv` lends the packages that the tests run with.
        packages = Path(pytest.__file__).parents[1]
        (uv := root / "uv").write_text(
            f'#!/bin/sh\n[ "$1" = pip ] && cd venv/lib/*/site-packages && exec echo {packages} > lent.pth\n'
            f"exec {python} -m venv --without-pip venv\n"
        )
        uv.chmod(0o755)
        variables = {"AUTOGRADER": folder, "PATH": f"{folder}:/usr/bin:/bin"}
        subprocess.run(["bash", root / "source" / "setup.sh"], env=variables, check=True)
        for name in ("submission", "results"):
            (root / name).mkdir()
        looks = [f"_ = open({str(root / name)!r}, 'a+')" for name in ("source/secret.json", "results/x")]
        (root / "submission" / "mine.ipynb").write_text(notebook(RIGHT, *looks, FORGERIES["replaced tests"]))
        about = {"created_at": "2027-02-02T00:30:00.1-08:00", "users": [{"name": "Ana"}]}
        about["assignment"] = {"due_date": "2027-02-01T23:00:00.000000-08:00"}
        (root / "submission_metadata.json").write_text(json.dumps(about))
        subprocess.run(["bash", root / "source" / "run_autograder"], env=variables, cwd=root, check=True)
        results = json.loads((root / "results" / "results.json").read_bytes())
    assert results["score"] == 2 and results["output"].count("PermissionError") == 2
    assert [test["name"] for test in results["tests"] if test.get("status") == "passed"] == [
        "04.messages_read"
    ]
    assert results["tests"][-1]["visibility"] == "hidden" and "tampering" in results["tests"][-1]["output"]


def test_a_range_of_lessons_passes_over_unused_numbers():
    assert lessons_numbered("1-15") == list(course_lessons())
