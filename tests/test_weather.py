"""The weather tools and the agent, on made-up weather from the stand-in."""

import json
from contextlib import ExitStack
from datetime import datetime

import pytest

from react_course.agent.errors import ToolError
from react_course.agent.model import Model, estimated_reply
from react_course.aids import Aids
from react_course.models.scripted import ScriptedModel
from react_course.testing import closed_url
from react_course.weather.agent import WEATHER_TOOLS, ask_weather, weather_tools
from react_course.weather.chat import WeatherChat
from react_course.weather.comparison import compare_weather
from react_course.weather.reports import UNKNOWN, get_weather
from react_course.weather.stand_in import stand_in
from react_course.weather.topics import TOPICS
from react_course.weather.units import convert_units
from react_course.weather.world import Place, World

US = ("United States", "US")
PLACES = [
    Place("Leeds", "United Kingdom", "GB", 53.8, -1.5, "Europe/London", "England"),
    Place("York", "United Kingdom", "GB", 54.0, -1.1, "Europe/London", "England"),
    Place("Portland", *US, 45.5, -122.7, region="Oregon"),
    Place("Portland", *US, 43.7, -70.3, region="Maine"),
    Place("Orange", *US, 33.8, -117.9, region="California"),
    Place("Orange", *US, 30.1, -93.7, region="Texas"),
    Place("Dayton", *US, 30.0, -94.9, region="Texas"),
    Place("Dayton", *US, 39.8, -84.2, region="Ohio"),
    Place("Phoenix", *US, 33.4, -112.1, region="Arizona"),
    Place("New York", *US, 40.7, -74.0, region="New York"),
    Place("Texas", "Australia", "AU", -28.9, 151.2, region="Queensland"),
    Place("Porto Alegre", "Brazil", "BR", -30.0, -51.2),
    Place("Porto", "Portugal", "PT", 41.1, -8.6),
    Place("Portugal", "Portugal", "PT", 39.7, -8.1, kind="PCLI"),
    Place("Singapore", "Singapore", "SG", 1.4, 103.8, kind="PCLI"),
    Place("Singapore", "Singapore", "SG", 1.3, 103.9, kind="PPLC"),
]
RAIN = {"weather_code": 63, "precipitation_probability": 90, "precipitation": 1.0}
SNOW = {"weather_code": 75, "precipitation_probability": 90, "snowfall": 2.0, "temperature_2m": -2.0}


@pytest.fixture
def world():
    """Set the clock and the spells: (start, end, weather[, latitude]), in hours from midnight."""
    with ExitStack() as stack:

        def start(clock, *spells, day="2027-01-13"):
            def weather(place, time):
                hour, found = (time - datetime.fromisoformat(day)).total_seconds() / 3600, {}
                for first, after, values, *where in spells:
                    if first <= hour < after and where in ([], [place.latitude]):
                        found |= values
                return found

            stack.enter_context(stand_in(World(datetime.fromisoformat(f"{day}T{clock}"), PLACES, weather)))

        yield start


def degrees(value):
    return {"temperature_2m": value}


def calling(answer="Done.", **inputs):
    return ScriptedModel(
        [f"Action: get_weather\nAction Input: {json.dumps(inputs)}", f"Final Answer: {answer}"]
    )


# Periods


def test_tonight_runs_past_midnight(world):
    world("21:00", (23, 30, RAIN), (26, 30, degrees(-1)))
    report = get_weather("Leeds", "tonight")
    assert "low -1 °C (freezing)" in report and "rain is likely from 23:00 to 06:00" in report
    assert report.source.startswith("Leeds, England, United Kingdom; Wednesday 13 January 21:00 to Thursday")


def test_rain_that_has_ended_does_not_count(world):
    world("22:00", (12, 19, RAIN))
    assert "no umbrella is needed" in get_weather("Leeds", "tonight", "rain")


def test_the_morning_is_the_next_one(world):
    world("22:00", (31, 34, RAIN))
    assert "tomorrow morning: rain is likely from 07:00" in get_weather("Leeds", "in the morning", "rain")


