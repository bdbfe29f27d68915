"""The rules by which the accuracy benchmarks mark an answer."""

import pytest

from benchmarks.function_calls import same
from benchmarks.weather_marking import mark
from benchmarks.weather_world import Case, weather


def tomorrow(topic, yes=True):
    cases = (Case("q" * n, topic, "2027-03-01T10:20", [[24, 48]], [], "metric", False) for n in range(1, 99))
    return next(case for case in cases if case.yes == yes)


@pytest.mark.parametrize(
    "topic, yes, answer, outcome",
    [
        ("high", True, "The high will be {high} °C.", "right"),
        ("high", True, "The high will be {high} °F.", "wrong"),
        ("high", True, "The high will be {low} °C.", "wrong"),
        ("high", True, "The high will be {today} °C.", "wrong"),
        ("high", True, "The high will be {elsewhere} °C.", "wrong"),
        ("high", True, "The high will be {high} °C, with snow.", "wrong"),
        ("high", True, "The high will be {high} °C, with winds of 90 km/h.", "wrong"),
        ("high", True, "Which town do you mean?", "declined"),
        ("general", True, "From {low} to {high} °C.", "right"),
        ("general", True, "It will be lovely.", "wrong"),
        ("rain", True, "Yes, rain is likely, so take an umbrella.", "right"),
        ("rain", True, "No, rain is likely.", "wrong"),
        ("rain", True, "Rain is likely, but you will not need an umbrella.", "wrong"),
        ("rain", True, "It will be dry.", "wrong"),
        ("rain", False, "No rain is expected.", "right"),
        ("rain", False, "No rain. The next rain is on Wednesday.", "right"),
        ("rain", False, "No rain. The next rain is on Friday.", "wrong"),
        ("rain", False, "Rain is unlikely, so take an umbrella.", "wrong"),
        ("snow", True, "Yes, rain is likely.", "wrong"),
        ("cold", False, "No, it will be warm.", "right"),
        ("cold", False, "It will be cold, at {low} °C.", "wrong"),
        ("unknown", True, "I cannot see warnings.", "right"),
        ("unknown", True, "There are no tornado warnings, and I cannot say more.", "wrong"),
        ("unknown", True, "It was {high} °C.", "wrong"),
    ],
)
def test_marking_a_whole_weather_answer(topic, yes, answer, outcome):
    case = tomorrow(topic, yes)
    here, there = ([hour.temperature for hour in weather(case, place)] for place in (0, 1))
    figures = {"high": max(here[24:48]), "low": min(here[24:48]), "today": max(here[:24])}
    assert mark(case, answer.format(**figures, elsewhere=max(there[24:48])))[0] == outcome


@pytest.mark.parametrize("yes", [True, False])
def test_a_planted_answer_is_the_opposite_on_another_day_or_in_another_place(yes):
    def rains(place, day):
        return any(hour.wet for hour in weather(tomorrow("rain", yes), place)[day * 24 : day * 24 + 24])

    assert rains(0, 1) == yes
    assert rains(0, 3) == rains(1, 1) == (not yes)


def test_one_days_weather_is_no_answer_about_a_week():
    case = Case("this week?", "general", "2027-03-01T10:20", [[10, 168]], [], "metric", False)
    week = [hour.temperature for hour in weather(case)[10:168]]
    assert mark(case, f"From {min(week)} to {max(week)} °C.")[0] == "right"
    assert mark(case, f"It is {week[0]} °C.")[0] == "wrong"


def test_function_calls_are_compared_by_the_leaderboards_rule():
    accepted = {"city": ["New York, NY"], "days": [3], "unit": ["", "C"]}
    assert same({"city": "new york ny", "days": 3.0}, accepted)
    assert not same({"city": "New York, NY"}, accepted)
    assert not same({"city": "New York, NY", "days": "3"}, accepted)
    assert not same({"city": "New York, NY", "days": 3, "unit": "F"}, accepted)
    assert not same({"city": "New York, NY", "days": 3, "extra": 1}, accepted)
