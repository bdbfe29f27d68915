"""Work and progress outlive a machine that keeps nothing."""

import shutil
from zipfile import ZipFile

import nbformat
import pytest

from helpers import restore_work, save_work
from react_course.agent.errors import ExplainedError
from react_course.practice.progress_file import remember, update
from react_course.publishing.build import exercises_from

NAME = "04_the_loop.ipynb"


@pytest.fixture
def new_machine(tmp_path, monkeypatch):
    def start(name, answer=None):
        (folder := tmp_path / name).mkdir()
        notebook = exercises_from(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("x = ____")]))
        nbformat.write(notebook, folder / "05_safeguards.ipynb")
        notebook.cells[0].source = answer or notebook.cells[0].source
        nbformat.write(notebook, folder / NAME)
        monkeypatch.setenv("REACT_EXERCISES", str(folder))
        monkeypatch.setenv("REACT_PROGRESS", str(folder / "progress.json"))
        monkeypatch.chdir(folder)
        return folder

    return start


@pytest.mark.parametrize("newer_answer, restored_as", [(None, NAME), ("x = 2", "04_the_loop-2.ipynb")])
def test_work_comes_back_and_replaces_none(new_machine, newer_answer, restored_as):
    first = new_machine("first", "x = 1")
    remember("exercises", "04.loop", True)
    remember("quizzes", "04.order", False)
    save_work()
    second = new_machine("second", newer_answer)
    remember("quizzes", "04.order", True)
    shutil.copy(first / "my-work.zip", second)
    restore_work()
    assert ZipFile("my-work.zip").namelist() == ["progress.json", f"exercises/{NAME}"]
    assert (second / restored_as).read_bytes() == (first / NAME).read_bytes()
    assert (newer_answer or "x = 1") in (second / NAME).read_text("utf-8")
    saved = update({})[0]
    assert (saved["exercises"], saved["quizzes"]) == ({"04.loop": "passed"}, {"04.order": "passed"})


def test_a_missing_or_foreign_file_is_explained(new_machine):
    new_machine("only")
    with pytest.raises(ExplainedError, match="Upload it first"):
        restore_work()
    with pytest.raises(ExplainedError, match="not made by save_work"):
        restore_work(NAME)


def test_on_binder_a_pass_says_how_to_keep_it(monkeypatch):
    assert remember("exercises", "04.loop", True) == ""
    monkeypatch.setenv("REACT_TEMPORARY", "1")
    assert "save_work()" in remember("exercises", "04.loop", True)
