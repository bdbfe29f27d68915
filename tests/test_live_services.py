"""What the course relies on in Open-Meteo, Wikipedia and a hosted model.

Each test runs against a stand-in by default, and against the real service with: python start.py live
"""

import os
from contextlib import ExitStack
from unittest.mock import patch

import pytest

from helpers import calculate, compare_weather, get_model, get_weather, model_server, run_agent, search
from react_course.json_server import json_server
from react_course.weather.places import find_place
from react_course.weather.service import AT_THE_HOUR, FORECAST_DAYS, OVER_THE_HOUR, fetch_forecast, is_sample
from react_course.weather.topics import TOPICS
from tests.test_wikipedia import Wikipedia

UNITS = {"temperature_2m": "°C", "wind_speed_10m": "km/h", "precipitation": "mm", "snowfall": "cm"}


@pytest.fixture(params=["stand-in", pytest.param("live", marks=pytest.mark.live)])
def live(request, real_environment):
    """Point the course at the services, and say whether they are the real ones."""
    with ExitStack() as stack:
        if request.param == "live":
            stack.enter_context(patch.dict(os.environ, real_environment, clear=True))
        else:  # Open-Meteo's stand-in is there for every test
            wikipedia = stack.enter_context(json_server(Wikipedia))
            wikipedia.agents = []
            model = stack.enter_context(model_server(get_model("practice")))
            settings = {"WIKIPEDIA_URL": wikipedia.url, "REACT_MODEL": "openai/stand-in"}
            settings |= {"OPENAI_API_BASE": model.url, "OPENAI_API_KEY": model.key}
            stack.enter_context(patch.dict(os.environ, settings))
        yield request.param == "live"


def test_open_meteo_tells_two_towns_of_one_name_apart(live):
    oregon, maine = find_place("Portland, Oregon"), find_place("Portland, Maine")
    assert (round(oregon["longitude"]), round(maine["longitude"])) == (-123, -70)


def test_the_forecast_has_every_variable_for_every_hour_in_the_units_that_we_assume(live):
    forecast = fetch_forecast(51.5, -0.13)
    assert is_sample(forecast) != live
    for name in AT_THE_HOUR + OVER_THE_HOUR:
        assert len(values := forecast["hourly"][name]) >= FORECAST_DAYS * 24 - 1, name
        assert None not in values[:48], name
    assert UNITS.items() <= forecast["hourly_units"].items()


def test_the_weather_tools_can_read_what_open_meteo_sends(live):
    for topic in [*TOPICS, "sunrise", "sunset"]:
        for when in ("now", "tomorrow", "in 10 days"):
            assert "London" in get_weather("London", when, topic)
    assert "°C" in compare_weather(["Oslo", "Cairo"], "warmer", "tomorrow")


def test_wikipedia_gives_a_summary(live):
    assert "France" in (found := search("population of France")) and "CC BY-SA" in found


def test_a_hosted_model_uses_a_tool_and_answers(live):
    if "/" not in os.environ.get("REACT_MODEL", ""):
        pytest.skip("set REACT_MODEL to a litellm model id, and give its key")
    run = run_agent("What is 48271 * 69621?", get_model(), [calculate])
    assert "3360675291" in (run.answer or "").replace(",", ""), run.reason
    assert len(run.steps) > 1 and run.total_tokens > 0
