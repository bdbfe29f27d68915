"""Grading, up to the point where a kernel starts: finding files, naming students, and writing results."""

import csv
import io
import json
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_course.grading import uploads
from react_course.grading.code import code_cells, read_code
from react_course.grading.pages import file_names
from react_course.grading.records import Record, notebooks_in
from react_course.grading.roster import by_student
from react_course.grading.spreadsheet import as_csv, as_text, write_csv
from react_course.grading.uploads import Unreadable, Upload

TITLES = ["02_the_parser", "04_the_loop"]
quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def named(*paths):
    return [Upload(parts, io.BytesIO) for parts in map(uploads.parts_of, paths) if parts]


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["ana/a.ipynb", "ana/b.ipynb", "bo/deep/c.ipynb"], {"ana": 2, "bo": 1}),
        (["week 1/class/ana/a.ipynb", "week 1/class/bo/a.ipynb"], {"ana": 1, "bo": 1}),
        (["class/ana/homework.ipynb"], {"ana": 1}),
        (["ana/exercises/02_the_parser.ipynb", "ana/exercises/04_the_loop.ipynb"], {"ana": 2}),
        (["list.csv", "work/ana/a.ipynb", "work/bo/essay.pdf"], {"ana": 1, "bo": 1}),
        (["ana/exercises/a.ipynb", "ana/docs/a.md", "ana/tests/a.py"], {"ana": 3}),
        (["ana/x.ipynb", "ana/notes.pdf"], {"ana": 2}),
        (["ana\\a.ipynb", "bo\\a.ipynb"], {"ana": 1, "bo": 1}),
        (["../../ana/a.ipynb", "/bo/a.ipynb"], {"ana": 1, "bo": 1}),
        (["ana.ipynb", "ana (1).ipynb", "ana-Copy1.ipynb", "bo.IPYNB", "list.csv"], {"ana": 3, "bo": 1}),
        (["ana_02_the_parser.ipynb", "04_the_loop_ana.ipynb", "ana lesson 3.ipynb"], {"ana": 3}),
        (["student_02.ipynb", "student_04.ipynb"], {"student_02": 1, "student_04": 1}),
        (["04_the_loop.ipynb", "04_the_loop (1).ipynb"], {"04_the_loop": 1, "04_the_loop (1)": 1}),
        (["Zoe\u0308/a.ipynb", "Zo\u00eb/b.ipynb", "bo/a.ipynb"], {"bo": 1, "Zoë": 2}),
        (
            ["a/x.ipynb", "b/x.ipynb", "__MACOSX/a/._x.ipynb", "a/.ipynb_checkpoints/x.ipynb"],
            {"a": 1, "b": 1},
        ),
        # Canvas
        (
            ["liana_11_9001_a.ipynb", "liana_LATE_11_9002_a-1.ipynb", "wubo_12_9003_a.pdf"],
            {"liana": 2, "wubo": 1},
        ),
        (["liana_11_9001_a.ipynb", "liana_12_9002_a.ipynb"], {"liana (11)": 1, "liana (12)": 1}),
        (["de_la_cruzana_1101_9001_a.ipynb", "de_la_cruzana_1101_9002_b.ipynb"], {"de_la_cruzana": 2}),
        (["ana_2027_0115_a.ipynb", "bo_2027_0115_a.ipynb"], {"ana": 1, "bo": 1}),
        # Moodle, with folders and without
        (["Ana Li_7_assignsubmission_file_/a.ipynb"], {"Ana Li": 1}),
        (
            ["Ana Li_7_assignsubmission_file_a.ipynb", "Bo_8_assignsubmission_onlinetext/t.html"],
            {"Ana Li": 1, "Bo": 1},
        ),
        # Google Classroom
        (
            ["Week/Ana Li - my work.ipynb", "Week/Copy of 04_the_loop - Bo Wu.ipynb"],
            {"Ana Li": 1, "Bo Wu": 1},
        ),
        (["Week/Ana Li - 04_the_loop", "Week/Bo Wu - 04_the_loop"], {"Ana Li": 1, "Bo Wu": 1}),
    ],
)
def test_files_go_to_the_right_student(paths, expected):
    assert {name: len(files) for name, files in by_student(named(*paths), TITLES).items()} == expected


