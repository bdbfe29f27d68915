"""`react-course site`: the lessons, exercises and docs as plain web pages, for reading."""

import argparse
import re
from pathlib import Path

from nbconvert.preprocessors import ClearOutputPreprocessor
from nbformat import NotebookNode

from react_course.publishing.notebook_files import lessons_in, read
from react_course.publishing.publishing import (
    as_html,
    claim,
    copy_linked_files,
    from_text,
    students_copy,
    title_of,
    with_answers,
)

PAGE_LINK = re.compile(r'(<a href="(?!\w+:)[^"#]+)\.(?:ipynb|md)(?=["#])')
# nbconvert keeps a heading's capitals in its id, and links in Markdown are written without them.
HEADING_OR_LINK_TO_ONE = re.compile(r'(<h\d id="|<a (?:class="anchor-link" )?href="[^":#]*#)([^"]+)')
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


def pages(course: Path) -> dict[str, NotebookNode]:
    """Each page by its place in the site, which is its place in the course, so that links still hold."""
    found, contents = {}, WELCOME
    for path in lessons_in(course / "notebooks"):
        lesson = found[f"notebooks/{path.stem}"] = with_answers(read(path))
        practice = ""
        if (exercises := course / "exercises" / path.name).exists():
            found[f"exercises/{path.stem}"] = ClearOutputPreprocessor().preprocess(read(exercises), {})[0]
            practice = f"[Exercises](exercises/{path.name})"
        contents += f"| [{title_of(lesson)}](notebooks/{path.name}) | {practice} |\n"
    for path in [*course.glob("README.md"), *sorted((course / "docs").glob("*.md"))]:
        place = path.relative_to(course).with_suffix("").as_posix()
        found[place] = from_text(path.read_text(encoding="utf-8"))
    return found | {"index": from_text(contents)}


def with_working_links(html: str) -> str:
    return HEADING_OR_LINK_TO_ONE.sub(
        lambda found: found[1] + found[2].lower(), PAGE_LINK.sub(r"\1.html", html)
    )


def run(args: argparse.Namespace) -> None:
    out = claim(args.out)
    with students_copy() as course:
        for place, notebook in pages(course).items():
            home = "../" * place.count("/") + "index.html"
            html = with_working_links(as_html(notebook, "site.html.j2", home=home))
            (out / place).parent.mkdir(exist_ok=True)
            (out / f"{place}.html").write_text(html, encoding="utf-8")
            copy_linked_files(html, course, Path(place).parent, out)
    print(f"Open {out / 'index.html'}")
