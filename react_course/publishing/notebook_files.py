"""Find, read and write the course's notebooks."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from react_course.folders import COURSE

LESSON_NAME = re.compile(r"\d\d_\w+\.ipynb")  # not Jupyter's Untitled.ipynb, or its copies that end in -Copy1


def lessons_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.ipynb") if LESSON_NAME.fullmatch(path.name))


def add_notebooks_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("notebooks", nargs="*", type=Path, help="default: all of notebooks/ and solutions/")


def named_or_all(named: Sequence[Path] = ()) -> list[Path]:
    whole_course = lessons_in(COURSE / "notebooks") + lessons_in(COURSE / "solutions")
    return [path.resolve(strict=True) for path in named] or whole_course


def read(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook that can be read: {error}") from None


def write(path: Path, notebook: NotebookNode) -> None:
    draft = path.with_suffix(".partial")
    draft.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
    draft.replace(path)
