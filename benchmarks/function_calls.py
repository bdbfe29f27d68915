"""The agent's first move on cases from the Berkeley Function Calling Leaderboard, with default settings.

    python -m benchmarks.function_calls CASES.jsonl [--half dev] [--first 30] [--traces]

Each line of CASES.jsonl has an `id` that begins with its category, a `question`, the `functions` on offer,
and an `answer`: the accepted values of each input ("" if it may be left out), or null for no call at all.
"""

import argparse
import re
from collections.abc import Callable
from inspect import Parameter, Signature
from itertools import zip_longest
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, create_model

from benchmarks.halves import read_half
from react_course.agent.loop import run_agent
from react_course.agent.trace import Run
from react_course.evaluation.batch import add_batch_arguments, print_failure, print_score, run_batch
from react_course.evaluation.ledger import fingerprint
from react_course.evaluation.running import result_of
from react_course.models import get_model

Json = dict[str, Any]
CATEGORIES = ["simple", "multiple", "irrelevance"]
TYPES = {"string": str, "integer": int, "float": float, "boolean": bool, "dict": dict, "any": Any}


def python_type(schema: Json) -> Any:
    """The annotation that someone would write for this input."""
    if "enum" in schema and schema["type"] != "array":
        return Literal[tuple(schema["enum"])]
    if schema["type"] in ("array", "tuple"):
        return list[python_type(schema.get("items", {"type": "any"}))]  # type: ignore[misc]
    if "properties" in schema:
        fields: Json = {
            name: (python_type(part), Field(None, description=part.get("description")))
            for name, part in schema["properties"].items()
        }
        return create_model("Details", **fields)
    return TYPES[schema["type"]]


def python_name(name: str) -> str:
    return name.replace(".", "_")


def as_function(schema: Json) -> Callable[..., str]:
    def function(**inputs: Any) -> str:
        return "Done."

    inputs = [
        Parameter(
            name,
            Parameter.KEYWORD_ONLY,
            default=Parameter.empty if name in schema["parameters"]["required"] else part.get("default"),
            annotation=Annotated[python_type(part), part.get("description", "")],
        )
        for name, part in schema["parameters"]["properties"].items()
    ]
    function.__name__, function.__doc__ = python_name(schema["name"]), schema["description"]
    function.__signature__ = Signature(inputs)  # type: ignore[attr-defined]
    function.__annotations__ = {part.name: part.annotation for part in inputs}
    return function


def same(given: Any, accepted: Any) -> bool:
    """The leaderboard's rule. Strings are compared without case, spaces or some punctuation."""
    if isinstance(accepted, dict):
        return (
            isinstance(given, dict)
            and set(given) <= set(accepted)
            and all(
                any(
                    same(given.get(name, ""), value)
                    for value in (values if isinstance(values, list) else [values])
                )
                for name, values in accepted.items()
            )
        )
    if isinstance(accepted, list):
        return isinstance(given, list) and len(given) == len(accepted) and all(map(same, given, accepted))
    if isinstance(accepted, str) and isinstance(given, str):
        return len({re.sub(r"[ ,./\-_*^]", "", text.lower()) for text in (given, accepted)}) == 1
    return given == accepted and isinstance(given, bool) == isinstance(accepted, bool)


def is_right(case: Json, run: Run) -> bool:
    first = run.steps[0]
    if case["answer"] is None:
        return first.tool is None
    [(name, accepted)] = case["answer"].items()
    given = first.input if isinstance(first.input, dict) else {next(iter(accepted), ""): first.input}
    return first.tool == python_name(name) and same(
        {k: v for k, v in given.items() if v is not None}, accepted
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", type=Path)
    add_batch_arguments(parser, "function_calls.jsonl")
    args = parser.parse_args()
    model, rows = get_model(args.model), read_half(args.cases, args.half, "question")
    piles = [[row for row in rows if row["id"].startswith(category)] for category in CATEGORIES]
    cases = [case for dealt in zip_longest(*piles) for case in dealt if case][: args.first]

    def attempt(case: Json) -> Run:
        return run_agent(case["question"], model, [as_function(f) for f in case["functions"]], max_steps=1)

    results = []
    for case, run in run_batch(args, fingerprint(model, Path(__file__).read_bytes()), cases, attempt):
        right = is_right(case, run)
        results.append(
            result_of(case["question"], case["id"].split("_")[0], "right" if right else "wrong", run)
        )
        if not right:
            print_failure(results[-1], args.traces, f"[wanted: {case['answer'] or 'no call'}]")
    for category in CATEGORIES:
        print_score(category, [result for result in results if result.kind == category])


if __name__ == "__main__":
    main()
