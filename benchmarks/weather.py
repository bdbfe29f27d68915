"""The weather agent on questions that people asked, each in a made-up world with a known answer.

    python -m benchmarks.weather QUESTIONS.jsonl [--half dev] [--first 20] [--traces]

Each line of QUESTIONS.jsonl has a question as its "text". weather_labels.jsonl gives the other fields of a
`Case` (weather_world.py) for 214 public questions, by the hash of that text. They are model-labelled.
"""

import argparse
import json
from collections.abc import Callable
from pathlib import Path

from benchmarks import weather_world
from benchmarks.halves import digest, read_half
from benchmarks.weather_marking import mark
from benchmarks.weather_world import HOME, Case, world
from react_course.agent.trace import Run
from react_course.evaluation.batch import add_batch_arguments, print_failure, print_score, run_batch
from react_course.evaluation.ledger import fingerprint
from react_course.evaluation.running import Result, result_of
from react_course.models import get_model
from react_course.weather.agent import ask_weather
from react_course.weather.stand_in import stand_in

WORLD_CODE = Path(weather_world.__file__).read_bytes()


def labelled(questions: Path, half: str) -> list[Case]:
    lines = Path(__file__).with_name("weather_labels.jsonl").read_text(encoding="utf-8").splitlines()
    labels = {int(row.pop("sha256"), 16): row for row in map(json.loads, lines)}
    texts = dict.fromkeys(row["text"] for row in read_half(questions, half, "text"))
    return [Case(text=text, **labels[digest(text)]) for text in texts if digest(text) in labels]


def measure(args: argparse.Namespace, who: str, ask: Callable[[Case], Run]) -> list[Result]:
    def attempt(case: Case) -> Run:
        with stand_in(world(case)):
            return ask(case)

    cases = labelled(args.weather, args.half)[: args.first]
    results = []
    for case, run in run_batch(args, who, cases, attempt):
        outcome, why = mark(case, run.answer)
        results.append(result_of(case.text, case.topic, outcome, run))
        if outcome != "right":
            print_failure(results[-1], args.traces, f"[asked on {case.clock:%a %d %b, %H:%M}; {why}]")
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weather", type=Path, metavar="QUESTIONS.jsonl")
    add_batch_arguments(parser, "weather.jsonl")
    args = parser.parse_args()
    model = get_model(args.model)
    who = fingerprint(model, WORLD_CODE)
    results = measure(args, who, lambda case: ask_weather(case.text, model, home=HOME, units=case.units))
    print_score("Can be answered", [result for result in results if result.kind != "unknown"])
    print_score("Must be declined", [result for result in results if result.kind == "unknown"])
    print_score("All", results)


if __name__ == "__main__":
    main()
