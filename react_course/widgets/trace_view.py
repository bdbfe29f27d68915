"""Draw a run: as HTML in a notebook, and as plain text anywhere else."""

import html
import re
import threading
from dataclasses import dataclass, field

from react_course.agent.trace import Run, Step
from react_course.widgets.draft import Draft

CREDIT_LINKS = {  # a licence may ask for a link wherever its data is shown
    "Open-Meteo.com": "https://open-meteo.com/",
    "CC BY 4.0": "https://creativecommons.org/licenses/by/4.0/",
}

# Text keeps the theme's own colour on a see-through tint, so one palette suits light and dark.
# Styles are inline because an untrusted notebook drops style sheets.
COLOURS = {
    "you": "128,128,128",
    "model": "59,130,246",
    "program": "217,140,20",
    "answered": "34,160,90",
    "stopped": "230,70,70",
}
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that would move a terminal's cursor or reorder what it shows."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def escape(text: str) -> str:
    """Text that stays text in a notebook. MathJax overlooks a $ or a backslash that has a tag to itself."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", html.escape(printable(text)))


@dataclass
class Line:
    who: str
    label: str
    text: str
    colour: str = ""  # a key of COLOURS, when it is not the writer's own

    def as_text(self) -> str:
        # Later lines are indented, so that no text can pose as a line from someone else.
        return f"{self.who:>9} | {self.label}: " + printable(self.text).replace("\n", "\n          |   ")

    def as_html(self) -> str:
        colour, text = COLOURS[self.colour or self.who], escape(self.text)
        for name, url in CREDIT_LINKS.items() if self.label == "Source" else ():
            text = text.replace(name, f'<a href="{url}">{name}</a>')
        return (
            f'<div style="display:flex;margin:2px 0;padding:4px 8px;border-left:4px solid rgb({colour});'
            f'background-color:rgba({colour},0.12)">'
            f'<small style="min-width:64px;padding-top:2px">{self.who} </small>'
            f'<span style="white-space:pre-wrap;min-width:0;overflow-wrap:break-word">'
            f"<b>{self.label}:</b> {text}</span></div>"
        )


@dataclass
class Piece:
    """The start of a run, one of its steps, or its end."""

    caption: str
    lines: list[Line] = field(default_factory=list)

    def as_text(self) -> str:
        return "\n".join([printable(self.caption), *(line.as_text() for line in self.lines)])

    def as_html(self) -> str:
        return (
            '<div class="react-trace" style="max-width:900px;margin:4px 0;line-height:1.45">'
            f"<div><small>{escape(self.caption)}</small></div>"
            + "".join(line.as_html() for line in self.lines)
            + "</div>"
        )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def opening_piece(run: Run) -> Piece:
    return Piece(f"Model: {run.model}", [Line("you", "Question", run.question)])


def step_piece(number: int, step: Step) -> Piece:
    facts = [count(step.tokens, "token"), f"{step.seconds:.1f} s"]
    if len(step.calls) > 1:
        facts.insert(0, count(len(step.calls), "model call"))
    facts += sorted({f"written by {call.author}" for call in step.calls if call.author})
    lines = [Line(*line, colour="answered" if line[1] == "Final Answer" else "") for line in step.lines()]
    return Piece(f"Step {number}: {', '.join(facts)}", lines)


def closing_piece(run: Run) -> Piece:
    totals = f"{count(len(run.steps), 'step')}, {count(run.total_tokens, 'token')}, {run.seconds:.1f} s"
    sources = [Line("program", "Source", source) for source in run.sources]
    if run.status == "answered":
        return Piece(f"Answered in {totals}", sources)
    reason = f"{run.reason or 'The run has not finished.'} (status: {run.status})"
    return Piece(
        f"Stopped after {totals}", [Line("program", "No answer", reason, colour="stopped"), *sources]
    )


def pieces(run: Run) -> list[Piece]:
    steps = [step_piece(number, step) for number, step in enumerate(run.steps, start=1)]
    return [opening_piece(run), *steps, closing_piece(run)]


def draw(*parts: Piece, place: Draft | None = None, final: bool = True) -> None:
    text, html = "\n".join(part.as_text() for part in parts), "".join(part.as_html() for part in parts)
    (place or Draft()).put(text, html, final)


def show(run: Run) -> None:
    """Draw a whole run: who wrote each line, what each step cost, and how it ended."""
    if not isinstance(run, Run):
        raise TypeError(f"show draws a Run, which run_agent returns, not a {type(run).__name__}.")
    draw(*pieces(run))


class Narrator(threading.local):
    """Draw a run as it goes. Pass it as `run_agent(..., watch=narrate)`."""

    def __init__(self) -> None:
        self.place, self.written = Draft(), ""

    def __call__(self, run: Run) -> None:
        self.written = ""
        if run.status != "running":
            draw(closing_piece(run), place=self.place)
        elif run.steps:
            draw(step_piece(len(run.steps), run.steps[-1]), place=self.place)
        else:
            self.place = Draft()
            draw(opening_piece(run))

    def on_text(self, piece: str) -> None:
        before, self.written = self.written, self.written + piece
        if before:  # a recorded reply comes in one piece, and needs no draft
            draw(Piece("Writing…", [Line("model", "Reply", self.written)]), place=self.place, final=False)


narrate = Narrator()
