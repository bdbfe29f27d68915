"""`progress`: what a learner has passed, lesson by lesson, and what to do next."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from react_course.practice import catalog
from react_course.practice.progress_file import update
from react_course.widgets.cards import COLOURS, card, display_html, from_markdown

FIRST_STEP = (
    "Nothing yet. Once you have tried a quiz or an exercise, this cell shows a table of every lesson.\n\n"
    "Next: start [lesson 01 The format](../notebooks/01_the_format.ipynb)."
)
MARKS = {"passed": ("good", "●"), "tried": ("bad", "◐"), "to do": ("plain", "○")}


def dot(state: str, about: str) -> str:
    tone, mark = MARKS[state]
    return f'<span title="{about}: {state}" style="color:{COLOURS[tone]}">{mark}</span>'


@dataclass
class Tally:
    ids: list[str]
    states: dict[str, str]

    @property
    def left(self) -> list[str]:
        return [id for id in self.ids if self.states.get(id) != "passed"]

    def __str__(self) -> str:
        return f"{len(self.ids) - len(self.left)} of {len(self.ids)}"

    def as_html(self) -> str:
        dots = "".join(dot(self.states.get(id, "to do"), id) for id in self.ids)
        return f"{self} {dots}" if self.ids else ""


@dataclass
class Standing:
    notebook: Path
    quizzes: Tally
    exercises: Tally

    @property
    def title(self) -> str:
        number, _, name = self.notebook.stem.partition("_")
        return f"{number} {name.replace('_', ' ').capitalize().replace('Mcp', 'MCP')}"

    @property
    def begun(self) -> bool:
        return any(id in tally.states for tally in (self.quizzes, self.exercises) for id in tally.ids)

    @property
    def has_a_pass(self) -> bool:
        return any(tally.left != tally.ids for tally in (self.quizzes, self.exercises))


def standings(saved: dict[str, Any]) -> list[Standing]:
    return [
        Standing(
            notebook,
            Tally([item.id for item in catalog.questions(number)], saved["quizzes"]),
            Tally([item.id for item in catalog.exercises(number)], saved["exercises"]),
        )
        for number, notebook in catalog.notebooks("notebooks").items()
    ]


def next_step(lessons: list[Standing]) -> str:
    """Go on from the furthest lesson with a pass, and come back for anything skipped at the end."""
    furthest = max((i for i, lesson in enumerate(lessons) if lesson.has_a_pass), default=0)
    for lesson in lessons[furthest:] + lessons[:furthest]:
        link = f"[lesson {lesson.title}](../notebooks/{lesson.notebook.name})"
        if not lesson.begun:
            return f"Next: start {link}."
        if lesson.quizzes.left:
            return f"Next: answer the quiz `{lesson.quizzes.left[0]}` in {link}."
        if lesson.exercises.left:
            name = lesson.notebook.name
            return f"Next: solve `{lesson.exercises.left[0]}` in [exercises/{name}](../exercises/{name})."
    return "You have passed every quiz and exercise."


def table_row(tag: str, *cells: str) -> str:
    style = "text-align:left;padding:.15em 2em .15em 0"
    html = "".join(f'<{tag} style="{style}">{cell}</{tag}>' for cell in cells)
    return f'<tr style="background:none">{html}</tr>'


def progress() -> None:
    """Show what you have passed, and what to do next."""
    saved, note = update({})
    if not saved["quizzes"] and not saved["exercises"]:
        advice = f"{note}\n\n{FIRST_STEP}".strip()
        display_html(card("ask", "Your progress", from_markdown(advice)), advice)
        return
    lessons = standings(saved)
    advice = f"{note}\n\n{next_step(lessons[1:])}".strip()  # nobody is sent back to lesson 00's tour
    table = table_row("th", "Lesson", "Quizzes", "Exercises") + "".join(
        table_row("td", lesson.title, lesson.quizzes.as_html(), lesson.exercises.as_html())
        for lesson in lessons
    )
    legend = " &emsp;".join(f"{dot(state, 'key')} {state}" for state in MARKS)
    html = f'{from_markdown(advice)}<table style="margin:.4em 0;font-size:inherit">{table}</table>'
    html += f"<div>{legend} &emsp;Point at a dot to see its name.</div>"
    lines = [f"{lesson.title}: quizzes {lesson.quizzes}, exercises {lesson.exercises}" for lesson in lessons]
    display_html(card("ask", "Your progress", html), "\n".join([advice, *lines]))
