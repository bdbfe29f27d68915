"""The finished weather agent."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from functools import wraps
from typing import Any

from react_course.agent.errors import ToolError
from react_course.agent.loop import run_agent
from react_course.agent.model import Message, ModelFunction, ModelWrapper, as_model
from react_course.agent.tools import as_tool
from react_course.agent.trace import Run
from react_course.aids import Aids
from react_course.models import get_model
from react_course.tools.calculator import calculate
from react_course.tools.samples import SAMPLE_WEATHER, sample_data
from react_course.weather.comparison import compare_weather, comparison_for
from react_course.weather.reports import UNKNOWN, WARNING, get_weather, weather_for
from react_course.weather.units import choose_units
from react_course.weather.user import TryAgain, User

WEATHER_TOOLS: list[Callable[..., str]] = [get_weather, compare_weather, calculate]
WEATHER_INSTRUCTIONS = (
    "You are a weather assistant. Look the weather up, and then answer in one or two sentences, in the "
    "observation's own words, with its place and numbers. If a tool cannot help, pass on what it said."
)
# For a model that uses aids, these take the place of the examples about made-up tools.
EXAMPLES = """Question: is it a good evening for a walk in Tromso
Thought: I need the weather in Tromso this evening.
Action: get_weather
Action Input: {"city": "Tromso", "when": "this evening", "topic": "all"}
Observation: Tromso, Norway this evening: overcast; high 3 °C (cold), low 1 °C (cold); rain is likely (80% chance), so take an umbrella.
Thought: I can answer.
Final Answer: Not really. In Tromso this evening it is 1 to 3 °C (cold) and rain is likely (80% chance), so take an umbrella.

Question: Is it foggy?
Thought: I need the fog at home now.
Action: get_weather
Action Input: {"city": "home", "when": "now", "topic": "fog"}
Observation: Error: I do not know where you are. Which town do you mean?
Thought: I will pass that on.
Final Answer: I do not know where you are. Which town do you mean?"""  # noqa: E501


def weather_tools(
    home: str | None = None, units: str = "metric", said: str = "", earlier: str = ""
) -> list[Callable[..., str]]:
    """WEATHER_TOOLS for one user. Given what was `said`, they serve that one question, and spot guesses."""
    if home is not None and not isinstance(home, str):
        raise ValueError(f"home must be the name of a town, not {home!r}.")
    user = User((home or "").strip() or None, choose_units(units, said), said, earlier)
    refusals: list[ToolError] = []

    def attempt(look_up: Callable[..., str], *inputs: Any) -> str:
        """A refusal stands. Told that Texas is too large, a model would fetch home and call that Texas."""
        if refusals:
            raise refusals[0]
        try:
            return look_up(user, *inputs)
        except ToolError as error:
            if said and not isinstance(error, TryAgain):
                refusals.append(error)
            raise

    @wraps(get_weather)
    def weather(city: str, when: str = "now", topic: str = "all") -> str:
        return attempt(weather_for, city, when, topic)

    @wraps(compare_weather)
    def comparison(cities: list[str], find: str = "warmer", when: str = "now") -> str:
        return attempt(comparison_for, cities, find, when)

    return [weather, comparison, calculate]


def weather_aids(model: ModelFunction) -> ModelWrapper | None:
    """The model's own aids, if it has any, with examples that are about the weather."""
    aids = as_model(model).aids
    return replace(aids, examples=EXAMPLES) if isinstance(aids, Aids) and aids.examples is True else aids


def weather_model(model: ModelFunction) -> ModelFunction:
    """The model with whatever aids it needs for WEATHER_TOOLS, ready for a loop of your own."""
    aids = weather_aids(model)
    return aids.wrap(model, [as_tool(tool) for tool in WEATHER_TOOLS]) if aids else model


def ask_weather(
    question: str,
    model: ModelFunction | str | None = None,
    offline: bool = False,
    *,
    home: str | None = None,
    units: str | None = None,
    history: Sequence[Message] = (),
    **settings: Any,
) -> Run:
    """Ask the weather agent. Its weather is live unless `offline`. Other keywords go to run_agent.

    home   the town for a question that names none (default: REACT_HOME)
    units  "metric" or "imperial" (default: REACT_UNITS, or else metric)
    """
    home = os.environ.get("REACT_HOME") if home is None else home
    units = units or os.environ.get("REACT_UNITS") or "metric"
    bound = weather_tools(home, units, str(question), earlier_questions(history))
    tools = settings.pop("tools", WEATHER_TOOLS)
    tools = [bound[WEATHER_TOOLS.index(tool)] if tool in WEATHER_TOOLS else tool for tool in tools]
    settings["instructions"] = f"{WEATHER_INSTRUCTIONS} {settings.get('instructions', '')}".strip()
    model = model if callable(model) else get_model(model)
    settings["aids"] = settings.get("aids") or weather_aids(model)
    with sample_data() if offline else nullcontext():
        run = run_agent(question, model, tools, history=history, **settings)
    if run.answer:
        run.answer = labelled(without_claims_of_warnings(run.answer), run.sources)
    return run


def earlier_questions(history: Sequence[Message]) -> str:
    texts = [message["content"] for message in history if message["role"] == "user"]
    return "\n".join(text for text in texts if not text.startswith("Observation:"))


def without_claims_of_warnings(answer: str) -> str:
    """Someone could come to harm by "There are no warnings", so the model has no say on them at all."""
    sentences = re.split(r"(?<=[.!?])\s+", answer)
    others = [sentence for sentence in sentences if not WARNING.search(sentence)]
    return answer if others == sentences else " ".join([*others, UNKNOWN["warnings"]])


def labelled(answer: str, sources: list[str]) -> str:
    """An answer that rests on sample weather says so, even when it is printed without its sources."""
    sampled = any(source.endswith(SAMPLE_WEATHER) for source in sources)
    return f"{answer} ({SAMPLE_WEATHER})" if sampled and "sample data" not in answer else answer
