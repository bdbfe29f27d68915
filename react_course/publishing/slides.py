"""`react-course slides`: a reveal.js deck from each lesson, with its prose as the speaker's notes."""

import argparse
import re
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from nbconvert import SlidesExporter
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from react_course.folders import COURSE
from react_course.publishing.notebook_files import lessons_in, read
from react_course.publishing.publishing import QUIZ, claim, copy_pictures, exporter, title_of, with_answers

# A heading, a paragraph, or a fenced or folded block with any blank lines in it.
BLOCK = re.compile(r"^#[^\n]*|^```.*?^```|<details>.*?</details>|\S.*?(?=\n\s*\n|\Z)", re.S | re.M)
FOR_THE_SCREEN = re.compile(r"!\[|<img|<details|```|[|>]|[-*] |\d+\. ")  # all but plain paragraphs
LINK_TO_A_FILE = re.compile(r"(?<!!)\[([^\]]+)\]\((?!\w+:)[^)]+\)")
HREF_TO_A_FILE = re.compile(r' href="\.\./[^"]*"')
MAX_LEAD_IN = 280  # characters: three lines
SET_UP = re.compile(r"(?:(?:from \S+ import \([^)]*\)|import .*|from .*|sys\.path.*)\n*)*+")
REVEAL_FILES = ["dist/reveal.js", "dist/reveal.css", "dist/theme/simple.css", "plugin/notes/notes.js"]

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
        for kind, part in [("slide", self.heading), *(("-", part) for part in shown), ("notes", notes)]:
            cell = new_markdown_cell(LINK_TO_A_FILE.sub(r"\1", part)) if isinstance(part, str) else part
            for shown_as in (output.get("data", {}) for output in cell.get("outputs", [])):
                if "text/html" in shown_as:
                    shown_as["text/html"] = HREF_TO_A_FILE.sub("", shown_as["text/html"])
            cell.metadata["slideshow"] = {"slide_type": kind}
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
    cells = [cell for slide in slides_of(with_answers(lesson)) for cell in slide.cells() if cell.source]
    return new_notebook(cells=cells, metadata={**lesson.metadata, "title": title_of(lesson)})


def run(args: argparse.Namespace) -> None:
    if args.reveal and not all((args.reveal.expanduser() / name).is_file() for name in REVEAL_FILES):
        raise ValueError(f"{args.reveal} is not a copy of reveal.js 4. Get one: npm install reveal.js@4.0.2")
    out, settings = claim(args.out), {}
    if args.reveal:
        settings["reveal_url_prefix"] = "reveal"
        for name in REVEAL_FILES:
            (out / "reveal" / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(args.reveal.expanduser() / name, out / "reveal" / name)
    convert = exporter(SlidesExporter, "reveal", "slides.html.j2", reveal_theme="simple", **settings)
    for path in lessons_in(COURSE / "notebooks"):
        (out / f"{path.stem}.html").write_text(
            convert.from_notebook_node(deck(read(path)))[0], encoding="utf-8"
        )
    copy_pictures("notebooks", out)
    print(f"Wrote a deck for each lesson in {out}. In a deck, S opens the speaker's notes.")
