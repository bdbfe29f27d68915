"""Comparing cities as a tool, because a small model muddles which of two numbers is the larger."""

from typing import Literal, NamedTuple

from react_course.agent.errors import ToolError
from react_course.tools.open_meteo import fetch_forecast, find_place, place_name, source
from react_course.tools.periods import read_period, rest_of_today
from react_course.tools.weather import VARIABLES, local_time, series

MAX_CITIES = 6
# With other words for each, since a small model does not take "warmer" for an answer to "hotter".
WORDS = {
    "temperature": ("warmer (hotter)", "colder (cooler)"),
    "wind": ("windier (stronger wind)", "calmer (less wind)"),
    "rain": ("more likely to get rain", "less likely to get rain"),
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
    unit = (forecast.get(f"{block}_units") or {}).get(name, "")
    return Reading(value, unit, place["name"], place_name(place), time, source(forecast))


def compare_weather(
    cities: list[str], when: str = "now", topic: Literal["temperature", "wind", "rain"] = "temperature"
) -> str:
    """Say which city is warmer, windier or wetter, and by how much."""
    if not 2 <= len(cities) <= MAX_CITIES:
        raise ToolError(f"Name from 2 to {MAX_CITIES} cities to compare.")
    readings = [take_reading(city, when, topic) for city in cities]
    listing = "; ".join(f"{r.place} {r.value} {r.unit} {r.time}" for r in readings).replace(" %", "%")
    return f"{verdict(readings, topic)} {listing}. {readings[0].source}"


def verdict(readings: list[Reading], topic: str) -> str:
    """Said both ways round, so that whichever way the question was put, there is a sentence to copy."""
    more, less = WORDS[topic]
    high, low = max(readings), min(readings)
    if high.value == low.value:
        return "There is no difference."
    top, bottom = (" and ".join(r.city for r in readings if r.value == end.value) for end in (high, low))
    if len(readings) > 2:
        return f"{top}: {more} than the rest. {bottom}: {less} than the rest."
    gap = f"{round(high.value - low.value, 2):g} {high.unit}".replace("%", "percentage points")
    return f"{top} is {more} than {bottom} by {gap}. {bottom} is {less} than {top} by {gap}."
