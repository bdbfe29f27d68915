"""Comparing the weather with a number in the question. A small model will say that 1.3 is above 40."""

import re

from react_course.weather.forecast import Hour, known
from react_course.weather.units import SPELLINGS, SYMBOLS, Units, from_metric
from react_course.weather.user import User

THRESHOLD = re.compile(
    r"(?i)\b(?:above|over|below|under|than|reach|hit|exceed|top) (-?\d+(?:\.\d+)?)"
    r"(?![\d:%]|\.\d| ?(?:am|pm|min|hour|day|week|mm|cm|inch|per))"
)
HOTTEST = 57  # °C. The air is never hotter, so whoever asks about 90 degrees means Fahrenheit.


def units_for(units: Units, question: str) -> Units:
    """The units in which a question's number makes sense."""
    asked = THRESHOLD.search(question)
    too_hot = asked and float(asked[1]) > HOTTEST and units.temperature == "Celsius"
    return units._replace(temperature="Fahrenheit") if too_hot and "wind" not in question.lower() else units


def against_threshold(hours: list[Hour], topic: str, user: User) -> str:
    """For a question such as "Will it get above 30?", on which side of that number the weather is."""
    windy = topic == "wind" or any(re.search(SPELLINGS[unit], user.question) for unit in ("km/h", "mph"))
    name, unit = ("wind_speed_10m", user.units.speed) if windy else ("temperature_2m", user.units.temperature)
    asked, values = THRESHOLD.search(user.question), known(hours, name)
    if not asked or not values or topic not in ("all", "temperature", "wind"):
        return ""
    limit = float(asked[1])
    label = f"{asked[1]} {SYMBOLS.get(unit, unit)}"
    low, high = (round(from_metric(value, unit), 1) for value in (min(values), max(values)))
    if high < limit:
        return f"It stays below {label}."
    if low > limit:
        return f"It stays above {label}."
    if low < limit < high:
        return f"It goes above {label} at its highest, and below {label} at its lowest."
    return f"It touches {label}, but does not cross it."
