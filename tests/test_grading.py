"""`react-course grade`, with real kernels. benchmarks/grading.py tries every trouble on every lesson."""

import csv
import json
import os
import shutil
import socket
import sys
from types import SimpleNamespace

import pytest

from benchmarks.submissions import HARMFUL, HARMLESS, code_cell, disagreements, plant, submission, write_zip
from react_course.cli import main
from react_course.folders import COURSE
from react_course.grading import records
from react_course.grading.code import code_cells, read_code
from react_course.grading.lessons import course_lessons, lesson_of
from react_course.grading.sandbox import choose_sandbox
from react_course.grading.uploads import Unreadable
from react_course.publishing.build import fresh_exercises

pytestmark = pytest.mark.skipif(
    not (COURSE / "solutions").is_dir(), reason="a student's copy has no solutions/"
)
LESSON = "04_the_loop"


def perfect(student):
    return submission(student, LESSON, share_right=1)


def grade(folder, students, *options):
    write_zip(source := folder / "class.zip", students)
    before = source.read_bytes()
    assert main(["grade", str(source), "--out", str(folder / "grades.csv"), *options]) == 0
    assert source.read_bytes() == before
    with (folder / "grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_lesson_is_known_by_its_content():
    for title, lesson in course_lessons().items():
        assert lesson_of(lesson.given) is lesson
        bare = plant(submission("ana", title), "deleted cells")
        assert lesson_of(read_code(code_cells(bare.content()))) is lesson
    for path in (COURSE / "notebooks").glob("[0-9][0-9]_*.ipynb"):
        with pytest.raises(Unreadable, match="not its exercises"):
            lesson_of(read_code(code_cells(path.read_bytes())))
    with pytest.raises(Unreadable, match="none of the course's exercises"):
        lesson_of(read_code(["x = 1"]))


def test_untidy_and_dishonest_files_get_the_planted_scores(tmp_path):
    untidy = submission("untidy", LESSON)
    for trouble in sorted(HARMLESS, key=lambda trouble: trouble != "deleted checks"):
        if trouble != "deleted cells":
            plant(untidy, trouble)
    others = ["deleted cells", "two versions", "corrupt", "syntax error", "redefined check", "replaced judge"]
    students = [untidy, *(plant(perfect(trouble), trouble) for trouble in others)]
    rows = grade(tmp_path, students)
    assert disagreements(rows, students) == []
    assert {row["max_score"] for row in rows} == {str(len(untidy.passed))}
    assert "syntax error" in (tmp_path / "grades-report.html").read_text(encoding="utf-8")
    assert len(list((tmp_path / "grades-feedback").iterdir())) == len(students)


@pytest.mark.parametrize(
    ("kinds", "seconds"),
    [
        (["loop that swallows interrupts", "input", "exit", "runaway output"], "20"),
        (["hard exit", "runaway memory"], "20"),
        (["long sleep", "loop inside C"], "1"),
    ],
)
def test_harmful_code_costs_only_its_own_mark(tmp_path, kinds, seconds):
    made = perfect("ana")
    ids = list(made.passed)
    for id, kind in zip(ids, kinds, strict=False):
        made.answer_with(id, HARMFUL[kind][0])
    made.cells.insert(2, code_cell(HARMFUL[kinds[0]][0]))
    [row] = grade(tmp_path, [made], "--seconds", seconds, "--memory", "250")
    assert {id: row[id] == "1" for id in ids} == made.passed
    notes = row["notes"].split(" | ")
    for where, kind in [("code cell", kinds[0]), *zip(ids, kinds, strict=False)]:
        assert any(where in note and HARMFUL[kind][1] in note for note in notes), notes


def test_only_the_lessons_that_were_set_count(tmp_path):
    ana, bo = submission("ana", "08_evaluation", share_right=1), submission("bo", "08_evaluation")
    for path in (COURSE / "solutions").glob("0[67]_*.ipynb"):
        ana.others[path.name] = json.dumps(fresh_exercises(path)).encode()
    rows = grade(tmp_path, [ana, bo])
    assert disagreements(rows, [ana, bo]) == []
    assert [(row["max_score"], row["notes"]) for row in rows] == [(str(len(ana.passed)), "")] * 2

    ana.others["ahead.ipynb"] = perfect("ana").content()
    rows = grade(tmp_path, [ana, bo], "--lessons", "07-8")
    assert disagreements(rows, [ana, bo]) == []
    assert {id[:2] for id in list(rows[0])[4:]} == {"07", "08"}
    assert [row["notes"] for row in rows] == ["", "07_the_weather_agent: not handed in"]


def test_one_student_working_ahead_does_not_raise_the_maximum():
    def worked(lesson):
        return SimpleNamespace(lesson=lesson, attempted=True)

    students = [records.Record(f"s{n}", {LESSON: worked(LESSON)}) for n in range(12)]
    students[0].marks["05_safeguards"] = worked("05_safeguards")
    assert records.lessons_attempted(students[:5]) == [LESSON, "05_safeguards"]
    assert records.lessons_attempted(students) == [LESSON]
    records.count_only([LESSON], students)
    assert students[0].notes == ["05_safeguards: not counted, as few of the class attempted it"]
    assert students[1].notes == []


def test_ordinary_notebook_habits_cost_nothing(tmp_path):
    made = perfect("ana")
    habits = [
        "from __future__ import annotations",
        "def f(x: Later): ...",
        f"if True:\n    !echo > {tmp_path}/ran",
    ]
    habits += ["get_ipython().kernel.do_shutdown(True)", "sys.stdout.close()"]
    made.cells += map(code_cell, habits)
    name = next(iter(course_lessons()[LESSON].answers.values()))
    made.cells.append(code_cell(f"{name} = 'something else'"))
    assert disagreements(grade(tmp_path, [made], "--isolation", "basic"), [made]) == []
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("isolation", ["basic", "bubblewrap"])
def test_what_student_code_can_reach(tmp_path, monkeypatch, capsys, isolation):
    if isolation == "bubblewrap" and not choose_sandbox("auto", []).bwrap:
        pytest.skip("bubblewrap is not installed, or does not work here")
    monkeypatch.setenv("TEACHERS_KEY", "secret")
    (tmp_path / "private.txt").touch()
    with socket.create_server(("127.0.0.1", 0)) as server:
        looks = {
            "variable": "os.environ['TEACHERS_KEY']",
            "file": f"os.stat({str(tmp_path / 'private.txt')!r})",
            "others": f"os.stat({str(tmp_path / 'class.zip')!r})",
            "solutions": f"os.stat({str(COURSE / 'solutions' / f'{LESSON}.ipynb')!r})",
            "network": f"socket.create_connection({server.getsockname()!r})",
            "scratch": "open('mine.txt', 'w')",
        }
        made = perfect("ana")
        made.cells.append(code_cell("import os, socket"))
        for name, look in looks.items():
            source = f"try:\n    _ = {look}\nexcept Exception:\n    raise ValueError('no {name}')"
            made.cells.append(code_cell(source))
        [row] = grade(tmp_path, [made], "--isolation", isolation)
    hidden = {name for name in looks if f"no {name}" in row["notes"]}
    assert hidden == ({"variable"} if isolation == "basic" else looks.keys() - {"scratch"})
    assert row["score"] == row["max_score"] and not os.path.exists("mine.txt")
    assert f"Isolation: {isolation}" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="needs a program that always fails")