def test_an_hour_is_the_one_that_starts_then(world):
    world("13:00", (15, 16, RAIN))
    assert "rain is likely (90% chance" in get_weather("Leeds", "3pm", "rain")
    assert all("unlikely" in get_weather("Leeds", when, "rain") for when in ("2pm", "4pm"))


@pytest.mark.parametrize("when", ["today", "now"])
def test_today_has_its_last_hour(world, when):
    world("21:15", (23, 26, RAIN))
    assert "take an umbrella" in get_weather("Leeds", when, "rain")


def test_wind_today_is_not_the_present_wind(world):
    world("09:00", (0, 12, {"wind_speed_10m": 5}), (12, 24, {"wind_speed_10m": 90}))
    report = get_weather("Leeds", "today", "wind")
    assert "90 km/h (a severe gale)" in report and "5 km/h" not in report


def test_a_time_after_a_clock_change(world):
    world("09:00", (24 + 15, 24 + 16, RAIN | degrees(7)), day="2027-03-27")
    report = get_weather("Leeds", "tomorrow at 3pm")
    assert "temperature 7 °C" in report and "rain is likely" in report
    assert "sunrise tomorrow is at 07:00 and sunset is at 18:00" in get_weather(
        "Leeds", "tomorrow", "sunrise"
    )


def test_the_edge_of_the_forecast(world):
    world("09:00")
    assert "I cannot see beyond Thursday 28 January" in get_weather("Leeds", "this month")
    assert "cannot see" not in get_weather("Leeds", "in 15 days")
    for when in ("in 16 days", "in March", "2 months from now", "next year"):
        with pytest.raises(ToolError, match="that far ahead"):
            get_weather("Leeds", when)


def test_a_dry_day_says_when_it_rains_or_snows_next(world):
    world("09:00", (62, 65, RAIN), (200, 203, SNOW))
    assert "The next rain is likely on Friday from 14:00." in get_weather("Leeds", topic="rain")
    assert "The next snow is likely on Thursday 21 January" in get_weather("Leeds", topic="snow")
    assert "rain is likely on Friday (90% chance, 3 mm)" in get_weather("Leeds", "this week", "rain")


def test_a_high_that_has_passed_is_named_as_past(world):
    world("20:00", (14, 15, degrees(25)))
    assert "high 15 °C" in (report := get_weather("Leeds", "today", "temperature"))
    assert "today's high was 25 °C" in report


# Verdicts


def test_the_highest_code_is_not_the_worst(world):
    world("09:00", (30, 40, SNOW), (40, 41, RAIN | {"weather_code": 80}))
    assert "heavy snow is likely from 06:00 to 16:00 (90% chance, 20 cm)" in get_weather("Leeds", "tomorrow")


@pytest.mark.parametrize(
    "weather, topic, words",
    [
        (SNOW, "rain", "but no rain"),
        (SNOW, "storm", "heavy snow is likely"),
        (RAIN, "snow", "no snow is expected"),
        (RAIN, "storm", "no thunderstorm or hail is expected"),
        (RAIN | {"weather_code": 96}, "storm", "a thunderstorm with rain and hail is likely"),
        (RAIN | {"weather_code": 95}, "rain", "take an umbrella"),
        (RAIN | {"weather_code": 66}, "ice", "freezing rain is likely"),
        (degrees(-1), "ice", "frost is likely"),
        ({}, "ice", "ice is unlikely"),
        ({"precipitation_probability": 35}, "rain", "rain is possible"),
        ({"precipitation_probability": 60} | degrees(-5), "rain", "snow is likely"),
        ({"apparent_temperature": 3}, "temperature", "feels like 3 °C"),
        ({"apparent_temperature": 3}, "clothing", "heavy coat"),
        ({"wind_gusts_10m": 70}, "wind", "gusts of 70 km/h"),
        ({"weather_code": 45}, "fog", "fog is expected from 12:00 to 18:00"),
        ({"uv_index": 7}, "uv", "7, which is high, so wear sunscreen"),
        ({"uv_index": 2}, "cloud", "sunny"),
        ({"relative_humidity_2m": 90}, "humidity", "60% to 90%"),
        ({"sunrise": "00:00", "sunset": "00:00"}, "sunrise", "the sun does not rise"),
    ],
)
def test_verdicts(world, weather, topic, words):
    world("09:00", (36, 42, weather))
    assert words in get_weather("Leeds", "tomorrow", topic)


