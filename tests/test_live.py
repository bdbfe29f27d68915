"""The live cells of lesson 07, and its box."""

import ast
import os
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests

from react_course.agent.errors import ExplainedError
from react_course.folders import COURSE
from react_course.json_server import JsonHandler, json_server
from react_course.models.scripted import ScriptedModel
from react_course.practice.definitions import saved_cells
from react_course.testing import closed_url
from react_course.tools.samples import SAMPLE_WEATHER
from react_course.weather.reports import get_weather
from react_course.weather.samples import SAMPLE_WORLD
from react_course.widgets import live
from react_course.widgets.ask_box import AskBox


@pytest.fixture
def no_network():
    with patch.dict(os.environ, dict.fromkeys(live.ADDRESSES, closed_url())):
        yield
        live._fallback.close()


def test_a_stand_in_never_reads_as_live(capsys):
    assert live.weather_urls() == tuple(os.environ[name] for name in live.ADDRESSES)
    assert capsys.readouterr().out.startswith("NOT LIVE")


def test_a_reply_with_no_sample_label_is_live(capsys, monkeypatch):
    monkeypatch.setattr(live, "fetch_forecast", lambda latitude, longitude: {"current": {}})
    live.weather_urls()
    assert "is live" in capsys.readouterr().out


def test_with_no_network_it_says_so_and_goes_on_with_labelled_samples(no_network, capsys):
    del os.environ["NO_PROXY"]  # as behind a school's proxy
    geocoding, _ = live.weather_urls()
    assert "could not be reached" in capsys.readouterr().out
    assert requests.get(geocoding, params={"name": "Oslo"}, timeout=30).json()["note"] == SAMPLE_WEATHER
    assert SAMPLE_WEATHER in get_weather("Oslo").source


def test_a_second_call_tries_the_service_again_and_keeps_later_settings(no_network, capsys):
    live.weather_urls()
    os.environ["REACT_MODEL"] = "practice"
    live.weather_urls()
    assert capsys.readouterr().out.count("could not be reached") == 2
    assert os.environ["REACT_MODEL"] == "practice"


def test_a_script_that_started_the_stand_in_exits():
    code = "from react_course.widgets.live import weather_urls; weather_urls()"
    done = subprocess.run(
        [sys.executable, "-c", code],
        env=os.environ | {"REACT_OFFLINE": "1"},
        capture_output=True,
        timeout=120,
    )
    assert done.returncode == 0 and b"NOT LIVE" in done.stdout


@pytest.fixture
def service():
    """Plays the real Open-Meteo, so its replies have no sample label. Set `state` to "down" or "busy"."""
    switch = SimpleNamespace(state="up")

    class Handler(JsonHandler):
        def do_GET(self):
            url = urlsplit(self.path)
            if switch.state == "busy":
                self.reply(429, {"error": True, "reason": "Minutely API request limit exceeded."})
            elif switch.state == "up":
                reply = getattr(SAMPLE_WORLD, url.path[1:])(dict(parse_qsl(url.query)))
                self.reply(200, {key: value for key, value in reply.items() if key != "note"})

    with json_server(Handler) as server:
        addresses = zip(live.ADDRESSES, [f"{server.url}/search", f"{server.url}/forecast"], strict=True)
        with patch.dict(os.environ, dict(addresses)):
            yield switch
            live._fallback.close()


