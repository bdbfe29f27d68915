"""Plan first. After a long observation a small model loses the thread, so it chooses its tools beforehand."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from react_course.agent.aids.examples import with_examples
from react_course.agent.aids.grammar import literal, step_grammar
from react_course.agent.aids.progress import read_progress
from react_course.agent.aids.sums import does_sums
from react_course.agent.model import Message, ModelFunction
from react_course.agent.prompt import describe
from react_course.agent.tools import Tool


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
    if plan and not first and sums_too_soon(*plan[0], tools):
        return make_plan(question, model, tools, examples, first="Get")
    return plan


def sums_too_soon(thought: str, tool: Tool, tools: Sequence[Tool]) -> bool:
    """Whether a first step is a sum on something, such as "the wind", that another tool offers to fetch."""
    offered = {choice for t in tools for schema in t.parameters.values() for choice in schema.get("enum", [])}
    return does_sums(tool) and bool(offered & set(re.findall(r"\w+", thought)))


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
        return model(
            messages, **options, grammar=step_grammar([tool], may_answer=False, thought=f"{thought}.")
        )

    return planned
