"""What a learner has passed, kept in one small JSON file."""

import json
import os
from itertools import count
from pathlib import Path
from typing import Any, Literal

from react_course.agent.errors import ExplainedError

FORMAT_VERSION = 1
KINDS = ("exercises", "quizzes")
KEEP_IT = (
    "This machine is deleted when you leave it idle. To keep your work, save the notebook "
    "and run `from helpers import save_work; save_work()`."
)


class ProgressUnavailable(ExplainedError):
    """The file cannot be used, and has been left as it is."""


def progress_path() -> Path:
    from platformdirs import user_data_path

    return Path(
        os.environ.get("REACT_PROGRESS") or user_data_path("react-course") / "progress.json"
    ).expanduser()


def read(path: Path) -> tuple[dict[str, Any], str]:
    """The saved progress, and a note for the learner if the file had to be set aside."""
    empty: dict[str, Any] = {"version": FORMAT_VERSION, **{kind: {} for kind in KINDS}}
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] > FORMAT_VERSION:
            raise ProgressUnavailable(f"{path} was written by a newer version of the course")
        if all(state in ("passed", "tried") for kind in KINDS for state in saved[kind].values()):
            return saved, ""
    except FileNotFoundError:
        return empty, ""
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        pass
    aside = next(p for n in count(1) if not (p := path.with_name(f"{path.name}.damaged-{n}")).exists())
    path.rename(aside)
    return (
        empty,
        f"Your progress file was damaged, so a new one was started. The old one is kept as `{aside}`.",
    )


def update(changes: dict[str, dict[str, str]]) -> tuple[dict[str, Any], str]:
    """Merge changes into the file, under a lock, since two notebooks may be open. A pass is never undone."""
    from filelock import FileLock

    path = progress_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock", timeout=20):
            saved, note = read(path)
            for kind, states in changes.items():
                saved[kind] |= {id: state for id, state in states.items() if saved[kind].get(id) != "passed"}
            if changes:
                draft = path.with_name(f"{path.name}.new")
                draft.write_text(json.dumps(saved, indent=1), encoding="utf-8")
                draft.replace(path)
    except OSError as error:
        raise ProgressUnavailable(str(error)) from None
    return saved, note


def remember(kind: Literal["exercises", "quizzes"], id: str, passed: bool) -> str:
    """Save one result. Returns a note for the learner if there was trouble, and otherwise ""."""
    if Path.cwd().name == "solutions":  # a kernel starts in its notebook's folder
        return ""
    try:
        note = update({kind: {id: "passed" if passed else "tried"}})[1]
        return note or (KEEP_IT if passed and os.environ.get("REACT_TEMPORARY") else "")
    except ProgressUnavailable as problem:
        return f"Your progress was not saved: `{problem}`. Set `REACT_PROGRESS` to keep it in another file."
