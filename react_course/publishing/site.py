"""`react-course site`: the lessons, exercises and docs as plain web pages, for reading."""

import argparse
import re
import shutil
from pathlib import Path

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from react_course.folders import COURSE
from react_course.publishing.build import fresh_exercises
from react_course.publishing.course_files import course_files
from react_course.publishing.notebook_files import lessons_in, read
from react_course.publishing.publishing import (
    claim,
    copy_pictures,
    exporter,
    title_of,
    with_answers,
)

PAGE_LINK = re.compile(r'(<a href="(?!\w+:)[^"#]+)\.(?:ipynb|md)(?=["#])')
# nbconvert keeps a heading's capitals in its id, and links in Markdown are written without them.
HEADING_OR_LINK_TO_ONE = re.compile(r'(<h\d id="|<a (?:class="anchor-link" )?href="[^":#]*#)([^"]+)')
LINKED_FILES = ("LICENSE", "helpers.py")
WELCOME = """# Build a ReAct agent from scratch

These pages show each lesson with the output of every cell. To run the code and have your
exercises checked, open the course in JupyterLab: see [how to start](README.md).

| Lesson | Practice |
|---|---|
"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "out", type=Path, metavar="FOLDER", help="open its index.html, or put it on any web host"
    )


def from_text(markdown: str) -> NotebookNode:
    return new_notebook(cells=[new_markdown_cell(markdown)])


def pages() -> dict[str, NotebookNode]:
    """Each page by its place in the site, which is its place in the course, so that links still hold."""
    found, contents = {}, WELCOME
    for path in lessons_in(COURSE / "notebooks"):
        lesson = found[f"notebooks/{path.stem}"] = with_answers(read(path))
        practice = ""
        if (solutions := COURSE / "solutions" / path.name).exists():
            found[f"exercises/{path.stem}"] = fresh_exercises(solutions)  # never someone's answers
            practice = f"[Exercises](exercises/{path.name})"
        contents += f"| [{title_of(lesson)}](notebooks/{path.name}) | {practice} |\n"
    for path in [*COURSE.glob("README.md"), *sorted((COURSE / "docs").glob("*.md"))]:
        place = path.relative_to(COURSE).with_suffix("").as_posix()
        found[place] = from_text(path.read_text(encoding="utf-8"))
    return found | {"index": from_text(contents)}


def with_working_links(html: str) -> str:
    return HEADING_OR_LINK_TO_ONE.sub(
        lambda found: found[1] + found[2].lower(), PAGE_LINK.sub(r"\1.html", html)
    )


def run(args: argparse.Namespace) -> None:
    out, convert = claim(args.out), exporter(HTMLExporter, "lab", "site.html.j2")
    for place, notebook in pages().items():
        notebook.metadata.update(title=title_of(notebook), home="../" * place.count("/") + "index.html")
        (out / place).parent.mkdir(exist_ok=True)
        html = with_working_links(convert.from_notebook_node(notebook)[0])
        (out / f"{place}.html").write_text(html, encoding="utf-8")
    for name in LINKED_FILES:
        shutil.copy(course_files()[Path(name)], out)
    for folder in ("notebooks", "docs"):
        copy_pictures(folder, out / folder)
    print(f"Open {out / 'index.html'}")
