"""A box in which to ask the weather agent anything."""

from typing import Any

from react_course.agent.errors import ExplainedError
from react_course.agent.model import ModelFunction
from react_course.agent.trace import Run
from react_course.weather.agent import ask_weather
from react_course.widgets.cards import card
from react_course.widgets.forms import OUTPUT, Draw, Fields, button, present, row, text_box, tick_box
from react_course.widgets.live import live_model
from react_course.widgets.trace_view import pieces

NO_NETWORK = 'Tick "Sample weather" to go on without a network.'
WORKING = card("plain", "Working…")


def as_html(run: Run) -> str:
    *so_far, ending = (piece.as_html() for piece in pieces(run))
    if run.status == "running":
        ending = WORKING
    elif run.status == "no_network":
        ending += card("ask", NO_NETWORK)
    return "".join([*so_far, ending])


class AskBox:
    def __init__(self, model: ModelFunction | str, settings: dict[str, Any]) -> None:
        self.model, self.settings, self.shown = model, settings, ""

    def respond(self, fields: Fields, draw: Draw) -> None:
        if not fields["question"].strip():
            draw(self.shown or card("plain", "Type a question first."))
            return

        def watch(run: Run) -> None:
            self.shown = as_html(run)
            draw(self.shown)

        draw(WORKING)
        try:
            ask_weather(fields["question"], self.model, "samples" in fields, watch=watch, **self.settings)
        except (ExplainedError, ValueError) as error:
            self.shown = card("bad", str(error))
            draw(self.shown)


def ask_box(model: ModelFunction | str | None = None, **settings: Any) -> None:
    """Type a question and watch the weather agent answer it. Other keywords go to `ask_weather`."""
    question = text_box("question", "Question", "Will it rain in Mumbai tomorrow?", data_after_sending="")
    samples = tick_box("samples", "Sample weather", settings.pop("offline", False))
    box = AskBox(model or live_model(), settings)
    layout = [row(question, button("Ask", main=True), samples), OUTPUT]
    present("get a box in which to ask the weather agent", layout, box.respond)
