"""The weather tools, over HTTP to servers on this machine."""

import json
import threading
from contextlib import suppress
from datetime import datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import (
    ScriptedModel,
    ToolError,
    ask_weather,
    compare_weather,
    convert_units,
    geocode_city,
    get_current_weather,
    get_weather,
)
from react_course.folders import COURSE
from react_course.json_server import JsonHandler, json_server
from react_course.testing import closed_url
from react_course.tools import web
from react_course.weather import samples as sample_weather
from react_course.weather import service as open_meteo
from react_course.weather.times import read_period

REAL = COURSE.parent / "shared" / "open-meteo"
NOW = datetime(2027, 1, 15, 9, 15)
OSLO = ScriptedModel(["Action: get_weather\nAction Input: Oslo", "Final Answer: Cold."])


def real(name):
    if not REAL.is_dir():
        pytest.skip("real Open-Meteo replies are not beside this checkout")
    return json.loads((REAL / f"{name}.json").read_bytes())


@pytest.fixture
def serve(monkeypatch):
    """Answer each request with the next (status, body). A status of None never answers."""
    queue, finished = [], threading.Event()

    class Handler(JsonHandler):
        def do_GET(self):
            status, body = queue.pop(0)
            if status is None:
                return finished.wait()
            self.reply(status, body.encode() if isinstance(body, str) else body)

    web._fetch.cache_clear()
    with json_server(Handler) as server:
        for name in ("GEOCODING", "FORECAST"):
            monkeypatch.setenv(f"OPEN_METEO_{name}_URL", f"{server.url}/{name}")
        yield lambda *replies: queue.extend(replies)
        finished.set()


def forecast(chances, now="2027-01-15T09:15", **current):
    hourly = {"time": sample_weather.HOURS, "precipitation_probability": chances}
    return 200, {"current": {"time": now, **current}, "hourly": hourly}


def test_the_stand_in_is_labelled_and_follows_the_world():
    assert get_weather("bengaluru") == (
        "Bengaluru, India now: mostly clear, temperature 23.0 °C, wind 18.7 km/h, humidity 66%. "
        "Rest of today: rain is likely (85% chance, highest at 18:00), so take an umbrella. "
        "Tomorrow: rain is unlikely (12% chance), so no umbrella is needed. (sample data, not real weather)"
    )
    assert "tomorrow at 07:00: overcast, temperature 21.6 °C" in get_weather("Bengaluru", "7 a.m. tomorrow")
    with pytest.raises(ToolError, match="Latitude must be"):
        get_current_weather(999, 0)


def test_the_stand_in_has_the_shape_of_real_replies():
    def assert_within(ours, theirs):
        for key, value in ours.items():
            if isinstance(value, dict):
                assert_within(value, theirs[key])
            elif key != "note":
                pair = (value[0], theirs[key][0]) if isinstance(value, list) else (value, theirs[key])
                assert_within(*pair) if key == "results" else None
                assert type(pair[0]) is type(pair[1]), key

    assert_within(open_meteo.search_places("London"), real("geocode_london"))
    assert_within(open_meteo.search_places("Nowhere"), real("geocode_no_result"))
    assert_within(
        open_meteo.fetch_forecast(51.5, -0.1),
        real("forecast_london_current") | real("forecast_london_hourly"),
    )


def test_real_replies_are_read_with_their_own_units_and_credit(serve):
    serve((200, real("geocode_london")), (200, real("forecast_toronto_full")))
    report = get_weather("London")
    assert report.startswith("London, United Kingdom now: overcast, temperature 32.6 °F, wind 13.2 mp/h")
    assert report.endswith("(data: Open-Meteo.com)")


def test_a_place_with_no_country(serve):
    serve((200, real("geocode_missing_fields")))
    assert geocode_city("Antarctica").startswith("Antarctica: latitude -78.15856")


@pytest.mark.parametrize(
    "region, found", [("UK", "United Kingdom"), ("Ontario, Canada", "Canada"), ("Peru", None)]
)
def test_a_region_that_the_service_does_not_know_still_picks_the_place(serve, region, found):
    serve((200, real("geocode_london_uk_no_result")), (200, real("geocode_london")))
    if found:
        assert geocode_city(f"London, {region}").startswith(f"London, {found}:")
    else:
        with pytest.raises(ToolError, match="No place called London, Peru"):
            geocode_city("London, Peru")


def test_hours_that_have_ended_do_not_count(serve):
    serve(forecast([95] * 10 + [5] * 38))
    assert "Rest of today: rain is unlikely (5% chance)" in get_current_weather(1, 1)


def test_the_last_hour_of_the_day_bears_tomorrows_label(serve):
    serve(forecast([5] * 24 + [80] + [5] * 23, now="2027-01-15T23:15"))
    assert "Rest of today: rain is likely (80% chance)" in get_current_weather(1, 1)


def test_null_is_unknown_and_never_dry(serve):
    serve(forecast([5] * 12 + [None] * 36, temperature_2m=None))
    report = get_current_weather(1, 1)
    assert "temperature unknown" in report and "Tomorrow: the chance of rain is unknown" in report
    assert "unlikely" not in report


