"""The finished weather agent."""

from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

from react_course.agent.loop import run_agent
from react_course.agent.model import ModelFunction, as_model
from react_course.agent.tools import as_tool
from react_course.agent.trace import Run
from react_course.models import get_model
from react_course.tools.calculator import calculate
from react_course.tools.samples import SAMPLE_WEATHER, sample_data
from react_course.weather.comparison import compare_weather
from react_course.weather.reports import get_weather
from react_course.weather.units import convert_units

WEATHER_TOOLS: list[Callable[..., str]] = [get_weather, compare_weather, calculate, convert_units]


def weather_model(model: ModelFunction) -> ModelFunction:
    """The model with whatever aids it needs for WEATHER_TOOLS, ready for a loop of your own."""
    aids = as_model(model).aids
    return aids.wrap(model, [as_tool(tool) for tool in WEATHER_TOOLS]) if aids else model


def ask_weather(
    question: str, model: ModelFunction | str | None = None, offline: bool = False, **settings: Any
) -> Run:
    """Ask the weather agent. Its weather is live unless `offline`. Other keywords go to run_agent."""
    model = model if callable(model) else get_model(model)
    settings = {"tools": WEATHER_TOOLS, **settings}
    with sample_data() if offline else nullcontext():
        run = run_agent(question, model, **settings)
    sampled = any(SAMPLE_WEATHER in (step.observation or "") for step in run.steps)
    if run.answer and sampled and "sample data" not in run.answer:
        run.answer += f" ({SAMPLE_WEATHER})"
    return run
