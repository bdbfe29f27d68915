"""`react-course init`: copy the course out of the installed package."""

import argparse
import os
import shutil
from pathlib import Path

from react_course.publishing.course_files import course_files


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="FOLDER", help="files already there are left as they are"
    )


def run(args: argparse.Namespace) -> None:
    folder = args.folder.expanduser()
    if folder.is_file():
        raise ValueError(f"{folder} is a file. Name a folder, new or old.")
    files = {folder / place: source for place, source in course_files().items()}
    new = {target: source for target, source in files.items() if not os.path.lexists(target)}
    for target, source in new.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, target)
    kept = f", and left {len(files) - len(new)} that were already there" if len(new) < len(files) else ""
    print(f"Copied {len(new)} files to {folder}{kept}.\nTo begin, go to that folder and run: python start.py")
