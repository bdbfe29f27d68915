"""The live cells of lesson 07, and its box."""

import os
from unittest.mock import patch

import pytest
import requests

from react_course.models.scripted import ScriptedModel
from react_course.testing import closed_url
from react_course.tools.samples import SAMPLE_WEATHER
from react_course.weather.reports import get_weather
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