@pytest.fixture
def lesson(service, capsys, monkeypatch):
    """Runs the lesson's cells that hold some text, and returns what they show. A traceback fails the test."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    cells, namespace = saved_cells(COURSE / "notebooks/07_the_weather_agent.ipynb"), {"__name__": __name__}

    def run(text):
        chosen = [cell for cell in cells if text in cell and "quiz(" not in cell and "ask_box" not in cell]
        assert chosen, f"no cell holds {text!r}"
        for cell in chosen:
            try:
                exec(compile(ast.Interactive(ast.parse(cell).body), "<cell>", "single"), namespace)
            except ExplainedError as error:  # a notebook shows these as one line
                print(f"{type(error).__name__}: {error}")
        return capsys.readouterr().out

    run.namespace = namespace
    return run


CONNECT, LISBON, LONDON = "= weather_urls()", "in Lisbon?", "in London today?"
REPORTS = ['find_place("Bengaluru")', '"tomorrow morning"', "in Nairobi tomorrow?", LISBON, LONDON]


def labels(shown):
    return {label for label in ("Open-Meteo.com", SAMPLE_WEATHER) if label in shown}


@pytest.mark.parametrize("trouble, words", [("down", "could not be reached"), ("busy", "429")])
def test_the_service_fails_and_then_recovers_in_mid_lesson(service, lesson, trouble, words):
    assert "Connected" in lesson("")
    assert [labels(lesson(cell)) for cell in REPORTS] == [{"Open-Meteo.com"}] * len(REPORTS)

    service.state = trouble
    for cell in REPORTS:
        shown = lesson(cell)
        assert not labels(shown), cell
        assert words in shown or "Error: ('Connection aborted" in shown, cell
        assert not [
            claim for claim in ("take an umbrella", "no place", "no umbrella") if claim in shown.lower()
        ]

    shown = lesson(CONNECT)
    assert words in shown and "NOT LIVE" in shown and "Connected" not in shown
    assert [labels(lesson(cell)) for cell in REPORTS] == [{SAMPLE_WEATHER}] * len(REPORTS)

    service.state = "up"
    assert labels(lesson(LISBON)) == {SAMPLE_WEATHER}, "the stand-in serves until the first cell is run again"
    assert "Connected" in lesson(CONNECT)
    assert [labels(lesson(cell)) for cell in REPORTS] == [{"Open-Meteo.com"}] * len(REPORTS)


def test_recorded_runs_use_labelled_samples_while_the_service_is_live(lesson):
    lesson("")
    shown = lesson("in Bengaluru today")
    assert labels(shown) == {SAMPLE_WEATHER} and shown.count("Final Answer:") == 2


def test_the_agent_answers_with_the_lessons_own_functions(lesson):
    assert "(balmy)" not in lesson("")
    lesson.namespace["WARMTH"] = {-273: "balmy"}
    assert "(balmy)" in lesson("in Nairobi tomorrow?") and "(balmy)" in lesson(LISBON)


def test_the_live_model_is_the_chosen_one_or_the_local_one_or_practice(capsys, monkeypatch, tmp_path):
    monkeypatch.setenv("REACT_CACHE", str(tmp_path))
    assert live.live_model().name == "practice"
    assert 'get_model("local")' in capsys.readouterr().out
    live.weights_path().touch()
    assert live.live_model().name == "local"
    monkeypatch.setenv("REACT_MODEL", "practice")
    assert live.live_model().name == "practice"
    assert not capsys.readouterr().out


def asked(box, question, **fields):
    drawn = []
    box.respond({"question": question, "home": "", "pressed": "Ask", **fields}, drawn.append)
    return drawn[-1]


def test_the_box_answers_and_labels_its_model_and_data():
    html = asked(AskBox("practice", {}), "What is the temperature in Oslo?")
    assert all(text in html for text in ("Oslo, Norway", "practice model", SAMPLE_WEATHER, "Answered"))


def test_the_box_takes_follow_ups_until_a_new_conversation_begins():
    box = AskBox(lambda messages: f"Final Answer: Asked before: {'first thing' in str(messages)}.", {})
    asked(box, "The first thing?")
    html = asked(box, "And on Sunday?")
    assert "Asked before: True" in html.partition("And on Sunday?")[2] and "The first thing?" in html
    assert asked(box, "", pressed="New conversation") == ""
    assert "Asked before: False" in asked(box, "And on Sunday?")


def test_text_in_the_box_stays_text():
    assert "<img" not in asked(AskBox(ScriptedModel(["Final Answer: <img src=x>"]), {}), "<img src=y>")


@pytest.mark.parametrize(
    "question, message", [("  ", "Type a question"), ("x" * 30_000, "characters")], ids=["empty", "long"]
)
def test_the_box_explains_a_question_that_it_cannot_take(question, message):
    assert message in asked(AskBox("practice", {}), question)


def test_with_no_network_the_box_points_to_its_samples(no_network):
    box = AskBox("practice", {})
    assert "Tick" in asked(box, "Will it rain in Lima?")
    assert "Answered" in asked(box, "Will it rain in Lima?", samples="on")
