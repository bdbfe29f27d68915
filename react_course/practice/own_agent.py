"""`my_parts`: the parser, tool runner and loop that a learner wrote in their exercises."""

import os
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from react_course.agent.loop import run_agent
from react_course.agent.model import ModelFunction
from react_course.agent.parser import parse
from react_course.agent.safeguards.replies import Parser
from react_course.agent.tools import ToolRunner, run_tool
from react_course.aids import Aids
from react_course.folders import COURSE
from react_course.practice.definitions import checked_name, load, saved_cells, up_to_check
from react_course.practice.judging import Discard, judge
from react_course.widgets.cards import card, display_html, rows

Part = Callable[..., Any]
PARTS = {
    "Parser": ("02.parser", "02_the_parser.ipynb"),
    "Tool runner": ("03.tool_runner", "03_tools.ipynb"),
    "Loop": ("04.loop", "04_the_loop.ipynb"),
}


@dataclass(frozen=True, repr=False)
class Parts:
    parser: Parser
    tool_runner: ToolRunner
    loop: Callable[..., str | None]
    yours: list[str]  # the ids of the exercises whose answers are in use

    def __repr__(self) -> str:
        return f"Parts(yours={self.yours})"


class Unfinished(Exception):
    """Says why a part cannot be used."""


def exercises_folder() -> Path:
    """A kernel starts in its notebook's folder, which finds the right copy where there are several."""
    if chosen := os.environ.get("REACT_EXERCISES"):
        return Path(chosen)
    nearby = [Path.cwd().parent / "exercises", Path.cwd() / "exercises"]
    return next(filter(Path.is_dir, nearby), COURSE / "exercises")


def finished_answer(id: str, filename: str) -> tuple[Callable[..., Any], dict[str, Any]]:
    """A learner's answer, if it passes its check, and the namespace that it lives in."""
    not_done = Unfinished(f"{id} is not done yet in exercises/{filename}")
    try:
        cells = saved_cells(exercises_folder() / filename)
    except FileNotFoundError:
        raise not_done from None
    except (OSError, ValueError):
        raise Unfinished(f"exercises/{filename} cannot be read") from None
    if not (name := checked_name(cells, id)):
        raise Unfinished(f'exercises/{filename} has lost its cell check("{id}", ...)')
    # A later exercise may reuse a name, so what stands above the check comes first. Yet the learner may
    # also have fixed their answer further down, and gone back up to check it.
    status = ""
    for sources in (up_to_check(cells, id), cells):
        with redirect_stdout(Discard()):  # type: ignore[type-var]
            namespace = load(sources, name)
        if name not in namespace:
            continue
        result = judge(id, namespace[name])
        if result.passed:
            return namespace[name], namespace
        status = result.status
        if result.actual == "still running":  # once is long enough to wait
            raise Unfinished(f"{id} did not finish its check in exercises/{filename}")
    if not status:
        raise Unfinished(f"the cell that defines {name} in exercises/{filename} has an error")
    if status == "failed":
        raise Unfinished(f"{id} does not pass its check yet in exercises/{filename}")
    raise not_done


def connect(loop: Part, namespace: dict[str, Any], course: Part, own: Part) -> bool:
    """Make the learner's loop call their own part in place of the course's. Says whether it then does."""
    names, calls = [name for name, value in namespace.items() if value is course], []

    def noting(*arguments: Any, **keywords: Any) -> Any:
        calls.append(arguments)
        return course(*arguments, **keywords)

    namespace |= dict.fromkeys(names, noting)
    judge("04.loop", loop)
    namespace |= dict.fromkeys(names, own)
    return bool(calls)


def my_parts() -> Parts:
    """Load your parser, tool runner and loop from your saved exercises. The course's fill any gaps."""
    found, namespaces, notes = {}, {}, {}
    for part, (id, filename) in PARTS.items():
        try:
            found[id], namespaces[id] = finished_answer(id, filename)
            notes[part] = f"yours, from exercises/{filename}"
        except Unfinished as reason:
            notes[part] = f"the course's, because {reason}"
    parser, tool_runner = found.get("02.parser", parse), found.get("03.tool_runner", run_tool)

    unused = []
    courses: dict[str, Part] = {"Parser": parse, "Tool runner": run_tool}
    for part, course in courses.items():
        own = found.get(PARTS[part][0])
        if own and "04.loop" in found and not connect(found["04.loop"], namespaces["04.loop"], course, own):
            unused.append(part)
            notes[part] = (
                f"yours, but your loop never calls it. In exercise 04.loop, import {course.__name__} "
                "from helpers and call it by that name, so that yours can take its place"
            )

    def loop(
        question: str, model: ModelFunction, tools: Iterable[Callable[..., Any]], max_steps: int = 8
    ) -> str | None:
        """The course's loop, taking and returning what the learner's does."""
        parts: dict[str, Any] = {"parser": parser, "tool_runner": tool_runner, "aids": Aids.none()}
        run = run_agent(question, model, tools, max_steps=max_steps, **parts)
        if run.status not in ("answered", "max_steps"):
            print(f"No answer: {run.reason}")
        return run.answer

    in_use = len(found) - len(unused)
    title = f"{in_use} of {len(PARTS)} parts are your own"
    reminder = "" if in_use == len(PARTS) else "Finished one? Save its notebook, then run this cell again."
    text = "\n".join([title, *(f"{part}: {note}" for part, note in notes.items()), reminder]).strip()
    display_html(card("plain" if reminder else "good", title, rows(notes, exact=False) + reminder), text)
    return Parts(parser, tool_runner, found.get("04.loop", loop), list(found))
