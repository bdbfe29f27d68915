"""start.py, and the promises that the test set-up makes."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest

import start
from react_course.folders import COURSE
from react_course.publishing.build import exercises_from


@pytest.fixture
def commands(tmp_path, monkeypatch):
    """start.py in an empty course, noting each command in place of running it."""
    ran, python = [], tmp_path / "python"
    (tmp_path / ".ci").mkdir()
    for name in ("requirements.txt", start.PINS, "python"):
        (tmp_path / name).write_text("first", encoding="utf-8")
    shutil.copy(COURSE / "pyproject.toml", tmp_path)
    for name, place in {
        "COURSE": tmp_path,
        "VENV": tmp_path,
        "SCRIPTS": tmp_path,
        "PYTHON": str(python),
    }.items():
        monkeypatch.setattr(start, name, place)
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: ran.append(command))
    monkeypatch.setattr(start, "become", lambda arguments: arguments[1])
    return ran


def test_set_up_runs_again_only_when_the_requirements_change(commands):
    start.main([])
    once = len(commands)
    start.main([])
    assert len(commands) == once > 0
    (start.COURSE / "requirements.txt").write_text("second", encoding="utf-8")
    start.main([])
    assert len(commands) == 2 * once


def test_a_failed_set_up_says_what_to_do_and_is_tried_again(commands, monkeypatch):
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: "pip" in command)
    for _ in range(2):
        with pytest.raises(SystemExit, match="Check the network"):
            start.main([])


def test_the_course_opens_where_the_local_model_has_no_build(commands, monkeypatch, capsys):
    monkeypatch.setattr(subprocess, "call", lambda command, cwd: "xllamacpp" in command)
    assert start.main([]) == start.main([]) == "jupyterlab"
    assert capsys.readouterr().out.count(start.NO_LOCAL_MODEL) == 1
    start.main(["install"])
    assert start.NO_LOCAL_MODEL in capsys.readouterr().out


def test_the_test_tools_are_installed_only_for_whoever_runs_the_tests(commands):
    assert not re.search(
        r"(?m)^(pytest|nbval|hypothesis|xllamacpp)", (COURSE / "requirements.txt").read_text("utf-8")
    )
    start.main([])
    assert not any("nbval" in command for command in commands)
    assert start.main(["test"]) == "pytest" and "nbval" in commands[-1]


def test_a_mistyped_command_installs_nothing(commands):
    with pytest.raises(SystemExit, match="no command called 'tset'"):
        start.main(["tset"])
    assert commands == []


def test_every_requirement_is_pinned_and_names_no_address():
    for name in ("requirements.txt", ".ci/requirements.txt"):
        lines = (COURSE / name).read_text(encoding="utf-8").splitlines()
        assert lines and all("==" in line.split(";")[0] and "://" not in line for line in lines)


def test_a_wrong_output_fails_and_a_learners_work_is_left_out(tmp_path):
    for name in ("conftest.py", "pyproject.toml", "tests/nbval.cfg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(COURSE / name, tmp_path / name)
    output = nbformat.v4.new_output("stream", text="took 9.9 s, 41 tokens\n")
    cell = nbformat.v4.new_code_cell("print('took 0.1 s, 42 tokens')", outputs=[output], execution_count=1)
    wrong, saved = (nbformat.v4.new_notebook(cells=[cell]) for _ in range(2))
    saved.metadata.language_info = {"name": "python", "version": "3.11.0"}
    filled_in = exercises_from(wrong)
    filled_in.cells[0].source = "1 / 0"
    for name, notebook in {"notebooks/a": wrong, "notebooks/b": saved, "exercises/c": filled_in}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        nbformat.write(notebook, tmp_path / f"{name}.ipynb")

    environment = os.environ | {"PYTHONPATH": str(COURSE)}
    command = [sys.executable, "-m", "pytest", "-q"]
    printed = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True).stdout
    assert "FAILED notebooks/a.ipynb" in printed and "1 failed in" in printed
    assert "--every-notebook): exercises/c.ipynb, notebooks/b.ipynb" in printed
