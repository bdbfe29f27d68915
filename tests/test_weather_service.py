"""Open-Meteo's replies and its troubles, over HTTP to servers on this machine."""

import json
import threading

import pytest

from react_course.agent.errors import ToolError
from react_course.folders import COURSE
from react_course.json_server import JsonHandler, json_server
from react_course.tools import web
from react_course.weather import service
from react_course.weather.reports import geocode_city, get_current_weather, get_weather

REAL = COURSE.parent / "shared" / "open-meteo"
PRESENT = {"current": {"time": "2027-01-15T09:15", "temperature_2m": 3}}
FORECAST = PRESENT | {"hourly": {"time": ["2027-01-15T09:00", "2027-01-15T10:00"]}}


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


def test_the_stand_in_has_the_shape_of_real_replies():
    def assert_within(ours, theirs):
        for key, value in ours.items():
            if isinstance(value, dict):
                assert_within(value, theirs[key])
            elif key != "note":
                pair = (value[0], theirs[key][0]) if isinstance(value, list) else (value, theirs[key])
                assert_within(*pair) if key == "results" else None
                assert type(pair[0]) is type(pair[1]), key

    assert_within(service.search_places("London"), real("geocode_london"))
    assert_within(service.search_places("Nowhere"), real("geocode_no_result"))
    theirs = real("forecast_london_current") | real("forecast_london_hourly")
    ours = service.fetch_forecast(51.5, -0.1)
    for block in ("current", "hourly"):
        shared = {name: ours[block][name] for name in ours[block].keys() & theirs[block].keys()}
        assert len(shared) > 5
        assert_within(shared, theirs[block])


def test_a_real_reply_is_read_and_credited(serve):
    serve((200, real("geocode_new_york")), (200, real("forecast_new_york_metric")))
    report = get_weather("New York")
    assert report.startswith("New York, United States now: overcast; temperature -1.4 °C (freezing)")
    assert "Friday 6 February 16:30" in report.source and "Open-Meteo.com" in report.source
    assert "sample" not in report + report.source


@pytest.mark.parametrize(
    "city, found",
    [("Hollywood", "Florida"), ("Hollywood, CA", "California"), ("Hollywood, Alabama, USA", "Alabama")],
)
def test_real_namesakes_show_their_state(serve, city, found):
    serve((200, real("geocode_hollywood")))
    assert geocode_city(city).startswith(f"Hollywood, {found}, United States:")


def test_a_request_costs_at_most_three_counted_calls(monkeypatch):
    monkeypatch.setattr(service, "get_json", lambda url, params, name: params)
    params = service.fetch_forecast(1, 1)
    variables = sum(len(params[block].split(",")) for block in ("current", "hourly", "daily"))
    assert variables / 10 * params["forecast_days"] / 14 <= 3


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
    serve((429, ""), (200, FORECAST))
    with pytest.raises(ToolError):
        get_current_weather(1, 1)
    assert get_current_weather(1, 1) == get_current_weather(1, 1)


def test_the_source_is_that_of_each_call(serve):
    serve((200, FORECAST), (200, FORECAST | {"note": "sample data, not real weather"}))
    live, sample = get_current_weather(1, 1), get_current_weather(2, 2)
    assert "Open-Meteo.com" in live.source and "sample" not in live + live.source
    assert (
        "Open-Meteo.com" not in sample.source and "sample data" in sample and "sample data" in sample.source
    )


def test_a_bad_latitude_is_refused():
    with pytest.raises(ToolError, match="Latitude must be"):
        get_current_weather(999, 0)
