"""A conversation with the weather agent."""

from typing import Any

from react_course.agent.conversation import as_history
from react_course.agent.model import ModelFunction
from react_course.agent.trace import Run
from react_course.models import get_model
from react_course.weather.agent import ask_weather


class WeatherChat:
    """Remembers its questions, so that "And on Sunday?" can follow one. Keywords go to ask_weather."""

    def __init__(self, model: ModelFunction | str | None = None, **settings: Any) -> None:
        self.model = model if callable(model) else get_model(model)
        self.settings = settings
        self.runs: list[Run] = []

    def ask(self, question: str, **settings: Any) -> Run:
        """Keywords given here hold for this question only."""
        settings = {"history": as_history(self.runs), **self.settings, **settings}
        self.runs.append(ask_weather(question, self.model, **settings))
        return self.runs[-1]

    def clear(self) -> None:
        self.runs.clear()
