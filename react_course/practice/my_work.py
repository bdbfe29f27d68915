"""`save_work` and `restore_work`: carry exercises and progress from one machine to another in one file."""

import json
import re
from itertools import count
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from react_course.agent.errors import ExplainedError
from react_course.practice.own_agent import exercises_folder
from react_course.practice.progress_file import KINDS, update
from react_course.widgets.cards import card, display_html

FILE = "my-work.zip"
PROGRESS = "progress.json"
NOTEBOOK = re.compile(r"exercises/([^/\\:]+\.ipynb)")


def save_work() -> None:
    """Put your progress, and each exercises notebook that holds your work, in a file to download."""
    from react_course.publishing.build import holds_work  # slow to import

    worked = list(filter(holds_work, sorted(exercises_folder().glob("*.ipynb"))))
    with ZipFile(name := unused(Path(FILE)), "w", ZIP_DEFLATED) as archive:
        archive.writestr(PROGRESS, json.dumps(update({})[0]))
        for path in worked:
            archive.write(path, f"exercises/{path.name}")
    holds = f"It holds {', '.join(['your progress', *(path.name for path in worked)])}, as last saved."
    link = f'<p><a href="{name}" download="{name}" style="text-decoration:underline">Download {name}</a></p>'
    display_html(card("ask", holds, link), f"Download {name}. {holds}")


def unused(path: Path) -> Path:
    """The path itself, or else one numbered like it, so that nothing is ever written over."""
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(other for other in numbered if not other.exists()) if path.exists() else path


def restore_work(file: str | Path = FILE) -> None:
    """Bring back what `save_work` saved. Upload its file to this notebook's folder first."""
    from react_course.publishing.build import holds_work

    try:
        with ZipFile(file) as archive:
            saved = json.loads(archive.read(PROGRESS))
            states = {kind: dict(saved[kind]) for kind in KINDS}
            if any(state not in ("passed", "tried") for kind in KINDS for state in states[kind].values()):
                raise ValueError
            names = filter(None, map(NOTEBOOK.fullmatch, archive.namelist()))
            notebooks = {name[1]: archive.read(name[0]) for name in names}
    except FileNotFoundError:
        raise ExplainedError(f"There is no {file} in this notebook's folder. Upload it first.") from None
    except (BadZipFile, KeyError, TypeError, ValueError):
        raise ExplainedError(f"{file} is damaged, or was not made by save_work(). Nothing changed.") from None
    update(states)
    print("Your progress is back.")
    for name, content in notebooks.items():
        target = exercises_folder() / name
        if target.exists() and target.read_bytes() != content and holds_work(target):
            target = unused(target)
        target.write_bytes(content)
        print(
            f"{name} is back" + ("." if target.name == name else f", as {target.name}: yours has work in it.")
        )
