"""Put questions to a method, and add up how it did."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from react_course.agent.errors import RunStopped
from react_course.agent.model import ModelFunction
from react_course.agent.trace import Run
from react_course.evaluation.methods import METHODS, Method
from react_course.evaluation.questions import Question
from react_course.evaluation.scoring import Outcome, judge
from react_course.tools.samples import sample_data


@dataclass(frozen=True)
class Result:
    question: str
    kind: str
    outcome: Outcome
    answer: str | None
    status: str
    steps: int
    tokens: int
    seconds: float
    run: Run | None = field(default=None, repr=False)


def fair(run: Run) -> Run:
    """The run, unless it stopped for a reason that says nothing about the method."""
    if run.status in ("model_error", "not_recorded", "no_network", "interrupted"):
        raise RunStopped(str(run.reason), run.status)
    return run


def result_of(question: str, kind: str, outcome: Outcome, run: Run) -> Result:
    steps, tokens = len(run.steps), run.total_tokens
    return Result(question, kind, outcome, run.answer, run.status, steps, tokens, run.seconds, run)


def score_run(question: Question, run: Run) -> Result:
    outcome = judge(fair(run).answer, question.expected, question.text)
    return result_of(question.text, question.kind, outcome, run)


def evaluate(method: str | Method, questions: Iterable[Question], model: ModelFunction) -> list[Result]:
    """Run a method, or the one with this name, on the sample weather that the right answers come from."""
    if isinstance(method, str) and method not in METHODS:
        raise ValueError(f"There is no method called {method!r}. The methods are: {', '.join(METHODS)}.")
    answer = METHODS[method] if isinstance(method, str) else method
    with sample_data():
        return [score_run(question, answer(question, model)) for question in questions]


def wilson(right: int, total: int) -> tuple[float, float]:
    """The range of true success rates that fit this score: Wilson's 95% interval."""
    rate, z = right / total, 1.96
    centre = rate + z**2 / (2 * total)
    spread = z * math.sqrt(rate * (1 - rate) / total + z**2 / (4 * total**2))
    scale = 1 + z**2 / total
    return max(0.0, (centre - spread) / scale), min(1.0, (centre + spread) / scale)


def summary(results: Sequence[Result]) -> str:
    counts, total = Counter(result.outcome for result in results), len(results)
    low, high = wilson(counts["right"], total)
    return (
        f"{counts['right']:2} of {total} right "
        f"({counts['right'] / total:.0%}, interval {low:.0%} to {high:.0%}), "
        f"{counts['wrong']} wrong, {counts['declined']} declined"
    )
