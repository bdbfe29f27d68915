"""A long evaluation in a terminal: its options, its progress bar, going on after a stop, and its report."""

import argparse
import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from tqdm import tqdm

from react_course.agent.trace import Run
from react_course.evaluation.ledger import Ledger
from react_course.evaluation.running import Result, fair, summary

Item = TypeVar("Item")


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("it must be 1 or more")
    return int(text)


def add_batch_arguments(parser: argparse.ArgumentParser, out: str, model: str | None = "local") -> None:
    parser.add_argument("--model", default=model, help=f"default: {model or 'REACT_MODEL, or else recorded'}")
    parser.add_argument("--half", choices=["test", "dev"], default="test", help="tune on dev only")
    parser.add_argument("--first", type=count, metavar="N", help="only the first N questions")
    parser.add_argument("--out", type=Path, default=Path(out), help="runs are kept here, and resumed")
    parser.add_argument("--minutes", type=float, default=math.inf, help="start no question after this long")
    parser.add_argument("--traces", action="store_true", help="print every step of each failure")


def run_batch(
    args: argparse.Namespace, who: str, items: Sequence[Item], attempt: Callable[[Item], Run]
) -> list[tuple[Item, Run]]:
    """Each item with its run: the one stored for this very agent and item, or else a new one."""
    ledger, deadline = Ledger(args.out, who), time.monotonic() + 60 * args.minutes
    left = [item for item in items if repr(item) not in ledger.runs]
    if len(left) < len(items):
        print(f"{len(items) - len(left)} results come from {args.out}, where this same agent left them.")
    for done, item in enumerate(tqdm(left, unit="question", disable=None)):
        if time.monotonic() >= deadline:
            print(f"Time is up, with {len(left) - done} questions left. Run this again to go on.")
            break
        ledger.add(repr(item), fair(attempt(item)))
    return [(item, ledger.runs[repr(item)]) for item in items if repr(item) in ledger.runs]


def print_failure(result: Result, traces: bool, note: str = "") -> None:
    print(f"  {result.outcome}: {result.question} -> {result.answer or result.status!r} {note}".rstrip())
    for step in result.run.steps if traces and result.run else []:
        for _, label, text in step.lines():
            print(f"      {label}: {text}")


def print_score(name: str, results: Sequence[Result]) -> None:
    if not results:
        return
    seconds, right = sum(r.seconds for r in results), sum(r.outcome == "right" for r in results)
    tokens = sum(r.tokens for r in results)
    cost = f"{tokens // len(results)} tokens and {seconds / len(results):.1f} s a question"
    print(
        f"{name}: {summary(results)}; {cost}" + (f", {seconds / right:.1f} s a right answer" if right else "")
    )
