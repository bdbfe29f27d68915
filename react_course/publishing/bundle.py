"""`react-course bundle`: what students need of the course, and nothing else."""

import argparse
import re
import shutil
import tempfile
from pathlib import Path

from nbconvert.preprocessors import ClearOutputPreprocessor

from react_course.agent.errors import ExplainedError
from react_course.folders import COURSE
from react_course.publishing.build import fresh_exercises, holds_work
from react_course.publishing.course_files import course_files, is_code
from react_course.publishing.notebook_files import LESSON_NAME, lessons_in, read, write
from react_course.publishing.record import METADATA, record

# What students need, named one by one, so that nothing else in the course's folder can reach a class.
PAGES = ["benchmarks", "models", "reference", "weather", "serving", "troubleshooting", "glossary"]
SHARED = {f"docs/{page}.md" for page in PAGES} | {"docs/screenshot.png", "README.md", "LICENSE"}
SHARED |= {"start.py", "hatch_build.py", "pyproject.toml", "requirements.txt", ".gitignore", ".gitattributes"}
SHARED |= {".binder/postBuild", ".binder/runtime.txt", ".binder/start", ".devcontainer/devcontainer.json"}
SHARED |= {".ci/requirements.txt", "conftest.py", "tests/nbval.cfg"}  # start.py needs these
FOR_TEACHERS = re.compile(r"react_course/(grading/.*|publishing/(bundle|site|slides|templates/.*)(\.py)?)")
LINK = re.compile(r"\[([^\]]+)\]\(([\w./-]+)(#[\w-]*)?\)")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("out", type=Path, metavar="FOLDER_OR_ZIP", help="a new folder, or a new .zip file")


def is_shared(place: Path) -> bool:
    """JupyterLab starts in notebooks/, so a teacher's scratch work and grades tend to land there too."""
    match place.parts:
        case ("notebooks", name):
            return bool(LESSON_NAME.fullmatch(name))
        case ("notebooks", "figures", _):
            return place.suffix in (".png", ".svg")
    return place.as_posix() in SHARED or (is_code(place) and not FOR_TEACHERS.fullmatch(place.as_posix()))


def unlink_what_is_missing(page: Path) -> None:
    text = page.read_text(encoding="utf-8")
    text = LINK.sub(lambda link: link[0] if (page.parent / link[2]).exists() else link[1], text)
    page.write_text(text, encoding="utf-8")


def without_the_teachers_outputs(lesson: Path) -> None:
    """A lesson that was saved from Jupyter shows its teacher's progress, answers and settings."""
    if (notebook := read(lesson)).metadata.get("language_info") == METADATA["language_info"]:
        return
    print(f"Running a copy of {lesson.name} afresh, since it holds your own outputs.", flush=True)
    notebook.metadata.pop("widgets", None)
    write(lesson, ClearOutputPreprocessor().preprocess(notebook, {})[0])
    try:
        record(lesson)
    except ExplainedError:
        print(f"That failed, so {lesson.name} goes out with no outputs.")


def copy_course(folder: Path) -> None:
    for place, source in course_files().items():
        if is_shared(place):
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source, folder / place)
        elif place.parts[0] == "notebooks":
            print(f"Left out {place}, which is not a lesson or a figure.")
    for lesson in lessons_in(folder / "notebooks"):
        without_the_teachers_outputs(lesson)
    (folder / "exercises").mkdir()
    for solutions in lessons_in(COURSE / "solutions"):
        built, target = COURSE / "exercises" / solutions.name, folder / "exercises" / solutions.name
        if built.exists() and not holds_work(built):
            shutil.copy(built, target)
        else:  # the teacher's own answers must not go out
            write(target, fresh_exercises(solutions))
            record(target)
    for page in [folder / "README.md", *folder.glob("docs/*.md")]:
        unlink_what_is_missing(page)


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
