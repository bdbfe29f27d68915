"""Summarising: the model rewrites old turns as a few sentences."""

from collections.abc import Sequence

from react_course.agent.model import ModelFunction, Reply, as_model
from react_course.agent.safeguards.actions import shorten
from react_course.agent.safeguards.untrusted import defuse
from react_course.agent.trace import Run

SUMMARISE = "Summarise this conversation in under 60 words. Keep every fact that the user gave, exactly."


def summarise(runs: Sequence[Run], model: ModelFunction, earlier: str = "") -> Reply:
    """One summary of an earlier summary and the turns since. The steps of each turn are left out."""
    lines = [f"Earlier: {earlier}"] if earlier else []
    for run in runs:
        lines += [f"User: {run.question}", f"Assistant: {run.answer}"]
    transcript = defuse("\n".join(shorten(line, 2000) for line in lines))
    request = [{"role": "system", "content": SUMMARISE}, {"role": "user", "content": transcript}]
    return as_model(model)(request, max_tokens=120)
