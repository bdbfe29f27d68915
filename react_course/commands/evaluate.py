"""`react-course eval`: score a model on the course's questions, over HTTP to the Open-Meteo stand-in."""

import argparse

from react_course.evaluation.batch import add_batch_arguments, print_failure, print_score, run_batch
from react_course.evaluation.ledger import fingerprint
from react_course.evaluation.methods import METHODS
from react_course.evaluation.questions import question_set
from react_course.evaluation.running import score_run
from react_course.models import get_model
from react_course.weather.stand_in import stand_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_batch_arguments(parser, "eval.jsonl", model=None)
    parser.add_argument("--tools", choices=["all", "weather", "other"], default="all")
    parser.add_argument("--method", choices=METHODS, default="agent")
    parser.add_argument(
        "--calls", type=int, metavar="N", help="leave out those known to take over N tool calls"
    )


def run(args: argparse.Namespace) -> None:
    model, method = get_model(args.model), METHODS[args.method]
    questions = [
        q for q in question_set(args.half, args.tools) if args.calls is None or q.calls <= args.calls
    ]
    with stand_in():
        who = fingerprint(model, args.method)
        runs = run_batch(args, who, questions[: args.first], lambda question: method(question, model))
    results = [(question.tools == "weather", score_run(question, run)) for question, run in runs]

    print(f"Model: {model.label}. Method: {args.method}. Half: {args.half}. The weather is sample data.")
    for _, result in results:
        if result.outcome != "right":
            print_failure(result, args.traces)
    print_score("Weather", [result for weather, result in results if weather])
    print_score("Other tools", [result for weather, result in results if not weather])
