"""`react-course eval`: score a model on the course's questions, over HTTP to the Open-Meteo stand-in."""

import argparse
from functools import partial
from pathlib import Path

from tqdm import tqdm

from react_course.evaluation.ledger import Ledger
from react_course.evaluation.methods import METHODS
from react_course.evaluation.questions import Question, question_set
from react_course.evaluation.running import Result, score_run, summary
from react_course.models import get_model
from react_course.weather.stand_in import stand_in


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", help="default: REACT_MODEL, or else recorded")
    parser.add_argument("--half", choices=["test", "dev"], default="test", help="tune on dev only")
    parser.add_argument("--tools", choices=["all", "weather", "other"], default="all")
    parser.add_argument("--method", choices=METHODS, default="agent")
    parser.add_argument("--first", type=int, metavar="N", help="only the first N questions")
    parser.add_argument(
        "--out", type=Path, default=Path("eval.jsonl"), help="results are kept here, and resumed"
    )


def run(args: argparse.Namespace) -> None:
    if args.first is not None and args.first < 1:
        raise ValueError("--first must be 1 or more.")
    model, ledger = get_model(args.model), Ledger(args.out)
    questions, who = question_set(args.half, args.tools)[: args.first], f"{model.name}, {args.method}"
    if kept := sum((who, question.text) in ledger.results for question in questions):
        print(f"{kept} results come from {args.out}. If you have changed the agent, delete that file.")

    def attempt(question: Question) -> Result:
        return score_run(question, METHODS[args.method](question, model))

    with stand_in(), tqdm(questions, unit="question", disable=None) as asked:
        results = [ledger.result(who, q.text, partial(attempt, q)) for q in asked]

    print(f"Model: {model.label}. Method: {args.method}. Half: {args.half}. The weather is sample data.")
    for result in results:
        if result.outcome != "right":
            print(f"  {result.outcome}: {result.question} -> {result.answer or result.status!r}")
    for name, weather in (("Weather", True), ("Other tools", False)):
        if part := [r for q, r in zip(questions, results, strict=True) if (q.tools == "weather") == weather]:
            print(f"{name}: {summary(part)}; {sum(r.tokens for r in part) // len(part)} tokens a question")
