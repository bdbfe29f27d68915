"""The ways of answering a question that the course compares."""

import re
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from react_course.agent.loop import run_agent
from react_course.agent.model import Message, Model, ModelFunction, Reply, as_model
from react_course.agent.tools import as_tool
from react_course.agent.trace import Run, Step
from react_course.agent.tracer import Tracer
from react_course.aids import EXAMPLES, Aids
from react_course.aids.grammar import step_grammar
from react_course.evaluation import held_out_tools, toolsets
from react_course.evaluation.questions import Question
from react_course.weather.agent import WEATHER_TOOLS, ask_weather

Method = Callable[[Question, ModelFunction], Run]

TOOLSETS = toolsets.TOOLSETS | held_out_tools.TOOLSETS
# The weaker methods ramble, and a CPU is slow. No question needs more than four steps of 60 tokens.
MAX_STEPS, MAX_REPLY = 5, 96
AIDS_IN_ORDER = ["examples", "grammar", "grounding"]


class WithOptions(Model):
    """A model with some of its options already chosen."""

    def __init__(self, model: ModelFunction, **options: Any) -> None:
        self.model, self.options = as_model(model), options
        self.name, self.label, self.aids = self.model.name, self.model.label, self.model.aids

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        return self.model(messages, **self.options | options)


def tools_for(question: Question) -> list[Callable[..., Any]]:
    return TOOLSETS.get(question.tools, WEATHER_TOOLS)


def finished_agent(question: Question, model: ModelFunction) -> Run:
    """What a user gets, with every setting left alone."""
    if question.tools == "weather":
        return ask_weather(question.text, model)
    return run_agent(question.text, model, tools_for(question))


def with_first_aids(count: int, question: Question, model: ModelFunction) -> Run:
    """One rung of the ladder."""
    aids = replace(Aids(), **dict.fromkeys(AIDS_IN_ORDER[count:], False))
    model = model if aids.grammar else WithOptions(model, max_tokens=MAX_REPLY)
    return run_agent(question.text, model, tools_for(question), aids=aids, max_steps=MAX_STEPS)


def act_only(question: Question, model: ModelFunction) -> Run:
    """The "+ grammar" rung with the thoughts taken out of its examples and its grammar."""
    tools = tools_for(question)
    examples = re.sub(r"Thought:.*\n", "", EXAMPLES)
    silent = WithOptions(model, grammar=step_grammar([as_tool(tool) for tool in tools], thought=False))
    return run_agent(
        question.text, silent, tools, aids=replace(Aids.none(), examples=examples), max_steps=MAX_STEPS
    )


def without_tools(instruction: str, question: Question, model: ModelFunction) -> Run:
    """One reply. Its answer is whatever follows the last "Answer:", or else the whole of it."""
    model, began = as_model(model), time.time()
    tracer = Tracer(Run(question.text, model.label), lambda run: None)
    ask = tracer.asking(model)
    reply = ask([{"role": "user", "content": f"{question.text}\n{instruction}"}], max_tokens=2 * MAX_REPLY)
    thought, _, answer = (part.strip() for part in reply.rpartition("Answer:"))
    if reply.cut_off or not answer:
        steps = [Step(calls=tracer.step.calls)]
        return Run(
            question.text, model.label, "format_error", None, "The reply was cut off or empty.", steps, began
        )
    return Run(
        question.text,
        model.label,
        "answered",
        answer,
        None,
        [Step(thought, answer=answer, calls=tracer.step.calls)],
        began,
    )


RUNGS = ["no aids", *(f"+ {aid.replace('_', ' ')}" for aid in AIDS_IN_ORDER)]
METHODS: dict[str, Method] = {
    "agent": finished_agent,
    "direct": partial(without_tools, "Answer in one sentence."),
    "chain of thought": partial(
        without_tools, 'Think step by step, briefly. End with "Answer:" and your answer.'
    ),
    "act only": act_only,
    **{name: partial(with_first_aids, count) for count, name in enumerate(RUNGS)},
}
