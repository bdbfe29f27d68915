"""Unit conversion as a tool, because a small model misremembers the formulas."""

from typing import Literal

from react_course.agent.errors import ToolError

Unit = Literal["Celsius", "Fahrenheit", "Kelvin", "km/h", "mph", "m/s", "knots"]

# value in the base unit = value * scale + offset
TEMPERATURES = {"Celsius": (1.0, 0.0), "Fahrenheit": (5 / 9, -160 / 9), "Kelvin": (1.0, -273.15)}
SPEEDS = {"km/h": (1.0, 0.0), "mph": (1.609344, 0.0), "m/s": (3.6, 0.0), "knots": (1.852, 0.0)}


def convert_units(value: float, unit: Unit, to: Unit) -> str:
    """Convert a temperature or a speed."""
    for table in (TEMPERATURES, SPEEDS):
        if unit in table and to in table:
            (scale, offset), (new_scale, new_offset) = table[unit], table[to]
            converted = round((value * scale + offset - new_offset) / new_scale, 2) + 0.0
            return f"{converted:.12g} {to}"
    raise ToolError(f"{unit} cannot be converted to {to}.")
