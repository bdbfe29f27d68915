"""The right answers, read straight from the sample weather. It is always 09:00 there."""

from react_course.evaluation.scoring import Choice, YesNo
from react_course.weather.samples import CITIES, hourly


def hours(city: str, variable: str) -> list[float]:
    return hourly(next(c for c in CITIES if c.name == city))[variable]


def temp(city: str, hour: int = 9) -> float:
    return hours(city, "temperature_2m")[hour]


def wind(city: str) -> float:
    return hours(city, "wind_speed_10m")[9]


def chance(city: str, first: int = 10, last: int = 23) -> float:
    """The highest chance of rain between two hours, counted from the start of today."""
    return max(hours(city, "precipitation_probability")[first : last + 1])


def rains(city: str, first: int = 10, last: int = 23) -> YesNo:
    return YesNo(chance(city, first, last) >= 50)


def pick(a: str, b: str, value_a: float, value_b: float, higher: bool) -> Choice:
    return Choice(a, b, higher) if (value_a > value_b) == higher else Choice(b, a, higher)


def by_temp(a: str, b: str, higher: bool) -> Choice:
    return pick(a, b, temp(a), temp(b), higher)
