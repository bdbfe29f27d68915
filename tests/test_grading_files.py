"""Grading, without running a notebook: files, rosters, the assignment, and the tables that are written."""

import ast
import io
import json
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.submissions import submission
from react_course.grading import uploads
from react_course.grading.assignment import Assignment, read_assignment
from react_course.grading.by_hand import HandMarks
from react_course.grading.code import read_code, read_notebook
from react_course.grading.copies import fingerprint
from react_course.grading.gradebook import gradebook_in
from react_course.grading.hand_ins import open_hand_in
from react_course.grading.lessons import course_lessons
from react_course.grading.matching import Student, match
from react_course.grading.pages import file_names
from react_course.grading.records import Grader, Record
from react_course.grading.roster import read_roster
from react_course.grading.spreadsheet import as_text, write_table
from react_course.grading.uploads import Unreadable, Upload
from react_course.practice.catalog import exercises

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)
CANVAS = """Student,ID,SIS Login ID,Section,Week 1 (71),Week 2 (72),Current Score
,,,,Manual Posting,,
    Points Possible,,,,10.00,20.00,(read only)
"García, José",1101,jgarcia,A,9,,90
"Li, Wei",1103,wli,A,8,EX,80
"Li, Wei",1104,wli2,A,7,,70
"Student, Test",9,abc,A,,,
"""
MOODLE = """Identifier,Full name,Status,Grade,Maximum grade,Last modified (submission),Last modified (grade)
Participant 501,José García,Submitted - 2 hours late,,100.00,"Tuesday, 2 February 2027, 1:15 AM",-
Participant 503,Wei Li,No submission,,100.00,-,-
"""
BLACKBOARD = """Last Name\tFirst Name\tUsername\tLast Access\tTotal [Total Pts: up to 8 Score] |1\t\
Week 2 [Total Pts: 8 Score] |2
García\tJosé\tj_garcia\t\t\tNeeds Grading
García\tKim\tk_garcia\t\t\t
"""
PLAIN = "Name,Username\nAna Li,ali\nAna Li Wu,awu\nSiobhán O'Brien,sob\nBo Berg,bo\n"


def named(*paths):
    return [Upload(parts, io.BytesIO) for parts in map(uploads.parts_of, paths) if parts]


@pytest.fixture
def roster(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "roster.csv").write_text(text, encoding=encoding)
        return read_roster(tmp_path / "roster.csv")

    return saved


def counts(paths, roster=None):
    return {student.name: len(student.files) for student in match(named(*paths), roster)[0] if student.files}


@pytest.mark.parametrize(
    ("paths", "expected"),
    [
        (["week 1/class/ana/a.ipynb", "week 1/class/bo/deep/a.ipynb"], {"ana": 1, "bo": 1}),
        (["class/ana/02_the_parser.ipynb", "class/ana/04_the_loop.ipynb"], {"ana": 2}),
        (
            ["list.csv", "work/ana/a.ipynb", "work/bo/a.ipynb", "work/cy/essay.pdf"],
            {"ana": 1, "bo": 1, "cy": 1},
        ),
        (["ana/exercises/a.ipynb", "ana/docs/a.md", "ana/tests/a.py"], {"ana": 3}),
        (["../../ana/a.ipynb", "bo\\a.ipynb", "__MACOSX/a/._x.ipynb"], {"ana": 1, "bo": 1}),
        (["Zoe\u0308/a.ipynb", "Zo\u00eb/b.ipynb", "bo/a.ipynb"], {"bo": 1, "Zoë": 2}),
        (["Ex 04 - Ana.ipynb", "Ex 04 - Bo.ipynb"], {"Ex 04 - Ana": 1, "Ex 04 - Bo": 1}),
        (
            ["li_11_9001_a.ipynb", "li_LATE_12_9002_a.ipynb", "wu_13_text.html"],
            {"li (11)": 1, "li (12)": 1, "wu": 1},
        ),
        (["anon_aB3_901_a.ipynb", "LATE_anon_aB3_902_b.ipynb"], {"anon_aB3": 2}),
        (
            ["Ana Li_7_assignsubmission_file_a.ipynb", "Bo_8_assignsubmission_file/a.ipynb"],
            {"Ana Li": 1, "Bo": 1},
        ),
        ([f"HW_2_{u}_attempt_2027-02-01-10-15-30_a.ipynb" for u in ("j_li", "k_li")], {"j_li": 1, "k_li": 1}),
        (["1-2 - Ana - Feb 1, 2027 926 PM/a.ipynb", "1-2 - Ana - Feb 2, 2027 1126 AM - b.ipynb"], {"Ana": 2}),
        (["li_11_901_Bo_8_assignsubmission_file_a.ipynb", "bo_8_902_a.ipynb"], {"bo": 1, "li": 1}),
    ],
)
def test_without_a_roster_a_platform_or_a_folder_says_whose_a_file_is(paths, expected):
    assert counts(paths) == expected