@quick
@given(st.lists(st.text("ab1_ -/.(é", max_size=12).map("{}x.ipynb".format), min_size=1, max_size=5))
def test_no_notebook_is_lost_or_given_to_two_students(paths):
    if files := named(*paths):
        found = [file.parts for own in by_student(files, TITLES).values() for file in own]
        assert sorted(found) == sorted(file.parts for file in files)


def test_of_a_whole_course_folder_only_the_exercises_count():
    files = named(
        *(f"ana/{folder}/a.ipynb" for folder in ("notebooks", "exercises", "solutions")), "ana/LICENSE"
    )
    assert [file.parts[1] for file in notebooks_in(files)] == ["exercises"]


def test_a_zip_from_macos_keeps_its_accents(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w") as archive:
        archive.writestr("ZoXX/a.ipynb", "{}")
    path.write_bytes(path.read_bytes().replace(b"ZoXX", "Zoë".encode()))
    with uploads.uploads(path) as files:
        assert [file.parts for file in files] == [("Zoë", "a.ipynb")]


def test_a_students_zip_may_be_larger_than_a_notebook(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "ana.zip", "w") as archive:
        archive.writestr("course/.venv/lib/big.so", bytes(2 * uploads.MB))
        archive.writestr("course/exercises/a.ipynb", "{}")
    monkeypatch.setattr(uploads, "MAX_FILE_MB", 1)
    with uploads.uploads(tmp_path) as [upload], uploads.unzipped(upload) as [notebook]:
        assert notebook.read() == b"{}"


def test_sizes_past_the_limits_are_refused(tmp_path, monkeypatch):
    with zipfile.ZipFile(path := tmp_path / "class.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.ipynb", bytes(2 * uploads.MB))
    monkeypatch.setattr(uploads, "MAX_FILE_MB", 1)
    with uploads.uploads(path) as [file], pytest.raises(Unreadable, match="limit of 1 MB"):
        file.read()
    monkeypatch.setattr(uploads, "MAX_ZIP_MB", 1)
    with pytest.raises(ValueError, match="limit of 1 MB"), uploads.uploads(path):
        pass


@quick
@given(st.recursive(st.none() | st.text(max_size=9), lambda inner: st.lists(inner, max_size=3), max_leaves=5))
def test_any_cell_is_read_or_refused_with_a_reason(source):
    content = json.dumps({"cells": [{"cell_type": "code", "source": source}]}).encode()
    try:
        assert len(read_code(code_cells(content)).cells) == 1
    except Unreadable as problem:
        assert "corrupt" in str(problem)


def test_a_cell_that_is_not_python_costs_no_other():
    code = read_code(["%%time\na = 1", "b = = 2", "(" * 9999, "!ls\nc = 3", "  d = 4"])
    assert [name for statement in code.statements for name in statement.names] == ["a", "c", "d"]
    assert list(code.broken) == [2, 3]


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", " =1", "\r\n=1"])
def test_a_formula_stays_text(name):
    assert as_text(name) == "'" + name.strip()
    assert as_text(f"a;{name.strip()}") == f"a;'{name.strip()}"


def test_the_csv_survives_commas_quotes_and_accents():
    content = as_csv([Record('Li, "Zoë"', notes=["one\ntwo", "\ud800"])], [])
    assert content.startswith(b"\xef\xbb\xbfstudent,score,max_score,notes\r\n")
    assert list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1] == [
        'Li, "Zoë"',
        "0",
        "0",
        "one two |",
    ]


def test_an_edited_csv_is_kept(tmp_path):
    (path := tmp_path / "grades.csv").write_bytes(b"edited")
    assert write_csv(b"new", path, tmp_path).read_bytes() == b"edited"
    assert write_csv(b"new", path, tmp_path) is None


def test_feedback_files_are_safe_and_distinct():
    names = file_names(["a/b", "a:b", "A?B", ".."]).values()
    assert len({name.casefold() for name in names}) == 4
    assert not set("".join(names)) & set("/:?")
