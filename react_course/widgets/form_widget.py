"""The one widget behind every form. It has a file to itself because ipywidgets is slow to import."""

from pathlib import Path
from typing import Any

from anywidget import AnyWidget
from traitlets import Bool, Unicode

from react_course.agent.errors import ExplainedError
from react_course.widgets.cards import card
from react_course.widgets.forms import Fields, Respond


class FormWidget(AnyWidget):
    _esm = Path(__file__).with_name("form.js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("form.css").read_text(encoding="utf-8")
    layout_html = Unicode().tag(sync=True)
    output = Unicode().tag(sync=True)
    live = Bool().tag(sync=True)

    def __init__(self, respond: Respond, **traits: Any) -> None:
        super().__init__(**traits)
        self.respond = respond
        self.on_msg(lambda widget, fields, buffers: self.receive(fields))

    def receive(self, fields: Fields) -> None:
        self.send("received")
        try:
            self.respond(fields, self.draw)
        except KeyboardInterrupt:
            self.draw(card("plain", "Interrupted."))
        except Exception as error:  # an error in a widget's callback would otherwise be shown nowhere
            explained = isinstance(error, ExplainedError)
            self.draw(card("bad", str(error) if explained else f"{type(error).__name__}: {error}"))

    def draw(self, html: str) -> None:
        self.output = html