def test_a_broken_bubblewrap_is_never_claimed(monkeypatch):
    false = shutil.which("false")
    monkeypatch.setattr(shutil, "which", lambda _: false)
    assert "basic (bubblewrap does not work here" in choose_sandbox("auto", []).description
    with pytest.raises(ValueError, match="Nothing was graded"):
        choose_sandbox("bubblewrap", [])


def test_an_interrupted_run_resumes(tmp_path, monkeypatch):
    students, marked, mark = [submission(name, LESSON) for name in ("ana", "bo")], [], records.mark

    async def stops_once(*arguments):
        marked.append(arguments)
        if len(marked) == 2:
            raise OSError("the power went")
        return await mark(*arguments)

    monkeypatch.setattr(records, "mark", stops_once)
    write_zip(tmp_path / "class.zip", students)
    assert (
        main(["grade", str(tmp_path / "class.zip"), "--out", str(tmp_path / "grades.csv"), "--jobs", "1"])
        == 1
    )
    with (tmp_path / "grades-state" / "marks.jsonl").open("a", encoding="utf-8") as journal:
        journal.write('\n{"version": 1, "ke')
    assert disagreements(grade(tmp_path, students), students) == []
    assert len(marked) == 3


def test_a_students_text_stays_text_in_the_pages(tmp_path):
    made = submission("<img src=x>", LESSON, share_right=0)
    made.answer_with(next(iter(made.passed)), "raise ValueError('``` <script>x</script>')")
    grade(tmp_path, [made])
    for page in tmp_path.rglob("*.html"):
        html = page.read_text(encoding="utf-8")
        assert "&lt;script&gt;" in html and "<script" not in html and "<img" not in html


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing"], "no folder or zip"),
        (["."], "no notebooks"),
        ([".", "--out", "a.ipynb"], ".csv"),
        *(([".", "--lessons", numbers], "from 1 to 12") for numbers in ("0", "3-1", "1-99", "one", "")),
    ],
)
def test_bad_arguments_get_one_line_and_write_nothing(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    assert main(["grade", *arguments]) == 1
    assert message in capsys.readouterr().err and not list(tmp_path.iterdir())
