"""Units. The tools fetch and judge metric values, and convert only what they show."""

import re
from typing import Literal, NamedTuple

from react_course.agent.errors import ToolError

Unit = Literal["Celsius", "Fahrenheit", "Kelvin", "km/h", "mph", "m/s", "knots"]

# metric value = value * scale + offset
TEMPERATURES = {"Celsius": (1.0, 0.0), "Fahrenheit": (5 / 9, -160 / 9), "Kelvin": (1.0, -273.15)}
SPEEDS = {"km/h": (1.0, 0.0), "mph": (1.609344, 0.0), "m/s": (3.6, 0.0), "knots": (1.852, 0.0)}
SCALES = TEMPERATURES | SPEEDS | {"mm": (1.0, 0.0), "cm": (10.0, 0.0), "inches": (25.4, 0.0)}
SYMBOLS = {"Celsius": "°C", "Fahrenheit": "°F", "Kelvin": "K"}
SPELLINGS = {
    "Celsius": r"celsius|centigrade|(?:°|\d|degrees|\bin) ?c\b",
    "Fahrenheit": r"fah?renheit|(?:°|\d|degrees|\bin) ?f\b",
    "Kelvin": r"\bkelvins?\b",
    "km/h": r"km/h|kph|kilomet\w+ (?:per|an) hour",
    "mph": r"mph\b|miles (?:per|an) hour",
    "m/s": r"m/s\b|\bmet\w+ (?:per|a) second",
    "knots": r"\bknots\b",
}


class Units(NamedTuple):
    temperature: str
    speed: str
    rain: str
    snow: str


METRIC = Units("Celsius", "km/h", "mm", "cm")
SYSTEMS = {"metric": METRIC, "imperial": Units("Fahrenheit", "mph", "inches", "inches")}


def choose_units(system: str, question: str = "") -> Units:
    """The units of a system, except where the question names another, as "in Fahrenheit" does."""
    if not isinstance(system, str) or system.strip().lower() not in SYSTEMS:
        raise ValueError(f'units must be "metric" or "imperial", not {system!r}.')
    units = SYSTEMS[system.strip().lower()]
    named = [
        (m.start(), unit) for unit, words in SPELLINGS.items() for m in re.finditer(words, question, re.I)
    ]
    for _, unit in sorted(named):
        units = units._replace(temperature=unit) if unit in TEMPERATURES else units._replace(speed=unit)
    return units


def from_metric(value: float, unit: str, difference: bool = False) -> float:
    """A difference has no offset: 10 °C is 50 °F, but 10 °C warmer is 18 °F warmer."""
    scale, offset = SCALES[unit]
    return (value if difference else value - offset) / scale


def shown(value: float, unit: str, difference: bool = False) -> str:
    """A value in °C, km/h or mm, written in another unit."""
    digits = 2 if unit in ("inches", "Kelvin") else 1
    return f"{round(from_metric(value, unit, difference), digits) + 0.0:g} {SYMBOLS.get(unit, unit)}"


def convert_units(value: float, unit: Unit, to: Unit, difference: bool = False) -> str:
    """Convert a temperature or a speed. Set difference for a gap between two temperatures."""
    if not any(unit in table and to in table for table in (TEMPERATURES, SPEEDS)):
        raise ToolError(f"{unit} cannot be converted to {to}.")
    scale, offset = SCALES[unit]
    metric = value * scale + (0 if difference else offset)
    return f"{round(from_metric(metric, to, difference), 2) + 0.0:.12g} {to}"
