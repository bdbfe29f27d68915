"""Turn a learner's folder into a project that runs without the course. Files are copied, never rewritten."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from react_course.evaluation.running import Result
from react_course.export.folder import CannotExport, check_for_keys, files_left_behind, own_files
from react_course.export.imports import support_for
from react_course.export.readme import readme

TEMPLATE = Path(__file__).parent / "template"
IGNORED = ".env\n.venv/\n__pycache__/\n.pytest_cache/\n"
UPGRADE = (
    "export_agent takes a folder, not a function. Put your tools in my_project/tools.py, your agent in "
    "agent.py and your questions in questions.py, as lesson 12 shows. Then call "
    'export_agent("my_project", "my_agent").'
)


def export_agent(
    folder: str | Path,
    to: str | Path,
    results: Sequence[Result] = (),
    held_out: Sequence[Result] = (),
    *,
    overwrite: bool = False,
) -> Path:
    """Copy a folder that holds agent.py and questions.py, and add a command line, a test and a README.

    results, held_out  what `measure` gave for the questions that you tuned on, and for those kept aside
    overwrite          replace the files in `to` that differ. Nothing there is ever deleted.
    """
    if callable(folder):
        raise CannotExport(UPGRADE)
    source, target = (Path(path).expanduser().resolve() for path in (folder, to))
    if target.is_relative_to(source):
        raise CannotExport(f'Export to a folder outside the project, such as "../{source.name}-export".')
    scores = {"Development": results, "Held out": held_out}
    if not all(isinstance(s, Sequence) and all(isinstance(r, Result) for r in s) for s in scores.values()):
        raise CannotExport("The scores must be lists from measure(questions, model).")

    own = own_files(source)
    files = project(own, target.name, scores)
    check_for_keys(files, source)
    write(files, target, overwrite)
    for name, path in files_left_behind(own, source):
        print(
            f"{name} names {path}, which the export cannot carry. Keep it in the project, by a relative path."
        )
    return Path(to).expanduser()


def project(own: dict[str, bytes], title: str, scores: dict[str, Sequence[Result]]) -> dict[str, bytes]:
    """Every file of the export, by its path."""
    added = {path.name: path.read_bytes() for path in TEMPLATE.glob("*.py")}
    added["scores.json"] = json.dumps(outcomes(scores), indent=1, ensure_ascii=False).encode()
    added[".gitignore"] = IGNORED.encode()
    if taken := [
        name for name in own if name.lower().split("/")[0] in (*added, "helpers.py", "react_course")
    ]:
        raise CannotExport(f"The export writes its own {taken[0].split('/')[0]}. Rename yours.")
    return own | added | support_for(own | added) | {"README.md": readme(title, own, scores).encode()}


def outcomes(scores: dict[str, Sequence[Result]]) -> dict[str, Any]:
    return {r.question: {"outcome": r.outcome, "answer": r.answer} for part in scores.values() for r in part}


def write(files: dict[str, bytes], target: Path, overwrite: bool) -> None:
    for name, content in files.items():
        path = target / name
        if path.is_dir() or any(parent.is_file() for parent in path.parents):
            raise CannotExport(
                f"Something else is in the place of {target.name}/{name}. Choose a new folder."
            )
        if path.exists() and not overwrite and path.read_bytes() != content:
            raise CannotExport(
                f"{target.name}/{name} exists and is different. Choose a new folder, or pass overwrite=True."
            )
    for name, content in files.items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (target / name).write_bytes(content)
