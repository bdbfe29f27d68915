"""The files that make up a copy of the course, whether this one is a checkout or an installed package."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from react_course.folders import COURSE, PACKAGE

NOT_THE_COURSE = shutil.ignore_patterns(
    *(".git", ".env", ".venv", "venv", "dist", "*.old", "*.partial"),
    *(".hypothesis", ".ipynb_checkpoints", ".*_cache", "__pycache__"),
)
CODE_SUFFIXES = {".py", ".jsonl", ".txt", ".md", ".jinja", ".j2", ".html", ".js", ".css"}


def is_code(place: Path) -> bool:
    """Whether a file is a part of the package, or of the data that it reads."""
    return place.parts == ("helpers.py",) or (
        place.parts[0] == PACKAGE.name and place.suffix in CODE_SUFFIXES
    )


def files_in(folder: Path) -> Iterator[Path]:
    names = sorted(os.listdir(folder))
    unwanted = NOT_THE_COURSE(folder, names)
    for path in (folder / name for name in names if name not in unwanted):
        yield from files_in(path) if path.is_dir() else [path]


def course_files() -> dict[Path, Path]:
    """Each file by its place in a course folder. A wheel keeps the code apart from the rest."""
    rest = {path.relative_to(COURSE): path for path in files_in(COURSE)}
    code = {*files_in(PACKAGE), PACKAGE.parent / "helpers.py"} - set(rest.values())
    return rest | {path.relative_to(PACKAGE.parent): path for path in code}
