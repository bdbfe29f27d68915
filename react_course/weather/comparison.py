"""Comparing cities as a tool, because a small model muddles which of two numbers is the larger."""

from typing import Literal, NamedTuple

from react_course.agent.errors import ToolError
from react_course.weather.reports import VARIABLES, local_time, series, unit_of
from react_course.weather.service import fetch_forecast, find_place, place_name, source
from react_course.weather.times import read_period, rest_of_today

MAX_CITIES = 6
Quality = Literal["warmer", "colder", "windier", "calmer", "wetter", "drier"]
QUALITIES = {
    "warmer": ("temperature", max, "warmer"),
    "colder": ("temperature", min, "colder"),
    "windier": ("wind", max, "windier"),
    "calmer": ("wind", min, "calmer"),
    "wetter": ("rain", max, "more likely to get rain"),
    "drier": ("rain", min, "less likely to get rain"),
}


class Reading(NamedTuple):
    value: float
    unit: str
    city: str
    place: str
    time: str
    source: str


def take_reading(city: str, when: str, topic: str) -> Reading:
    """The present value or, for hours to come, the highest."""
    place = find_place(city)
    forecast = fetch_forecast(place["latitude"], place["longitude"])
    now = local_time(forecast)
    period, today = read_period(when, now), rest_of_today(now)
    name = VARIABLES.get(topic, "precipitation_probability")
    if topic != "rain" and period in (None, today):
        block, value, time = "current", forecast["current"].get(name), "now"
    else:
        period = period or today
        block, value = "hourly", max(series(forecast, name, period).values(), default=None)
        time = period.name if period.first == period.last else f"at most {period.name}"
    if value is None:
        raise ToolError(f"The {topic} in {place_name(place)} is unknown.")
    unit = unit_of(forecast, block, name)
    return Reading(value, unit, place["name"], place_name(place), time, source(forecast))


def compare_weather(cities: list[str], find: Quality = "warmer", when: str = "now") -> str:
    """Say which of some cities is warmer, colder, windier and so on, and by how much."""
    if not 2 <= len(cities) <= MAX_CITIES:
        raise ToolError(f"Name from 2 to {MAX_CITIES} cities to compare.")
    readings = [take_reading(city, when, QUALITIES[find][0]) for city in cities]
    listing = "; ".join(f"{r.place} {r.value} {r.unit} {r.time}" for r in readings).replace(" %", "%")
    return f"{listing}. {verdict(readings, find)} {readings[0].source}"


def verdict(readings: list[Reading], find: Quality) -> str:
    """Put in the question's own terms, since a small model cannot turn "warmer" round into "colder"."""
    _, pick, words = QUALITIES[find]
    best = pick(reading.value for reading in readings)
    winners = [reading.city for reading in readings if reading.value == best]
    others = [reading for reading in readings if reading.value != best]
    if not others:
        return "There is no difference."
    if len(readings) > 2:
        return f"{' and '.join(winners)} {'is' if len(winners) == 1 else 'are'} {words} than the rest."
    gap = f"{round(abs(best - others[0].value), 2):g} {others[0].unit}".replace("%", "percentage points")
    return f"{winners[0]} is {words} than {others[0].city} by {gap}."
