"""The student bundle: all that students need, and nothing else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from react_course.cli import main
from react_course.folders import COURSE
from react_course.publishing import bundle
from react_course.publishing.build import fresh_exercises
from react_course.publishing.notebook_files import read

PRIVATE = ["grades.csv", "docs/grades.csv", "docs/exam.md", "docs/marks.png", "tests/test_exam.py"]
PRIVATE += ["notebooks/grades.csv", "notebooks/class/ana/01_a.ipynb", "notebooks/Untitled.ipynb"]
PRIVATE += ["notebooks/04_the_loop-Copy1.ipynb", "react_course/grades.csv", "grades-state/seed"]
FOR_TEACHERS = ["solutions", "benchmarks", "react_course/grading", "docs/teaching.md", "docs/lesson-notes.md"]
FOR_TEACHERS += ["tests/wrong_answers", "tests/released_answers.json"]


def test_the_bundle_works_and_holds_no_answers_or_grades(tmp_path, monkeypatch):
    files = bundle.course_files() | dict.fromkeys(map(Path, PRIVATE), COURSE / "LICENSE")
    monkeypatch.setattr(bundle, "course_files", lambda: files)
    monkeypatch.setattr(bundle, "holds_work", lambda path: True)
    monkeypatch.setattr(bundle, "record", lambda path: None)
    assert main(["bundle", str(tmp_path / "course.zip")]) == 0
    assert main(["bundle", str(tmp_path / "course.zip")]) == 1
    shutil.unpack_archive(tmp_path / "course.zip", tmp_path)
    copy = tmp_path / "react-course"
    assert not [name for name in [*PRIVATE, *FOR_TEACHERS] if (copy / name).exists()]
    for name in ("notebooks/04_the_loop.ipynb", "notebooks/figures/04_loop.svg", "docs/screenshot.png"):
        assert (copy / name).is_file()
    for solutions in (COURSE / "solutions").glob("*.ipynb"):
        assert read(copy / "exercises" / solutions.name).cells == fresh_exercises(solutions).cells
    for page in [copy / "README.md", *copy.glob("docs/*.md")]:
        links = bundle.LINK.findall(page.read_text(encoding="utf-8"))
        assert all((page.parent / target).exists() for _, target, _ in links)
    code = "import helpers as h; print(h.__file__); h.check('04.loop', lambda: 0); h.hint('04.loop')"
    code += "; h.progress(); from react_course.cli import main; main([])"
    environment = os.environ | {"PYTHONUTF8": "1"}
    shown = subprocess.check_output([sys.executable, "-c", code], cwd=copy, env=environment, encoding="utf-8")
    assert str(copy.resolve()) in shown and "Not yet: 04.loop" in shown and "Hint 1" in shown
    assert "doctor" in shown and "gradescope" not in shown


@pytest.mark.skipif(not (COURSE / ".git").exists(), reason="only git knows which files are the course's own")
def test_every_file_of_the_lessons_and_the_package_is_on_the_list():
    tracked = subprocess.check_output(["git", "ls-files", "notebooks", "react_course"], cwd=COURSE, text=True)
    needed = [name for name in tracked.splitlines() if not bundle.FOR_TEACHERS.fullmatch(name)]
    assert needed and [name for name in needed if not bundle.is_shared(Path(name))] == []