@pytest.mark.parametrize(
    "paths", [["ana.ipynb", "ana (1).ipynb"], ["a.ipynb", "Copy of a.ipynb"], ["ana/a.ipynb", "b.ipynb"]]
)
def test_without_a_roster_nothing_is_guessed(paths):
    with pytest.raises(ValueError, match="not clear whose") as error:
        counts(paths)
    assert paths[1] in str(error.value)


@pytest.mark.parametrize(
    ("table", "paths", "expected"),
    [
        (PLAIN, ["Bo_04_the_loop.ipynb", "bo_12_capstone.ipynb", "nobody.ipynb"], {"Bo Berg": 2}),
        (PLAIN, ["hw - Ana Li Wu.ipynb", "LI_ANA.ipynb"], {"Ana Li": 1, "Ana Li Wu": 1}),
        (PLAIN, ["A/siobhan obrien/Bo Berg.ipynb", "B/week2-sob/a.ipynb"], {"Siobhán O'Brien": 2}),
        (PLAIN, ["obriensiobhán_5_901_a.ipynb"], {"Siobhán O'Brien": 1}),
        ("ID,Name\n5,Ana Li\n6,Bo", ["Bo_5_assignsubmission_file/a.ipynb"], {"Bo": 1}),
        (CANVAS, ["liwei_1104_901_a.ipynb", "liwei_1199_902_a.ipynb"], {"Li, Wei (1104)": 1}),
        (BLACKBOARD, ["W_k_garcia_attempt_2027-02-01-10-15-30_a.ipynb"], {"Kim García": 1}),
    ],
)
def test_the_roster_says_whose_a_file_is(roster, table, paths, expected):
    assert counts(paths, roster(table)) == expected


@pytest.mark.parametrize(
    ("table", "paths"),
    [
        (PLAIN, ["Ana Li and Bo Berg.ipynb"]),
        (PLAIN, ["liana_1_901_a.ipynb", "liana_2_902_a.ipynb"]),
        (PLAIN, ["anon_aB3_901_a.ipynb"]),
        (CANVAS, ["Wei Li.ipynb"]),
    ],
)
def test_what_the_roster_cannot_settle_stops_the_run(roster, table, paths):
    with pytest.raises(ValueError, match=f"Nothing was graded.*{paths[0]}"):
        counts(paths, roster(table))


@quick
@given(st.lists(st.text("ab1_ -/.(é", max_size=12).map("{}x.ipynb".format), min_size=1, max_size=5))
def test_no_notebook_is_lost_or_given_to_two_students(paths):
    if files := named(*paths):
        try:
            assert sum(counts(paths).values()) == len(files)
        except ValueError as error:
            assert "not clear whose" in str(error)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", ",;\t")