@pytest.mark.parametrize(
    "reply, named",
    [
        ((400, {"error": True, "reason": "Bad latitude"}), r"\(400\). Bad latitude"),
        ((429, {"error": True, "reason": "Minutely limit"}), "too many requests.*Minutely"),
        ((503, "<html>"), "503"),
        ((200, '{"current": {"ti'), "not the JSON"),
        ((200, {"hourly": {}}), "no current weather"),
        ((None, ""), "timed out"),
    ],
)
def test_trouble_is_named(serve, monkeypatch, reply, named):
    monkeypatch.setattr(web, "TIMEOUT", 0.2 if reply[0] is None else 10)
    serve(reply)
    with pytest.raises(ToolError, match=named):
        get_current_weather(1, 1)


def test_good_replies_are_cached_and_errors_are_not(serve, monkeypatch):
    monkeypatch.setattr(web, "CACHE_SECONDS", 1e12)
    serve((429, ""), forecast([5] * 48))
    with pytest.raises(ToolError):
        get_current_weather(1, 1)
    assert get_current_weather(1, 1) == get_current_weather(1, 1)


def test_no_network_stops_the_run_and_offline_labels_the_answer(monkeypatch):
    monkeypatch.setenv("OPEN_METEO_GEOCODING_URL", closed_url())
    run = ask_weather("Oslo?", OSLO)
    assert (run.status, run.answer) == ("no_network", None)
    assert ask_weather("Oslo?", OSLO, offline=True).answer == "Cold. (sample data, not real weather)"


@pytest.mark.parametrize(
    "when, name",
    [
        ("3pm", "today at 15:00"),
        ("at 15:00 today", "today at 15:00"),
        ("Tomorrow, 12 AM", "tomorrow at 00:00"),
        ("8am", "tomorrow at 08:00"),
        ("8 tonight", "today at 20:00"),
        ("midnight tonight", "tomorrow at 00:00"),
        ("noon", "today at 12:00"),
        ("5:45 p.m.", "today at 18:00"),
        ("tomorrow morning", "tomorrow morning"),
        ("this evening", "this evening"),
    ],
)
def test_times_as_people_write_them(when, name):
    assert read_period(when, NOW).name == name


@pytest.mark.parametrize(
    "when", ["yesterday", "Friday", "day after tomorrow", "in 3 hours", "25:00", "14pm", "2027-03-01"]
)
def test_other_times_are_refused_and_not_guessed(when):
    with pytest.raises(ToolError):
        read_period(when, NOW)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(["today", "tomorrow", "night", "at", "0", "7", "24", "pm", ":30", "?"])
        | st.text(max_size=4)
    )
)
def test_any_time_is_read_or_refused(words):
    with suppress(ToolError):
        period = read_period(" ".join(words), NOW)
        assert period is None or NOW.replace(hour=0, minute=0) <= period.first <= period.last


def test_units():
    assert convert_units(-40, "Celsius", "Fahrenheit") == "-40 Fahrenheit"
    assert convert_units(212, "Fahrenheit", "Kelvin") == "373.15 Kelvin"
    assert convert_units(36, "km/h", "m/s") == "10 m/s"
    with pytest.raises(ToolError):
        convert_units(1, "mph", "Celsius")


@pytest.mark.parametrize("when", [None, "now", "today", "tomorrow", "3pm"])
@pytest.mark.parametrize("topic, mark", [("temperature", "°C"), ("wind", "km/h"), ("rain", "% chance")])
def test_a_topic_leaves_out_the_other_readings(when, topic, mark):
    observation = get_weather("Oslo", when, topic)
    assert [unit for unit in ("°C", "km/h", "% chance") if unit in observation] == [mark]
    assert observation.endswith("(sample data, not real weather)")


@pytest.mark.parametrize(
    "cities, settings, verdict",
    [
        (["Winnipeg", "Oslo"], {}, "-3.0 °C now. Oslo is warmer than Winnipeg by 11.5 °C."),
        (["Oslo", "Winnipeg"], {"find": "colder"}, "Winnipeg is colder than Oslo by 11.5 °C."),
        (["Winnipeg", "Oslo"], {"find": "windier"}, "Oslo is windier than Winnipeg by 16.3 km/h."),
        (["Winnipeg", "Oslo"], {"find": "calmer"}, "Winnipeg is calmer than Oslo by 16.3 km/h."),
        (["Oslo", "Winnipeg"], {"when": "tomorrow"}, "Oslo is warmer than Winnipeg by 13.3 °C."),
        (
            ["Oslo", "Winnipeg"],
            {"find": "drier"},
            "Oslo is less likely to get rain than Winnipeg by 4 percentage points.",
        ),
        (["Rome", "Oslo", "Cairo"], {}, "Cairo is warmer than the rest."),
        (["Rome", "Oslo", "Cairo"], {"find": "colder"}, "Oslo is colder than the rest."),
        (["Oslo", "oslo"], {}, "There is no difference."),
    ],
)
def test_comparing(cities, settings, verdict):
    assert compare_weather(cities, **settings).endswith(f"{verdict} (sample data, not real weather)")


@pytest.mark.parametrize(
    "cities, message",
    [(["Oslo"], "from 2 to 6"), (["Oslo"] * 7, "from 2 to 6"), (["Oslo", "Xyz"], "called Xyz")],
)
def test_cities_that_cannot_be_compared(cities, message):
    with pytest.raises(ToolError, match=message):
        compare_weather(cities)


def test_an_unknown_reading_is_not_compared_as_zero(serve):
    serve(
        (200, {"results": [{"name": "Oslo", "latitude": 1, "longitude": 2}]}),
        forecast([], temperature_2m=None),
    )
    with pytest.raises(ToolError, match="temperature in Oslo is unknown"):
        compare_weather(["Oslo", "Rome"])
