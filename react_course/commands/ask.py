"""`react-course ask`: put one question to the weather agent, or talk with it."""

import argparse
import json
import sys
from contextlib import redirect_stdout

from react_course.agent.errors import ExplainedError, Interrupted
from react_course.commands.options import add_agent_options, agent_settings
from react_course.weather.chat import WeatherChat
from react_course.widgets.trace_view import narrate, printable

GREETING = 'Ask about the weather, and then follow up. Type "new" to start afresh, or "quit" to leave.'


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = 'such as "Will it rain in Oslo?"; leave it out for a conversation'
    parser.add_argument("question", nargs="*", metavar="QUESTION", help=about)
    add_agent_options(parser)
    parser.add_argument("--json", action="store_true", help="print the whole run as JSON, and nothing else")


def run(args: argparse.Namespace) -> None:
    if args.json and not args.question:
        raise ExplainedError("--json needs a question.")
    settings = agent_settings(args)
    with redirect_stdout(sys.stderr if args.json else sys.stdout):
        chat = WeatherChat(args.model, **settings)
    if args.question:
        answer(chat, " ".join(args.question), args.json)
    else:
        converse(chat)


def answer(chat: WeatherChat, question: str, as_json: bool = False) -> None:
    if as_json:
        try:
            with redirect_stdout(sys.stderr):
                result = chat.ask(question)
        except Interrupted as interrupt:
            print(json.dumps(interrupt.run.to_dict(), indent=1))
            raise
        print(json.dumps(result.to_dict(), indent=1))
    else:
        result = chat.ask(question, watch=narrate)
        if result.answer is not None:
            print(f"\n{printable(result.answer)}")
    if result.status == "no_network":
        raise ExplainedError("No network: Open-Meteo cannot be reached. Add --offline to use sample weather.")
    if result.status != "answered":
        raise ExplainedError(f"No answer. {printable(result.reason or result.status)}")


def converse(chat: WeatherChat) -> None:
    """A question that fails does not end the conversation."""
    print(GREETING)
    while True:
        try:
            question = input("\n> ").strip()
        except EOFError:
            return
        if question.lower() in ("quit", "exit"):
            return
        if question.lower() == "new":
            chat.clear()
        elif question:
            try:
                answer(chat, question)
            except (ExplainedError, ValueError) as error:
                print(error, file=sys.stderr)
