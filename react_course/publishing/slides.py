"""`react-course slides`: a reveal.js deck from each lesson, with its prose as the speaker's notes."""

import argparse
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from react_course.publishing.notebook_files import lessons_in, read
from react_course.publishing.publishing import (
    QUIZ,
    as_html,
    claim,
    copy_linked_files,
    from_text,
    students_copy,
    title_of,
    with_answers,
)

# A heading, a paragraph, or a fenced or folded block with any blank lines in it.
BLOCK = re.compile(r"^#[^\n]*|^```.*?^```|<details>.*?</details>|\S.*?(?=\n\s*\n|\Z)", re.S | re.M)
FOR_THE_SCREEN = re.compile(r"!\[|<img|<details|```|[|>]|[-*] |\d+\. ")  # all but plain paragraphs
LINK_TO_A_FILE = re.compile(r"(?<!!)\[([^\]]+)\]\((?!\w+:)[^)]+\)")
HREF_TO_A_FILE = re.compile(r' href="\.\./[^"]*"')
MAX_LEAD_IN = 280  # characters: three lines
SET_UP = re.compile(r"(?:(?:from \S+ import \([^)]*\)|import .*|from .*|sys\.path.*)\n*)*+")
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js"]
REVEAL = "https://unpkg.com/reveal.js@4.0.2"
WELCOME = """# Slides

The arrow keys move through a deck, Esc shows all its slides, and S opens the speaker's notes.

"""

Part = str | NotebookNode  # Markdown, or a whole cell


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FOLDER")
    parser.add_argument(
        "--reveal", type=Path, metavar="FOLDER", help="a copy of reveal.js 4, to need no network"
    )


@dataclass
class Slide:
    heading: str
    shown: list[Part]
    notes: list[str]

    def cells(self) -> Iterator[NotebookNode]:
        """A section that is all prose shows its first paragraph."""
        shown, notes = self.shown or self.notes[:1], "\n\n".join(self.notes)
        for kind, part in [("heading", self.heading), *(("shown", part) for part in shown), ("notes", notes)]:
            cell = new_markdown_cell(LINK_TO_A_FILE.sub(r"\1", part)) if isinstance(part, str) else part
            for shown_as in (output.get("data", {}) for output in cell.get("outputs", [])):
                if "text/html" in shown_as:
                    shown_as["text/html"] = HREF_TO_A_FILE.sub("", shown_as["text/html"])
            cell.metadata["slide_part"] = kind
            yield cell


def parts_of(lesson: NotebookNode) -> Iterator[Part]:
    for cell in lesson.cells:
        if cell.metadata.get(QUIZ):
            yield cell
        elif cell.cell_type == "markdown":
            yield from BLOCK.findall(cell.source)
        elif cell.get("outputs") or not SET_UP.fullmatch(cell.source):
            yield cell


def slides_of(lesson: NotebookNode) -> list[Slide]:
    """One slide for each figure, list, quiz or code cell, under the paragraph before it if that is short."""
    slides, lead_in = [Slide("", [], [])], ""
    for part in parts_of(lesson):
        if isinstance(part, str) and part.startswith("#"):
            slides.append(Slide(part, [], []))
        elif isinstance(part, str) and not FOR_THE_SCREEN.match(part):
            slides[-1].notes.append(part)
            lead_in = part
            continue
        else:
            if slides[-1].shown:
                slides.append(Slide(slides[-1].heading, [], slides[-1].notes[-1:] if lead_in else []))
            is_quiz = not isinstance(part, str) and part.metadata.get(QUIZ)
            slides[-1].shown = [lead_in, part] if 0 < len(lead_in) <= MAX_LEAD_IN and not is_quiz else [part]
        lead_in = ""
    return [slide for slide in slides if slide.shown or slide.notes]


def deck(lesson: NotebookNode) -> NotebookNode:
    cells = [cell for slide in slides_of(with_answers(lesson)) for cell in slide.cells()]
    return new_notebook(cells=cells, metadata=lesson.metadata)


def run(args: argparse.Namespace) -> None:
    if args.reveal and not all((args.reveal.expanduser() / name).is_file() for name in REVEAL_FILES):
        raise ValueError(f"{args.reveal} is not a copy of reveal.js 4. Get one: npm install reveal.js@4.0.2")
    out, index = claim(args.out), WELCOME
    for name in REVEAL_FILES if args.reveal else []:
        (out / "reveal" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(args.reveal.expanduser() / name, out / "reveal" / name)
    with students_copy() as course:
        for path in lessons_in(course / "notebooks"):
            slides = deck(read(path))
            html = as_html(
                slides, "slides.html.j2", home="index.html", reveal="reveal" if args.reveal else REVEAL
            )
            (out / f"{path.stem}.html").write_text(html, encoding="utf-8")
            copy_linked_files(html, course / "notebooks", Path(), out)
            index += f"- [{title_of(slides)}]({path.stem}.html)\n"
    (out / "index.html").write_text(as_html(from_text(index), "site.html.j2"), encoding="utf-8")
    print(f"Open {out / 'index.html'}")