@pytest.mark.parametrize("topic", TOPICS)
@pytest.mark.parametrize("when", ["now", "next week"])
def test_null_is_unknown_and_never_dry(world, topic, when):
    names = "temperature_2m relative_humidity_2m wind_speed_10m cloud_cover weather_code uv_index"
    world("09:00", (-1, 999, dict.fromkeys([*names.split(), "precipitation_probability"])))
    report = get_weather("Leeds", when, topic)
    assert "unknown" in report and not any(
        word in report.lower() for word in ("unlikely", "no ", "not ", "none")
    )


@pytest.mark.parametrize("topic", [*TOPICS, "sunrise"])
@pytest.mark.parametrize("when", ["now", "tomorrow", "next week"])
def test_observations_are_short_and_labelled(topic, when):
    report = get_weather("Oslo", when, topic)
    assert len(report.split()) <= 60 and report.endswith("(sample data)")


@pytest.mark.parametrize(
    "question, words",
    [
        ("Will it be higher than 40?", "stays below 40 °C"),
        ("Will it go below 2 degrees?", "stays above 2 °C"),
        ("Will it get over 50 F?", "stays above 50 °F"),
        ("Will it get over 90 degrees?", "stays below 90 °F"),
    ],
)
def test_the_tool_judges_a_threshold(world, question, words):
    world("09:00")
    assert words in weather_tools("Leeds", said=question)[0]("home", "today", "temperature")


def test_units(world):
    world("09:00", (24, 26, SNOW))
    report = weather_tools(units="imperial")[0]("Leeds", "tomorrow")
    assert all(words in report for words in ("high 59 °F (cool)", "6.2 mph", "1.57 inches"))
    assert "59 °F" in weather_tools(said="How warm is Leeds in Fahrenheit?")[0]("Leeds")
    assert convert_units(-40, "Celsius", "Fahrenheit") == "-40 Fahrenheit"
    assert convert_units(10, "Celsius", "Fahrenheit", difference=True) == "18 Fahrenheit"
    assert convert_units(212, "Fahrenheit", "Kelvin") == "373.15 Kelvin"
    assert convert_units(36, "km/h", "m/s") == "10 m/s"
    with pytest.raises(ToolError):
        convert_units(1, "mph", "Celsius")
    with pytest.raises(ValueError, match="metric"):
        weather_tools(units="furlongs")


# Places


@pytest.mark.parametrize(
    "city, found",
    [
        ("Dayton OH", "Dayton, Ohio"),
        ("dayton in ohio", "Dayton, Ohio"),
        ("Porto Portugal", "Porto, Portugal"),
        ("Leeds, UK", "Leeds, England"),
        ("Portland", "Portland, Oregon"),
        ("NYC", "New York, United States"),
        ("New York, NY", "New York, United States"),
        ("Singapore", "Singapore"),
    ],
)
def test_places_as_people_write_them(world, city, found):
    world("09:00")
    assert get_weather(city).startswith(found)


@pytest.mark.parametrize(
    "city, message",
    [
        *[
            (region, "too large.*Which town")
            for region in ("Texas", "TX", "Texas, USA", "Portugal", "the UK")
        ],
        ("Leeds, Peru", "No place called Leeds, Peru"),
        ("Leeds Peru", "No place called Leeds Peru"),
        ("home", "do not know where you are"),
        ("x" * 101, "100 characters"),
    ],
)
def test_what_is_not_a_town(world, city, message):
    world("09:00")
    with pytest.raises(ToolError, match=message):
        get_weather(city)


