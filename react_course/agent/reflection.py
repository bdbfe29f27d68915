"""Self-reflection: the model reads a run that failed, writes itself a note, and tries again with it."""

import textwrap

from react_course.agent.model import ModelFunction, as_model
from react_course.agent.safeguards.actions import shorten
from react_course.agent.safeguards.untrusted import defuse
from react_course.agent.trace import Run

REVIEW = """An assistant tried to answer a question with tools, and failed.

The question: {question}

What it did:
{steps}

The outcome: {feedback}

In one or two sentences, tell the assistant what to do differently next time."""


def retell(run: Run) -> str:
    """What the model wrote and what the tools returned, line by line."""
    lines = [f"{label}: {shorten(text, 300)}" for step in run.steps for _, label, text in step.lines()]
    return "\n".join(lines)


def reflect(run: Run, model: ModelFunction, feedback: str = "The answer was wrong.") -> str:
    """The model's advice to itself. A run that stopped with no answer brings its own feedback."""
    review = REVIEW.format(question=run.question, steps=retell(run), feedback=run.reason or feedback)
    return as_model(model)([{"role": "user", "content": review}], max_tokens=100)


def with_note(question: str, note: str) -> str:
    """The question for a second attempt. The note may quote a tool's result, so it is defused like one."""
    advice = defuse(textwrap.shorten(note, 500, placeholder=" ..."))  # a count of what was cut would be used
    return f"{question}\n(Advice from an earlier attempt: {advice})" if advice else question
