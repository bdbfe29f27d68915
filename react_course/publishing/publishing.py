"""What the site and the slides share: notebooks become pages through nbconvert."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from urllib.parse import unquote

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook
from pygments.formatters import HtmlFormatter

from react_course.practice.catalog import find_question
from react_course.practice.questions import Choice, Matching, Ordering, Question
from react_course.publishing.bundle import copy_course

QUIZ = "quiz"  # the metadata of a cell that holds one
LINKED_FILE = re.compile(r'(?:href|src)="(?!\w+:)([\w./%-]{1,200})["#]')
MARK = ".made-by-react-course"


@contextmanager
def students_copy() -> Iterator[Path]:
    """Pages are made from what a student is given, and so hold nothing of the teacher's own."""
    with tempfile.TemporaryDirectory() as scratch:
        copy_course(folder := Path(scratch, "react-course"))
        yield folder


@cache
def exporter(template: str) -> HTMLExporter:
    return HTMLExporter(
        template_name="classic",
        template_file=template,
        extra_template_paths=[str(Path(__file__).parent / "templates")],
    )


def as_html(notebook: NotebookNode, template: str, **metadata: str) -> str:
    notebook.metadata.update(metadata, title=title_of(notebook))
    resources = {"code_colours": HtmlFormatter().get_style_defs(".highlight")}
    return exporter(template).from_notebook_node(notebook, resources)[0]


def from_text(markdown: str) -> NotebookNode:
    return new_notebook(cells=[new_markdown_cell(markdown)])


def title_of(notebook: NotebookNode) -> str:
    headings = (re.search(r"(?m)^# (.+)", c.source) for c in notebook.cells if c.cell_type == "markdown")
    return next((heading[1] for heading in headings if heading), "Untitled")


def answer_to(question: Question) -> str:
    if isinstance(question, Matching):
        return "\n".join(f"- **{term}**: {match}" for term, (match, _) in question.pairs.items())
    if isinstance(question, Ordering):
        return "\n".join(f"{place}. {step}" for place, step in enumerate(question.steps, 1))
    return "\n\n".join(
        question.right if isinstance(question, Choice) else [question.answers[0], question.why]
    )


def with_answers(lesson: NotebookNode) -> NotebookNode:
    """A page has no kernel to mark a quiz, so each becomes its question and a folded answer."""
    for place, cell in enumerate(lesson.cells):
        if cell.cell_type == "code" and (asked := re.fullmatch(r'quiz\("(.+)"\)', cell.source.strip())):
            question = find_question(asked[1])
            answer = f"<details><summary>Answer</summary>\n\n{answer_to(question)}\n\n</details>"
            lesson.cells[place] = new_markdown_cell(
                f"**Quiz.** {question.text()}\n\n{answer}", metadata={QUIZ: True}
            )
    return lesson


def claim(out: Path) -> Path:
    """The folder to write in, which must be new, empty, or one that we made."""
    out = out.expanduser()
    if out.exists() and any(out.iterdir()) and not (out / MARK).exists():
        raise ValueError(f"{out} already holds other files. Give a new folder.")
    out.mkdir(parents=True, exist_ok=True)
    (out / MARK).touch()
    return out


def copy_linked_files(html: str, source: Path, within: Path, out: Path) -> None:
    """Copy the pictures and files that a page in `source / within` links to, to the same places in `out`."""
    for link in LINKED_FILE.findall(html):
        file = (source / within / unquote(link)).resolve()
        if file.is_file() and file.is_relative_to(source.resolve()):
            (copy := out / file.relative_to(source.resolve())).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