@pytest.mark.parametrize(
    "question, city, found",
    [
        ("Will it rain?", "home", "York"),
        ("Will it rain?", "your current location", "York"),
        ("How is it in Orange, Tx right now?", "Orange", "Orange, Texas"),
        ("How is it in Orange, Tx right now?", "Orange, Texas", "Orange, Texas"),
        ("How is it in Orange, Tx right now?", "Orange, CA", "Orange, Texas"),
        ("weather in porto portugal today", "Porto", "Porto, Portugal"),
        ("Is Dayton in for rain?", "Dayton, Indiana", "Dayton, Texas"),
        ("What is Leeds's weather?", "Leeds, West Yorkshire", "Leeds"),
        ("temp in pheonix", "Phoenix", "Phoenix"),
        ("weather for ny city", "New York City", "New York"),
    ],
)
def test_the_place_is_the_one_that_the_user_named(world, question, city, found):
    world("09:00")
    [source] = ask_weather(question, calling(city=city), home="York").sources
    assert source.startswith(found)


@pytest.mark.parametrize("home, advice", [(None, "Which town do you mean?"), ("York", '"home"')])
@pytest.mark.parametrize("guess", ["Leeds", "New York", "Portland, OR"])
def test_a_guessed_place_is_refused(world, home, advice, guess):
    world("09:00")
    run = ask_weather("Is it new, or will it rain?", calling(city=guess), home=home)
    assert run.steps[0].failed and advice in run.steps[0].observation and not run.sources


@pytest.mark.parametrize(
    "question, when, period",
    [
        ("Will it rain tonight?", {}, "tonight"),
        ("May I see the sun on the twentieth?", {"when": "in 2 days"}, "on Wednesday 20 January"),
        ("Is tomorrow warmer?", {"when": "now"}, "now"),
        ("Is Friday or this very Sunday drier?", {"when": "in 2 days"}, "on Friday 15 January"),
        ("Will it rain?", {}, "now"),
    ],
)
def test_the_time_is_the_one_that_the_user_gave(world, question, when, period):
    world("09:00")
    weather, compare, _ = weather_tools("Leeds", said=question)
    assert f"Kingdom {period}:" in weather("home", **when)
    assert f"Kingdom {period}:" in compare(["home", "Leeds"], **when)


def test_a_far_time_is_not_swapped_for_a_part_of_its_words(world):
    world("09:00")
    with pytest.raises(ToolError, match="that far ahead"):
        weather_tools("Leeds", said="And in two hundred sixteen days?")[0]("home", "in 216 days")


def test_a_guess_can_be_mended_but_a_refusal_stands(world):
    world("09:00")
    weather = weather_tools("York", said="Will it rain in Texas?")[0]
    for city, message in [("Dayton", "did not say"), ("Texas", "too large"), ("home", "too large")]:
        with pytest.raises(ToolError, match=message):
            weather(city)


@pytest.mark.parametrize("city, allowed", [("Texas", [True, False]), ("Oslo", [True, True, False])])
def test_after_a_refusal_or_a_repeat_the_grammar_allows_only_an_answer(city, allowed):
    seen = []

    class Stubborn(Model):
        def __call__(self, messages, grammar, **options):
            seen.append("get_weather" in grammar)
            text = f"Action: get_weather\nAction Input: {city}" if seen[-1] else "Final Answer: Done."
            return estimated_reply(messages, text)

    assert ask_weather(f"Will it rain in {city}?", Stubborn(), aids=Aids()).status == "answered"
    assert seen == allowed


# Comparisons


def test_colder_tonight_compares_the_lows(world):
    world("13:00", (18, 20, degrees(20), 53.8), (26, 30, degrees(2), 53.8))
    assert "Leeds is colder than York by 13 °C." in compare_weather(["York", "Leeds"], "colder", "tonight")
    assert "York is warmer than Leeds by 13 °C." in compare_weather(["York", "Leeds"], "warmer", "tonight")


def test_warmer_today_compares_the_highs(world):
    world("09:00", (0, 10, degrees(2), 53.8), (13, 16, degrees(25), 53.8))
    assert "Leeds is warmer than York by 10 °C." in compare_weather(["York", "Leeds"], when="today")
    assert "York is warmer than Leeds by 13 °C." in compare_weather(["York", "Leeds"])
    assert "by 18 °F." in weather_tools(units="imperial")[1](["York", "Leeds"], when="today")


