"""Work on a project's files from a notebook."""

import importlib
import os
import shutil
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from types import ModuleType

from react_course.agent.model import ModelFunction, as_model
from react_course.agent.trace import Run
from react_course.evaluation.running import Result, score_run, summary
from react_course.evaluation.scoring import Question


@cache
def first_folder() -> Path:
    return Path.cwd()


@cache
def scratch() -> TemporaryDirectory:
    return TemporaryDirectory(ignore_cleanup_errors=True)


def work_in(folder: str | Path | None = None) -> None:
    """Move the notebook into this folder, or into a temporary one. A second call does not go deeper."""
    path = (first_folder() / Path(folder or Path(scratch().name, "project")).expanduser()).resolve()
    path.mkdir(parents=True, exist_ok=True)
    os.chdir(path)
    sys.path.insert(0, str(path))


def reimport(name: str) -> ModuleType:
    """Import a file of the current folder, and those that it imports, as they are now."""
    for path in Path.cwd().glob("*.py"):
        if path.stem != "helpers":
            sys.modules.pop(path.stem, None)
    shutil.rmtree("__pycache__", ignore_errors=True)  # it misses an edit made within the same second
    importlib.invalidate_caches()
    return importlib.import_module(name.removesuffix(".py"))


def measure(questions: Iterable[Question], model: ModelFunction) -> list[Result]:
    """Put each question to the agent in agent.py, and print how it did."""
    agent, results = reimport("agent").agent, []
    for question in questions:
        run = agent(question.text, model)
        if not isinstance(run, Run):  # a loop of your own may return just the answer
            run = Run(question.text, as_model(model).label, "finished", answer=run)
        results.append(score_run(question, run))
        print(f"{results[-1].outcome:9}{question.text}\n{'':9}→ {run.answer or run.reason}")
    print(summary(results).strip() if results else "There are no questions.")
    return results
