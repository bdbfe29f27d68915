"""Comparing places as a tool, because a small model muddles which of two numbers is the larger."""

from typing import Literal, NamedTuple

from react_course.agent.errors import ToolError
from react_course.agent.observation import Observation
from react_course.weather.forecast import hours_in, known, read_forecast, source_line
from react_course.weather.moments import period_meant
from react_course.weather.places import place_name
from react_course.weather.reports import SAMPLE, When
from react_course.weather.service import fetch_forecast
from react_course.weather.times import period_name, whole_days
from react_course.weather.units import Units, shown
from react_course.weather.user import TryAgain, User, place_meant
from react_course.weather.words import listed

MAX_CITIES = 6
Quality = Literal["warmer", "colder", "windier", "calmer", "wetter", "drier"]
QUALITIES = {
    "warmer": ("temperature_2m", max, "warmer"),
    "colder": ("temperature_2m", min, "colder"),
    "windier": ("wind_speed_10m", max, "windier"),
    "calmer": ("wind_speed_10m", min, "calmer"),
    "wetter": ("precipitation_probability", max, "more likely to get rain or snow"),
    "drier": ("precipitation_probability", min, "less likely to get rain or snow"),
}


class Reading(NamedTuple):
    value: float
    town: str
    place: str
    words: str  # such as "tonight: low"
    source: str
    sample: bool


def compare_weather(cities: list[str], find: Quality = "warmer", when: When = "now") -> str:
    """Say which of two or more places is warmer, colder and so on, and by how much."""
    return comparison_for(User(), cities, find, when)


def comparison_for(user: User, cities: list[str], find: str, when: str) -> Observation:
    if not 2 <= len(cities) <= MAX_CITIES:
        raise TryAgain(f"Name from 2 to {MAX_CITIES} places to compare. For one place, use get_weather.")
    readings = [take_reading(user, city, find, when) for city in cities]
    listing = "; ".join(f"{r.place} {r.words} {amount(r.value, find, user.units)}" for r in readings)
    label = f" {SAMPLE}" if any(reading.sample for reading in readings) else ""
    sources = " | ".join(dict.fromkeys(reading.source for reading in readings))
    return Observation(f"{listing}. {verdict(readings, find, user.units)}{label}", source=sources)


def take_reading(user: User, city: str, find: str, when: str) -> Reading:
    """The value to compare: the lows for "colder" and for any night, and otherwise the highs."""
    place, name = place_meant(city, user), QUALITIES[find][0]
    forecast = read_forecast(fetch_forecast(place["latitude"], place["longitude"]))
    period = period_meant(when, user, forecast.now)
    if period is None and name == "precipitation_probability":
        period = whole_days(forecast.now)
    hours = hours_in(forecast, period) if period else [forecast.present]
    if not (values := known(hours, name)):
        raise ToolError(f"The weather in {place_name(place)} is unknown for that time.")
    lows = name == "temperature_2m" and (find == "colder" or hours[-1]["time"].hour < 6)
    words = f"{period_name(period, forecast.now)}:" if period else "now:"
    if len(hours) > 1:
        words += " up to" if name != "temperature_2m" else " low" if lows else " high"
    value, source = min(values) if lows else max(values), source_line(place_name(place), forecast, hours)
    return Reading(value, place["name"], place_name(place), words, source, forecast.sample)


def amount(value: float, find: str, units: Units, difference: bool = False) -> str:
    name = QUALITIES[find][0]
    if name == "precipitation_probability":
        return f"{value:g} percentage points" if difference else f"{value:g}% chance"
    return shown(value, units.temperature if name == "temperature_2m" else units.speed, difference)


def verdict(readings: list[Reading], find: str, units: Units) -> str:
    """Put in the question's own terms, since a small model cannot turn "warmer" round into "colder"."""
    _, pick, words = QUALITIES[find]
    namesakes = len({reading.town for reading in readings}) < len(readings)
    values = {reading.place if namesakes else reading.town: reading.value for reading in readings}
    best = pick(values.values())
    winners = [name for name in values if values[name] == best]
    others = [name for name in values if values[name] != best]
    if not others:
        return "There is no difference."
    if len(values) > 2:
        return f"{listed(winners)} {'is' if len(winners) == 1 else 'are'} {words} than the rest."
    gap = amount(abs(best - values[others[0]]), find, units, difference=True)
    return f"{winners[0]} is {words} than {others[0]} by {gap}."
