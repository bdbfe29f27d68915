"""`react-course bundle`: the course for students, without solutions/."""

import argparse
import shutil
import tempfile
from pathlib import Path

from react_course.folders import COURSE
from react_course.publishing.build import fresh_exercises, holds_work
from react_course.publishing.course_files import course_files
from react_course.publishing.notebook_files import LESSON_NAME, lessons_in, write
from react_course.publishing.record import record

# Named one by one, so that grades, submissions or keys kept in the course's folder never reach a class.
SHARED = {"react_course", "tests", "benchmarks", ".ci", ".binder", ".devcontainer"}
SHARED |= {"helpers.py", "start.py", "conftest.py", "hatch_build.py", "pyproject.toml", "requirements.txt"}
SHARED |= {"README.md", "LICENSE", ".gitignore", ".gitattributes"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FOLDER_OR_ZIP", help="a new folder, or a new .zip file")


def is_shared(place: Path) -> bool:
    """JupyterLab starts in notebooks/, so a teacher's scratch work and grades tend to land there too."""
    match place.parts:
        case ("notebooks", name):
            return bool(LESSON_NAME.fullmatch(name))
        case ("notebooks", "figures", _) | ("docs", _):
            return place.suffix in (".md", ".png", ".svg")
    return place.parts[0] in SHARED


def copy_course(folder: Path) -> None:
    for place, source in course_files().items():
        if is_shared(place):
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, folder / place)
        elif place.parts[0] in ("notebooks", "docs"):
            print(f"Left out {place}, which is not a lesson, a figure or a page of the manual.")
    (folder / "exercises").mkdir()
    for solutions in lessons_in(COURSE / "solutions"):
        built, target = COURSE / "exercises" / solutions.name, folder / "exercises" / solutions.name
        if built.exists() and not holds_work(built):
            shutil.copy(built, target)
        else:  # the teacher's own answers must not go out
            write(target, fresh_exercises(solutions))
            record(target)


def run(args: argparse.Namespace) -> None:
    out = args.out.expanduser()
    if out.exists():
        raise ValueError(f"{out} is already there. Give a new name.")
    if not (COURSE / "solutions").is_dir():
        raise ValueError("A bundle is made from the whole course, and this copy has no solutions/.")
    with tempfile.TemporaryDirectory() as scratch:
        copy_course(made := Path(scratch, "react-course"))
        if out.suffix.lower() == ".zip":
            made = Path(shutil.make_archive(str(made), "zip", scratch, made.name))
        out.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(made, out)
    print(f"Wrote {out}. Students begin with: python start.py")
