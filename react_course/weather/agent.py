"""The finished weather agent."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

from react_course.agent.loop import run_agent
from react_course.agent.model import Message, ModelFunction, ModelWrapper, as_model
from react_course.agent.tools import as_tool
from react_course.agent.trace import Run
from react_course.aids import Aids
from react_course.models import get_model
from react_course.tools.calculator import calculate
from react_course.tools.samples import SAMPLE_WEATHER, sample_data
from react_course.weather.comparison import compare_weather
from react_course.weather.enquiry import Enquiry, UntilStuck
from react_course.weather.reports import UNKNOWN, WARNING, get_weather
from react_course.weather.thresholds import units_for
from react_course.weather.units import choose_units
from react_course.weather.user import User

WEATHER_TOOLS: list[Callable[..., str]] = [get_weather, compare_weather, calculate]
WEATHER_INSTRUCTIONS = (
    "You are a weather assistant. Look the weather up, then answer briefly in the observation's own words, "
    "numbers and units. If a tool cannot help, pass on what it said."
)
# For a model that uses aids, these take the place of the examples about made-up tools.
EXAMPLES = """Question: What is the wind speed in Lyon times 3?
Thought: First Lyon's wind, then that times 3.
Action: get_weather
Action Input: {"city": "Lyon", "when": "now", "topic": "wind"}
Observation: Lyon, France now: wind 14.5 km/h (not windy).
Thought: Next, 14.5 times 3.
Action: calculate
Action Input: {"expression": "14.5 * 3"}
Observation: 43.5
Thought: That answers it.
Final Answer: It is 43.5.

Question: is this evening good for a walk in Bergen
Thought: Just Bergen's weather this evening.
Action: get_weather
Action Input: {"city": "Bergen", "when": "this evening", "topic": "all"}
Observation: Bergen, Norway this evening: high 9 °C (cold), low 6 °C (cold); rain is likely (80% chance).
Thought: That answers it.
Final Answer: In Bergen this evening it is cold, 6 °C to 9 °C, and rain is likely (80% chance).

Question: Is the pollen bad?
Thought: No place is named, so the pollen at home.
Action: get_weather
Action Input: {"city": "home", "when": "now", "topic": "pollen"}
Observation: I cannot see pollen counts.
Thought: I will pass that on.
Final Answer: I cannot see pollen counts."""


def weather_tools(
    home: str | None = None, units: str = "metric", said: str = "", earlier: str = ""
) -> list[Callable[..., str]]:
    """WEATHER_TOOLS for one user. Given what was `said`, they serve that one question, and spot guesses."""
    return Enquiry(new_user(home, units, said, earlier)).tools()


def new_user(home: str | None, units: str, said: str, earlier: str) -> User:
    if home is not None and not isinstance(home, str):
        raise ValueError(f"home must be the name of a town, not {home!r}.")
    return User((home or "").strip() or None, units_for(choose_units(units, said), said), said, earlier)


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
    enquiry = Enquiry(new_user(home, units, str(question), earlier_questions(history)))
    bound, tools = enquiry.tools(), settings.pop("tools", WEATHER_TOOLS)
    tools = [bound[WEATHER_TOOLS.index(tool)] if tool in WEATHER_TOOLS else tool for tool in tools]
    settings["instructions"] = f"{WEATHER_INSTRUCTIONS} {settings.get('instructions', '')}".strip()
    model = model if callable(model) else get_model(model)
    if aids := settings.get("aids") or weather_aids(model):
        settings["aids"] = UntilStuck(aids, enquiry)
    with sample_data() if offline else nullcontext():
        run = run_agent(question, model, tools, history=history, **settings)
    if run.answer and all(tool in bound for tool in tools):  # a tool of the caller's may know of warnings
        run.answer = without_claims_of_warnings(run.answer)
    if run.answer:
        run.answer = labelled(run.answer.removeprefix("Error: "), run.sources)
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
