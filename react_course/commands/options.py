"""The options that `ask`, `serve` and `mcp` share."""

import argparse
import os
from typing import Any

from react_course.models import chosen_name
from react_course.weather.units import choose_units


def add_agent_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="NAME",
        default=chosen_name("local"),
        help="local, practice, or a litellm model id (default: REACT_MODEL, or else local)",
    )
    add_weather_options(parser)


def add_weather_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--offline", action="store_true", help="use sample weather in place of Open-Meteo")
    parser.add_argument(
        "--home", metavar="TOWN", help="the town for a question that names none (default: REACT_HOME)"
    )
    parser.add_argument(
        "--units",
        metavar="SYSTEM",
        default=os.environ.get("REACT_UNITS") or "metric",
        help="metric or imperial (default: REACT_UNITS, or else metric)",
    )


def agent_settings(args: argparse.Namespace) -> dict[str, Any]:
    """The keywords for ask_weather. A mistake in them is reported now, before the model is loaded."""
    choose_units(args.units)
    return {"offline": args.offline, "home": args.home, "units": args.units}