def test_a_roster_is_read_as_spreadsheets_save_it(roster, encoding, delimiter):
    text = "Class list\n\n Surname ,FIRST_NAME,ID\nGarcía,José,007\n,,\nLi,Wei,8.0\n".replace(",", delimiter)
    assert [(p.name, p.id) for p in roster(text, encoding).people] == [
        ("José García", "007"),
        ("Wei Li", "8"),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Ana\nBo", "headings"),
        ("Name\n", "no students"),
        ("Name\nAna\nAna", "twice"),
        ("ID,Name\n1,Li,Wei", "more"),
    ],
)
def test_a_bad_roster_is_refused(roster, text, message):
    with pytest.raises(ValueError, match=message):
        roster(text)


def filled(book, path, blame_absence=True):
    students, _ = match(named(path), book.roster)
    return book.filled([Record(s, score=3 * len(s.files)) for s in students], 4, blame_absence)


def test_canvas_gets_one_column_back_and_excuses_stand(roster):
    book = gradebook_in(roster(CANVAS), "Week 2")
    table = filled(book, "x_1101_901_a.ipynb")
    assert table[0] == ["Student", "ID", "SIS Login ID", "Section", "Week 2 (72)"]
    assert [row[-1] for row in table[1:]] == ["20.00", "15", "EX", "0"]
    assert filled(book, "x_1101_901_a.ipynb", blame_absence=False)[4][-1] == ""
    with pytest.raises(ValueError, match=r"--column.*Week 1 \(71\)"):
        gradebook_in(roster(CANVAS), "")


def test_moodles_worksheet_gives_the_time_and_gets_the_grade(roster):
    book, path = (
        gradebook_in(roster(MOODLE.replace(",Grade,", ",GRADE,")), ""),
        "José García_501_assignsubmission_file/a.ipynb",
    )
    assert filled(book, path) == [
        [*row[:3], grade, *row[4:]]
        for row, grade in zip(book.roster.table, ["GRADE", "75", "0"], strict=True)
    ]
    [file] = match(named(path), book.roster)[0][0].files
    assert (file.when, file.late) == (datetime(2027, 2, 2, 1, 15), True)


def test_blackboard_gets_its_usernames_and_one_column(roster):
    book = gradebook_in(roster(BLACKBOARD, "utf-16"), "")
    assert filled(book, "W_j_garcia_attempt_2027-02-01-10-15-30_a.ipynb") == [
        ["Last Name", "First Name", "Username", "Week 2 [Total Pts: 8 Score] |2"],
        ["García", "José", "j_garcia", "6"],
        ["García", "Kim", "k_garcia", "0"],
    ]


def test_warm_ups_are_worth_nothing_unless_the_assignment_says():
    warm_up = next(exercise.id for exercise in exercises() if exercise.warm_up)
    assert Assignment().worth(warm_up) == 0 and Assignment(warm_up_points=1).worth(warm_up) == 1
    assert Assignment(points={warm_up: 3}).worth(warm_up) == 3


@pytest.mark.parametrize(("extra", "kept", "share"), [(1, 1, 1), (1, 0.5, 0.5)])
def test_optional_work_makes_up_for_mistakes_but_not_for_lateness(extra, kept, share):
    rules = Assignment(lessons=4, optional=["04.messages_read"])
    assert rules.max_score == Assignment(lessons=4).max_score - 1
    attempt = SimpleNamespace(earned=rules.max_score + extra, points=(rules.max_score + extra) * kept)
    total = Grader(rules, None, None).total(Record(Student("ana"), attempts={"04": attempt}))
    assert total == pytest.approx(rules.max_score * share)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("lesons = 4", "lesons: there is no such setting"),
        ("lessons = 4-7", "line 1"),
        ("late_percent = 200", "late_percent"),
        ('due = "01/02/2027"', "due"),
        ("due = 5", "due"),
        ('lessons = 4\noptional = ["04.lop"]', "no 04.lop"),
        ("lessons = 4\n[by_hand]\nadjustment = 3", "by_hand"),
    ],
)
def test_a_bad_assignment_is_refused(tmp_path, text, message):
    (tmp_path / "a.toml").write_text(text)
    with pytest.raises(ValueError, match=message):
        read_assignment(tmp_path / "a.toml").confirm()


