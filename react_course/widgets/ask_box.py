"""A box in which to talk to the weather agent."""

import os
from typing import Any

from react_course.agent.errors import ExplainedError
from react_course.agent.model import ModelFunction
from react_course.agent.trace import Run
from react_course.weather.chat import WeatherChat
from react_course.widgets.cards import card, rows
from react_course.widgets.forms import OUTPUT, Draw, Fields, button, present, row, text_box, tick_box
from react_course.widgets.live import live_model
from react_course.widgets.trace_view import pieces

NO_NETWORK = 'Tick "Sample weather" to go on without a network.'
WORKING = card("plain", "Working…")
RESTART = "New conversation"


def as_html(run: Run) -> str:
    *so_far, ending = (piece.as_html() for piece in pieces(run))
    if run.status == "running":
        ending = WORKING
    elif run.status == "no_network":
        ending += card("ask", NO_NETWORK)
    return "".join([*so_far, ending])


def in_brief(run: Run) -> str:
    said = {"You": run.question, "Agent": run.answer or f"No answer. {run.reason}"}
    return rows(said | {"Source": "; ".join(run.sources)}, exact=False)


class AskBox:
    """Shows the latest run in full, under the questions and answers that led to it."""

    def __init__(self, model: ModelFunction | str, settings: dict[str, Any]) -> None:
        self.chat = WeatherChat(model, **settings)

    def view(self, runs: list[Run]) -> str:
        earlier = "".join(map(in_brief, runs[:-1]))
        return (earlier and card("plain", "Earlier", earlier)) + "".join(map(as_html, runs[-1:]))

    def respond(self, fields: Fields, draw: Draw) -> None:
        if fields["pressed"] == RESTART:
            self.chat.clear()
            draw("")
        elif fields["question"].strip():
            self.ask(fields, draw)
        else:
            draw(self.view(self.chat.runs) or card("plain", "Type a question first."))

    def ask(self, fields: Fields, draw: Draw) -> None:
        before = list(self.chat.runs)
        draw(self.view(before) + WORKING)
        try:
            self.chat.ask(
                fields["question"],
                home=fields["home"],
                offline="samples" in fields,
                watch=lambda run: draw(self.view([*before, run])),
            )
        except (ExplainedError, ValueError) as error:
            draw(self.view(before) + card("bad", str(error)))
        else:
            draw(self.view(self.chat.runs))


def ask_box(model: ModelFunction | str | None = None, **settings: Any) -> None:
    """Ask the weather agent a question, and then follow it up. Other keywords go to `ask_weather`."""
    home = settings.pop("home", None) or os.environ.get("REACT_HOME", "")
    question = text_box("question", "Question", "Will it rain in Mumbai tomorrow?", data_after_sending="")
    layout = [
        row(
            text_box("home", "Home", home, placeholder="Your town, for questions that name none"),
            tick_box("samples", "Sample weather", settings.pop("offline", False)),
        ),
        OUTPUT,
        row(question, button("Ask", main=True), button(RESTART)),
    ]
    box = AskBox(model or live_model(), settings)
    present("get a box in which to ask the weather agent", layout, box.respond)
