"""`react-course build`: fill the `# From` cells from the package, and derive exercises/ from solutions/."""

import argparse
import copy
import hashlib
from collections.abc import Iterator
from pathlib import Path

from nbformat import NotebookNode

from react_course.folders import COURSE, PACKAGE
from react_course.publishing.excerpts import excerpt
from react_course.publishing.notebook_files import add_notebooks_argument, named_or_all, read, write
from react_course.publishing.stubs import stub_of

MARK = "react_course"  # the metadata in which the build notes what it wrote
SOLUTIONS_ONLY = "**Why it works.**"


def fingerprint(*cells: NotebookNode) -> str:
    """Changes when the text does. The empty cell that Jupyter adds at the end does not count."""
    text = "\0".join(cell.source.strip() for cell in cells if cell.source.strip())
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def exercises_from(solutions: NotebookNode) -> NotebookNode:
    """The notebook that a learner starts from, without outputs."""
    notebook = copy.deepcopy(solutions)
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith(SOLUTIONS_ONLY)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.update(source=stub_of(cell.source), outputs=[], execution_count=None)
    notebook.metadata[MARK] = fingerprint(*notebook.cells)
    return notebook


def fresh_exercises(solutions: Path) -> NotebookNode:
    try:
        return exercises_from(read(solutions))
    except ValueError as error:
        raise ValueError(f"In solutions/{solutions.name}, {error}") from None


def holds_work(exercises: Path) -> bool:
    """Whether someone has changed an exercises notebook since it was built."""
    try:
        notebook = read(exercises)
    except ValueError:
        return True
    return notebook.metadata.get(MARK) != fingerprint(*notebook.cells)


def fill_cells(path: Path, check: bool) -> Iterator[str]:
    """Bring a notebook's `# From` cells up to date. Yields whatever is still out of date."""
    notebook, changed = read(path), False
    for cell in notebook.cells:
        wanted = excerpt(cell.source, PACKAGE.parent) if cell.cell_type == "code" else None
        if wanted in (None, cell.source):
            continue
        header, _, body = cell.source.partition("\n")
        if check:
            yield f"the cell `{header}` differs from the package"
        elif body.strip() and cell.metadata.get(MARK) != fingerprint(cell):
            yield f"the cell `{header}` was edited, so it is kept. To refill it, delete all but that line"
        else:
            cell.source, changed = wanted, True
            cell.metadata[MARK] = fingerprint(cell)
    if changed:
        write(path, notebook)
        print(
            f"Filled cells in {path.parent.name}/{path.name}. Store its outputs with `react-course record`."
        )


def derive(solutions: Path, check: bool, again: bool) -> Iterator[str]:
    """Bring a lesson's exercises up to date. Yields whatever is still out of date."""
    target, wanted = solutions.parent.parent / "exercises" / solutions.name, fresh_exercises(solutions)
    if target.exists() and holds_work(target):
        yield f"exercises/{target.name} holds someone's work, so it is kept. Rename it to get a fresh copy"
        return
    built = read(target) if target.exists() else None
    current = built is not None and built.metadata[MARK] == wanted.metadata[MARK] and has_been_run(built)
    if check and not current:
        yield f"exercises/{target.name} is out of date"
    elif not check and (again or not current):
        from react_course.publishing.record import record  # slow to import, and seldom needed

        target.parent.mkdir(exist_ok=True)
        write(target, wanted)
        record(target)
        print(f"Built exercises/{target.name}.")


def has_been_run(notebook: NotebookNode) -> bool:
    """nbval does not compare the output of a cell that has no execution count."""
    return all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code" and cell.source)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_notebooks_argument(parser)
    parser.add_argument("--check", action="store_true", help="change nothing, and fail if anything is stale")


def run(args: argparse.Namespace) -> int:
    if not args.notebooks and not (COURSE / "solutions").is_dir():
        print("This copy has no solutions/, so it builds no exercises. Take fresh ones from your bundle.")
    stale = False
    for path in named_or_all(args.notebooks):
        if path.parent.name == "exercises":
            path = path.parent.parent / "solutions" / path.name
        problems = list(fill_cells(path, args.check))
        if path.parent.name == "solutions":
            problems += derive(path, args.check, again=bool(args.notebooks))
        for problem in problems:
            print(f"{path.parent.name}/{path.name}: {problem}.")
        stale |= bool(problems)
    return int(stale and args.check)
