"""The ways of answering a question that the course compares."""

import re
import time
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from react_course.agent.loop import run_agent
from react_course.agent.model import ModelFunction, as_model
from react_course.agent.tools import Tool
from react_course.agent.trace import Run
from react_course.agent.tracer import Tracer
from react_course.aids import EXAMPLES, Aids
from react_course.aids.examples import with_examples
from react_course.aids.grammar import step_grammar
from react_course.evaluation import held_out_tools, toolsets
from react_course.evaluation.questions import Question
from react_course.weather.agent import WEATHER_TOOLS, ask_weather

Method = Callable[[Question, ModelFunction], Run]

TOOLSETS = toolsets.TOOLSETS | held_out_tools.TOOLSETS


def tools_for(question: Question) -> list[Callable[..., Any]]:
    return TOOLSETS.get(question.tools, WEATHER_TOOLS)


def agent(question: Question, model: ModelFunction, **settings: Any) -> Run:
    """What a user gets, with every other setting left alone."""
    if question.tools == "weather":
        return ask_weather(question.text, model, **settings)
    return run_agent(question.text, model, tools_for(question), **settings)


class ActOnly:
    """The examples and the grammar, with the thoughts taken out of both."""

    def wrap(self, model: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
        shown = with_examples(model, re.sub(r"Thought:.*\n", "", EXAMPLES))
        return partial(shown, grammar=step_grammar(tools, thought=False))


def without_tools(instruction: str, question: Question, model: ModelFunction) -> Run:
    """One reply. Its answer is whatever follows the last "Answer:", or else the whole of it."""
    run = Run(question.text, as_model(model).label, started=time.time())
    tracer = Tracer(run, lambda run: None)
    reply = tracer.asking(as_model(model))([{"role": "user", "content": f"{question.text}\n{instruction}"}])
    thought, _, answer = (part.strip() for part in reply.rpartition("Answer:"))
    if reply.cut_off or not answer:
        tracer.finish("format_error", "The reply was cut off or empty.")
    else:
        tracer.step.thought, tracer.step.answer, run.answer = thought, answer, answer
        tracer.finish("answered")
    return run


METHODS: dict[str, Method] = {
    "agent": agent,
    "direct": partial(without_tools, "Answer in one sentence."),
    "chain of thought": partial(
        without_tools, 'Think step by step, briefly. End with "Answer:" and your answer.'
    ),
    "act only": partial(agent, aids=ActOnly()),
    "no aids": partial(agent, aids=Aids.none()),
    "+ examples": partial(agent, aids=Aids(grammar=False, grounding=False)),
    "+ grammar": partial(agent, aids=Aids(grounding=False)),
    "+ grounding": partial(agent, aids=Aids()),
}
