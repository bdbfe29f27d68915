"""Plan first. After a long observation a small model loses the thread, so it chooses its tools beforehand."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from react_course.agent.model import Message, ModelFunction
from react_course.agent.prompt import describe
from react_course.agent.tools import Tool
from react_course.aids.examples import with_examples
from react_course.aids.grammar import literal, step_grammar
from react_course.aids.progress import read_progress
from react_course.aids.sums import does_sums


def make_plan(
    question: str, model: ModelFunction, tools: Sequence[Tool], examples: str, first: str = ""
) -> list[tuple[str, Tool]]:
    """Ask the model for up to five lines, each a thought and the tool that goes with it."""
    by_name = {tool.name: tool for tool in tools}
    steps = f"{literal(first)} rest step{{0,4}}" if first else "step{0,5}"
    grammar = rf"""root ::= "Plan:\n" {steps} "Done."
step ::= [A-CE-Z] rest
rest ::= [^\n;]{{1,120}} "; use " ({" | ".join(map(literal, by_name))}) "\n"
"""
    listing = "\n".join(["Tools:", *map(describe, tools)])
    prompt = [{"role": "system", "content": listing}, {"role": "user", "content": question}]
    lines = re.findall(r"(?m)^(.+); use (\w+)$", with_examples(model, examples)(prompt, grammar=grammar))
    plan = [(thought, by_name[name]) for thought, name in dict.fromkeys(lines) if name in by_name]
    # One sum does the work of several in a row, since it is written from the question.
    plan = [
        step for n, step in enumerate(plan) if not (n and does_sums(step[1]) and does_sums(plan[n - 1][1]))
    ]
    if plan and not first and sums_too_soon(*plan[0], tools):
        return make_plan(question, model, tools, examples, first="Get")
    return plan


def sums_too_soon(thought: str, tool: Tool, tools: Sequence[Tool]) -> bool:
    """Whether a first step works on a figure, such as "the wind", that another tool has yet to fetch."""
    inputs = [schema for other in tools if other is not tool for schema in other.parameters.values()]
    offered = {choice for schema in inputs for choice in schema.get("enum", [])}
    takes_figures = does_sums(tool) or {"type": "number"} in tool.parameters.values()
    return takes_figures and any(word.removesuffix("s") in offered for word in re.findall(r"\w+", thought))


def with_plan(
    model: ModelFunction, planner: ModelFunction, tools: Sequence[Tool], examples: str
) -> ModelFunction:
    """Hold the model to its own plan. It writes each input once it has seen the results so far."""
    plan_for = lru_cache(lambda question: make_plan(question, planner, tools, examples))

    def planned(messages: list[Message], **options: Any) -> str:
        progress = read_progress(messages)
        # A plan cannot foresee an error or a rejected reply, and a follow-up makes no sense on its own.
        if progress.errors or "grammar" in options or progress.earlier:
            return model(messages, **options)
        to_do = plan_for(progress.question)
        for action in progress.actions:  # a step that was not in the plan ticks nothing off
            to_do = to_do[1:] if to_do and to_do[0][1].name == action.tool else to_do
        if not to_do:
            return model(messages, **options, grammar=step_grammar([]))
        thought, tool = to_do[0]
        held = (
            None if does_sums(tool) else f"{thought}."
        )  # a sum is best thought out with its numbers in view
        return model(messages, **options, grammar=step_grammar([tool], may_answer=False, thought=held))

    return planned
