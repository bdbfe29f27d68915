"""The weather tools as they serve one user's question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import wraps
from typing import Any

from react_course.agent.errors import ToolError
from react_course.agent.model import Message, ModelFunction, ModelWrapper
from react_course.agent.parser import Action, parse
from react_course.agent.tools import Tool, ToolInput
from react_course.tools.calculator import calculate
from react_course.weather.comparison import compare_weather, comparison_for
from react_course.weather.reports import get_weather, weather_for
from react_course.weather.user import TryAgain, User


@dataclass
class Enquiry:
    """A refusal stands. Told that Texas is too large, a model would fetch home and call that Texas."""

    user: User
    refusal: ToolError | None = None

    def tools(self) -> list[Callable[..., str]]:
        @wraps(get_weather)
        def weather(city: str, when: str = "", topic: str = "all") -> str:
            return self.attempt(weather_for, city, when, topic)

        @wraps(compare_weather)
        def comparison(cities: list[str], find: str = "warmer", when: str = "") -> str:
            return self.attempt(comparison_for, cities, find, when)

        return [weather, comparison, calculate]

    def attempt(self, look_up: Callable[..., str], *inputs: Any) -> str:
        if self.refusal:
            raise self.refusal
        try:
            return look_up(self.user, *inputs)
        except ToolError as error:
            if self.user.question and not isinstance(error, TryAgain):
                self.refusal = error
            raise


@dataclass
class UntilStuck:
    """Aids that allow only a Final Answer after a refusal or a repeat. A small model would go on trying."""

    aids: ModelWrapper
    enquiry: Enquiry

    def wrap(self, model: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
        actions: list[tuple[str, ToolInput]] = []

        def helped(messages: list[Message], **options: Any) -> str:
            stuck = self.enquiry.refusal or any(actions.count(action) > 1 for action in actions)
            reply = self.aids.wrap(model, [] if stuck else tools)(messages, **options)
            if isinstance(decision := parse(reply), Action):
                actions.append((decision.tool, decision.input))
            return reply

        return helped
