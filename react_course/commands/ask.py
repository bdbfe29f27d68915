"""`react-course ask`: put one question to the weather agent."""

import argparse
import json
import sys
from contextlib import redirect_stdout

from react_course.agent.errors import ExplainedError
from react_course.commands.options import add_agent_options
from react_course.models import get_model
from react_course.weather.agent import ask_weather
from react_course.widgets.trace_view import narrate, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("question", nargs="+", metavar="QUESTION", help='such as "Will it rain in Oslo?"')
    add_agent_options(parser)
    parser.add_argument("--json", action="store_true", help="print the whole run as JSON, and nothing else")


def run(args: argparse.Namespace) -> None:
    question = " ".join(args.question)
    if args.json:
        with redirect_stdout(sys.stderr):
            result = ask_weather(question, model=get_model(args.model), offline=args.offline)
        print(json.dumps(result.to_dict(), indent=1))
    else:
        result = ask_weather(question, model=get_model(args.model), offline=args.offline, watch=narrate)
        if result.answer is not None:
            print(f"\n{printable(result.answer)}")
    if result.status == "no_network":
        raise ExplainedError("No network: Open-Meteo cannot be reached. Add --offline to use sample weather.")
    if result.status != "answered":
        raise ExplainedError(f"No answer. {printable(result.reason or result.status)}")
