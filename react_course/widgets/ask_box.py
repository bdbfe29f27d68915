"""A box in which to ask the weather agent anything."""

from typing import Any

from react_course.agent.errors import ExplainedError
from react_course.agent.model import ModelFunction
from react_course.agent.trace import Run
from react_course.weather.agent import ask_weather
from react_course.widgets.cards import card, display_widget
from react_course.widgets.live import live_model
from react_course.widgets.trace_view import pieces

NO_NETWORK = 'Tick "Sample weather" to go on without a network.'


class AskBox:
    def __init__(self, model: ModelFunction | str, settings: dict[str, Any]) -> None:
        import ipywidgets as widgets

        self.model, self.settings = model, settings
        self.question = widgets.Text(
            "Will it rain in Mumbai tomorrow?", description="Question", layout={"flex": "1 1 24em"}
        )
        self.button = widgets.Button(description="Ask", button_style="primary", layout={"width": "6em"})
        self.samples = widgets.Checkbox(settings.pop("offline", False), description="Sample weather")
        self.samples.indent, self.samples.layout.width = False, "auto"
        self.trace = widgets.HTML()
        row = widgets.HBox([self.question, self.button, self.samples], layout={"flex_flow": "row wrap"})
        self.widget = widgets.VBox([row, self.trace], layout={"max_width": "900px"})
        self.button.on_click(lambda button: self.ask())
        self.question.on_msg(self.on_enter)

    def on_enter(self, box: Any, message: dict[str, Any], buffers: Any) -> None:
        if message.get("event") == "submit":
            self.ask()

    def ask(self) -> None:
        if not self.question.value.strip():
            self.trace.value = card("plain", "Type a question first.")
            return
        self.button.disabled, self.trace.value = True, card("plain", "Working…")
        try:
            offline = self.samples.value
            ask_weather(self.question.value, self.model, offline, watch=self.draw, **self.settings)
        except KeyboardInterrupt:
            self.trace.value = card("plain", "Interrupted.")
        except Exception as error:  # an error in a widget's callback would otherwise be shown nowhere
            explained = isinstance(error, ExplainedError | ValueError)
            self.trace.value = card("bad", str(error) if explained else f"{type(error).__name__}: {error}")
        finally:
            self.button.disabled = False

    def draw(self, run: Run) -> None:
        *so_far, ending = (piece.as_html() for piece in pieces(run))
        if run.status == "running":
            ending = card("plain", "Working…")
        elif run.status == "no_network":
            ending += card("ask", NO_NETWORK)
        self.trace.value = "".join([*so_far, ending])


def ask_box(model: ModelFunction | str | None = None, **settings: Any) -> None:
    """Type a question and watch the weather agent answer it. Other keywords go to `ask_weather`."""
    box = AskBox(model or live_model(), settings)
    display_widget(box.widget, "Run this cell to get a box in which to ask the weather agent.")