def test_namesakes_are_told_apart(world):
    world("09:00", (0, 24, degrees(2), 43.7))
    report = compare_weather(["Portland, ME", "Portland, OR"])
    assert "Portland, Oregon, United States is warmer than Portland, Maine, United States" in report


@pytest.mark.parametrize(
    "cities, settings, verdict",
    [
        (["Oslo", "Winnipeg"], {"find": "colder"}, "Winnipeg is colder than Oslo by 11.5 °C."),
        (["Winnipeg", "Oslo"], {"find": "windier"}, "Oslo is windier than Winnipeg by 16.3 km/h."),
        (["Winnipeg", "Oslo"], {"find": "calmer"}, "Winnipeg is calmer than Oslo by 16.3 km/h."),
        (
            ["Oslo", "Winnipeg"],
            {"find": "drier"},
            "to get rain or snow than Winnipeg by 4 percentage points.",
        ),
        (["Rome", "Oslo", "Cairo"], {}, "Cairo is warmer than the rest."),
        (["Oslo", "oslo"], {}, "There is no difference."),
    ],
)
def test_comparing_sample_cities(cities, settings, verdict):
    assert verdict in compare_weather(cities, **settings)


def test_cities_that_cannot_be_compared(world):
    world("09:00", (0, 24, degrees(None), 53.8))
    cases = {"from 2 to 6": ["York"] * 7, "called Xyz": ["York", "Xyz"], "is unknown": ["York", "Leeds"]}
    for message, cities in cases.items():
        with pytest.raises(ToolError, match=message):
            compare_weather(cities)


# The agent


@pytest.mark.parametrize("topic", UNKNOWN)
def test_what_the_service_lacks_is_said_so(topic):
    assert get_weather("home", topic=topic).startswith("I cannot")


def test_the_model_never_gets_to_say_that_there_is_no_warning():
    model = calling("It is calm. There are no tornado warnings.", city="Oslo", topic="storm")
    run = ask_weather("Any tornado warnings in Oslo?", model)
    assert UNKNOWN["warnings"] in run.steps[0].observation
    assert run.answer.startswith(f"It is calm. {UNKNOWN['warnings']}")


def test_a_tool_of_ones_own_may_report_a_warning():
    def warnings() -> str:
        """The warnings in force."""

    model = ScriptedModel(["Final Answer: A flood warning is in force."])
    assert (
        ask_weather("Any?", model, tools=[*WEATHER_TOOLS, warnings]).answer == "A flood warning is in force."
    )


def test_no_network_stops_the_run_and_offline_labels_the_answer(monkeypatch):
    monkeypatch.setenv("OPEN_METEO_GEOCODING_URL", closed_url())
    run = ask_weather("Oslo?", calling(city="Oslo"))
    assert (run.status, run.answer) == ("no_network", None)
    run = ask_weather("Oslo?", calling("Cold.", city="Oslo"), offline=True)
    assert run.answer == "Cold. (sample data, not real weather)"


def test_home_and_units_come_from_the_environment_and_reach_a_list_with_more_tools(monkeypatch):
    def kite() -> str:
        """Fly a kite."""

    monkeypatch.setenv("REACT_HOME", "Leeds")
    monkeypatch.setenv("REACT_UNITS", "imperial")
    seen = ask_weather("Is it warm?", calling(city="home"), tools=[*WEATHER_TOOLS, kite]).steps[0].observation
    assert seen.startswith("Leeds") and "°F" in seen


def test_a_follow_up_may_use_an_earlier_place_and_shows_only_its_own_source():
    chat = WeatherChat(calling(city="York"))
    chat.ask("Will it rain in York?")
    chat.model = calling(city="York", when="Sunday")
    [source] = chat.ask("And on Sunday?").sources
    assert source.startswith("York") and "Sunday 17 January" in source
    chat.clear()
    assert chat.ask("And on Sunday?").steps[0].failed