def test_marks_by_hand_are_checked_and_never_dropped(tmp_path):
    path, rules = tmp_path / "hand.csv", Assignment(by_hand={"essay": 10})
    path.write_text("student,id,essay\nAna Old,7,9.5\nGone,8,4\n")
    for _ in range(2):
        marks = HandMarks(path, rules, [Student("Ana New", "7"), Student("Bo", "9")])
        marks.save(tmp_path)
        assert marks.numbers == {"Ana New": {"essay": 9.5}, "Bo": {}} and "Gone,8,4" in path.read_text(
            "utf-8"
        )
    for typed in ("11", "-1", "nine", "nan"):
        path.write_text(f"student,essay\nBo,{typed}\n")
        with pytest.raises(ValueError, match="Bo's essay"):
            HandMarks(path, rules, [Student("Bo")])


def test_a_copy_is_known_through_new_names_and_comments_but_stubs_are_no_copy():
    lesson = course_lessons()["04_the_loop"]
    code = read_notebook(submission("ana", lesson.title, share_right=1).content())
    renamed = [ast.unparse(s.node).replace("decision", "step") + "  # mine" for s in code.statements]
    assert fingerprint(lesson, code) == fingerprint(lesson, read_code(renamed)) != ""
    assert fingerprint(lesson, code) != fingerprint(lesson, read_code([*code.cells, "def my_loop(): ..."]))
    assert (
        fingerprint(lesson, read_code([*lesson.given.cells, "def messages_read(n): return n * n + n"])) == ""
    )


def test_of_a_whole_course_folder_only_the_exercises_count():
    content = submission("ana", "04_the_loop").content()
    files = [
        Upload((x, "a.ipynb"), lambda: io.BytesIO(content)) for x in ("notebooks", "exercises", "solutions")
    ]
    with ExitStack() as zips:
        [notebook] = open_hand_in(Student("ana", files=files), zips).notebooks
    assert notebook.file.parts[0] == "exercises"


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
        assert len(read_notebook(content).cells) == 1
    except Unreadable as problem:
        assert "corrupt" in str(problem)


def test_notebooks_can_be_read_on_several_threads():
    """Python 3.11 raises SystemError if a garbage collection lets a second thread into its parser."""

    class Litter:
        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0.001)

    def read(depth):
        Litter()
        return read(depth - 1) if depth else len(read_code(["x = [1, (2, 3)]\n" * 300]).statements)

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(read, range(12))) == {300}


def test_a_cell_that_is_not_python_costs_no_other():
    code = read_code(["%%time\na = 1", "b = = 2", "(" * 9999, "!ls\nc = 3", "  d = 4"])
    assert [name for statement in code.statements for name in statement.names] == ["a", "c", "d"]
    assert list(code.broken) == [2, 3]


@pytest.mark.parametrize("name", ["=1+1", "+A1", "-1+A1", "@SUM(1)", "\t=1", " =1", "\r\n=1"])
def test_a_formula_stays_text(name):
    assert as_text(name) == "'" + name.strip()
    assert as_text(f"a;{name.strip()}") == f"a;'{name.strip()}"


def test_a_table_survives_quotes_and_accents_and_an_edited_one_is_kept(tmp_path):
    (path := tmp_path / "grades.csv").write_bytes(b"edited")
    for _ in range(2):
        write_table([["student", "notes"], ['Li, "Zoë"', "one\ntwo \ud800"]], path, tmp_path)
    assert path.read_bytes() == '\ufeffstudent,notes\r\n"Li, ""Zoë""",one two\r\n'.encode()
    assert [kept.read_bytes() for kept in tmp_path.glob("earlier*")] == [b"edited"]


def test_feedback_files_are_safe_and_distinct():
    names = file_names(["a/b", "a:b", "A?B", ".."]).values()
    assert len({name.casefold() for name in names}) == 4
    assert not set("".join(names)) & set("/:?")
