"""The site, the slides and the shared model server."""

import os
import re
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from react_course.cli import main
from react_course.folders import COURSE
from react_course.models import get_model
from react_course.practice.catalog import questions
from react_course.practice.progress_file import remember
from react_course.publishing import bundle, slides

whole_course = pytest.mark.skipif(
    not (COURSE / "solutions").is_dir(), reason="a student's copy has no solutions/"
)


@whole_course
def test_every_link_in_the_site_leads_somewhere(tmp_path):
    assert main(["site", str(tmp_path)]) == 0
    pages = {path.resolve(): path.read_text(encoding="utf-8") for path in tmp_path.rglob("*.html")}
    assert "Final Answer" in pages[tmp_path.resolve() / "notebooks" / "04_the_loop.html"]
    for path, html in pages.items():
        for file, heading in re.findall(r'(?:href|src)="(?!\w+:)([^"#]*)#?([^"]*)"', html):
            target = (path.parent / unquote(file)).resolve() if file else path
            assert target.is_file(), (path.name, file)
            assert not heading or f'id="{heading}"' in pages[target], (path.name, file, heading)
        assert path.parent.name == "docs" or "BEGIN SOLUTION" not in html


def test_a_deck_shows_the_code_and_keeps_the_prose_as_notes():
    item = questions("04")[0]
    cells = [
        new_markdown_cell("# Title\nOnly prose."),
        new_code_cell('import sys\n\nsys.path.insert(0, "..")\nfrom helpers import (\n    quiz,\n)'),
        new_markdown_cell("## Step\n\nSome detail. See [this](a.ipynb):"),
        new_code_cell("import re\nx = 1"),
        new_code_cell(f'quiz("{item.id}")'),
    ]
    deck = [(cell.metadata.slide_part, cell.source) for cell in slides.deck(new_notebook(cells=cells)).cells]
    assert deck[:-2] == [
        ("heading", "# Title"),
        ("shown", "Only prose."),
        ("notes", "Only prose."),
        ("heading", "## Step"),
        ("shown", "Some detail. See this:"),
        ("shown", "import re\nx = 1"),
        ("notes", "Some detail. See this:"),
        ("heading", "## Step"),
    ]
    assert "<summary>Answer</summary>" in deck[-2][1]


def test_pages_are_never_written_over_other_files(tmp_path, capsys):
    (tmp_path / "mine.txt").touch()
    assert main(["slides", str(tmp_path)]) == main(["site", str(tmp_path)]) == 1
    assert main(["slides", str(tmp_path / "out"), "--reveal", str(tmp_path)]) == 1
    assert "npm install" in capsys.readouterr().err and os.listdir(tmp_path) == ["mine.txt"]


@whole_course
@pytest.mark.parametrize("command", ["site", "slides"])
def test_pages_hold_nothing_of_the_teachers_own(command, tmp_path, monkeypatch):
    remember("quizzes", questions("04")[0].id, passed=True)
    shown = new_output("stream", text="the teacher's own output")
    lesson = new_notebook(
        cells=[new_code_cell("from helpers import progress\nprogress()", outputs=[shown])],
        metadata={"language_info": {"name": "python", "version": "3.11.0"}},  # as Jupyter saves it
    )
    nbformat.write(lesson, saved := tmp_path / "saved.ipynb")
    files = {place: path for place, path in bundle.course_files().items() if place.suffix != ".ipynb"}
    failing = new_notebook(cells=[new_code_cell("1 / 0", outputs=[shown])], metadata=lesson.metadata)
    nbformat.write(failing, files.setdefault(Path("notebooks/01_mine.ipynb"), tmp_path / "failing.ipynb"))
    files |= dict.fromkeys(map(Path, ["notebooks/00_start_here.ipynb", "docs/my_class.md"]), saved)
    monkeypatch.setattr(bundle, "course_files", lambda: files)
    assert main([command, str(tmp_path / "out")]) == 0
    published = "".join(page.read_text("utf-8") for page in (tmp_path / "out").rglob("*.html"))
    assert "Nothing yet" in published and "own output" not in published
    assert nbformat.read(saved, 4) == lesson


def test_a_port_in_use_is_named_before_any_download(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["share-model", "--port", str(taken.getsockname()[1])]) == 1
    assert "Change --host or --port" in capsys.readouterr().err


@pytest.mark.local_model
def test_a_learner_reaches_the_shared_model_with_the_printed_lines(monkeypatch):
    command = [sys.executable, "-m", "react_course", "share-model", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            settings = (re.search(r'\["(\w+)"\] = "(.+)"', line) for line in server.stdout)
            for _ in range(2):
                monkeypatch.setenv(*next(filter(None, settings)).groups())
            assert os.environ["REACT_MODEL"].startswith("local:http://127.0.0.1:")
            assert "Paris" in get_model()([{"role": "user", "content": "Capital of France?"}], max_tokens=12)
        finally:
            server.kill()
