"""The options that `ask` and `serve` share."""

import argparse

from react_course.models import chosen_name


def add_agent_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--model",
        metavar="NAME",
        default=chosen_name("local"),
        help="local, practice, or a litellm model id (default: REACT_MODEL, or else local)",
    )
    parser.add_argument("--offline", action="store_true", help="use sample weather in place of Open-Meteo")
