"""The finished agent beside its peers: the same model, tools and test questions, in one run.

    python benchmarks/peers.py [--first 24] [--out peers.jsonl]

It needs the `langchain` extra and the local model. The agents take turns, so that whatever else the machine
is doing slows them alike, and six questions at a time, so that each keeps its prompt in the model's cache.
An interrupted run goes on where it stopped.
"""

import argparse
import io
import json
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from functools import partial
from pathlib import Path
from typing import Any

from langchain_classic.agents import AgentExecutor, create_react_agent
from langchain_classic.agents.mrkl import prompt as stock
from langchain_core.prompts import PromptTemplate
from langchain_core.runnables import RunnableLambda
from langchain_core.tools import Tool
from tqdm import tqdm

from react_course.agent.errors import ToolError
from react_course.agent.guarded import Budget, GuardedModel
from react_course.agent.model import Model, ModelFunction
from react_course.agent.safeguards import Safeguards
from react_course.agent.tools import make_registry, run_tool, usage
from react_course.agent.trace import Run, Step
from react_course.evaluation.ledger import Ledger
from react_course.evaluation.methods import MAX_REPLY, MAX_STEPS, WithOptions
from react_course.evaluation.questions import Question, question_set
from react_course.evaluation.running import Result, score_run, summary
from react_course.folders import COURSE
from react_course.models import get_model
from react_course.practice.definitions import load, saved_cells
from react_course.weather.agent import WEATHER_EXAMPLES, WEATHER_TOOLS, ask_weather
from react_course.weather.stand_in import stand_in

Agent = Callable[[str, ModelFunction], str | None]
REGISTRY = make_registry(WEATHER_TOOLS)


def plain_loop(question: str, model: ModelFunction) -> str | None:
    agent = load(saved_cells(COURSE / "notebooks" / "04_the_loop.ipynb"), "agent")["agent"]
    with redirect_stdout(io.StringIO()):
        return agent(question, model, WEATHER_TOOLS, max_steps=MAX_STEPS)


def observe(name: str, text: str) -> str:
    """LangChain's ReAct agent passes one string, so its tools get our input checks and our errors."""
    given: Any = text
    with suppress(ValueError):
        given = json.loads(text) if text.startswith("{") else text
    try:
        return run_tool(name, given, REGISTRY)
    except ToolError as error:
        return f"Error: {error}"


def langchain(examples: str, question: str, model: ModelFunction) -> str | None:
    tools = [
        Tool(t.name, partial(observe, t.name), f"{t.description} Input: {usage(t)}")
        for t in REGISTRY.values()
    ]
    shown = examples.replace("{", "{{").replace("}", "}}").strip()
    parts = [stock.PREFIX, "{tools}", stock.FORMAT_INSTRUCTIONS, shown, stock.SUFFIX]
    prompt = PromptTemplate.from_template("\n\n".join(filter(None, parts)))

    def complete(filled: Any, stop: list[str]) -> str:
        return str(model([{"role": "user", "content": filled.to_string()}], stop=stop))

    agent = create_react_agent(RunnableLambda(complete), tools, prompt)  # type: ignore[arg-type]
    executor = AgentExecutor(agent=agent, tools=tools, max_iterations=MAX_STEPS, handle_parsing_errors=True)
    answer = executor.invoke({"input": question})["output"]
    return None if answer.startswith("Agent stopped") else answer


def peer_run(agent: Agent, question: str, model: Model) -> Run:
    metered = GuardedModel(WithOptions(model, max_tokens=MAX_REPLY), Budget(Safeguards(max_seconds=None)))
    answer = agent(question, metered)
    steps = [Step(calls=[call]) for call in metered.calls]
    return Run(question, model.label, "max_steps" if answer is None else "answered", answer, steps=steps)


AGENTS: dict[str, Callable[[str, Model], Run]] = {
    "this course's agent": ask_weather,
    "lesson 04's plain loop": partial(peer_run, plain_loop),
    "LangChain, stock": partial(peer_run, partial(langchain, "")),
    "LangChain, our examples": partial(peer_run, partial(langchain, WEATHER_EXAMPLES)),
}


def attempt(name: str, question: Question, model: Model) -> Result:
    return score_run(question, AGENTS[name](question.text, model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=24)
    parser.add_argument("--out", type=Path, default=Path("peers.jsonl"))
    parser.add_argument("--model", default="local")
    args = parser.parse_args()
    model, ledger = get_model(args.model), Ledger(args.out)
    results: dict[str, list[Result]] = {name: [] for name in AGENTS}
    with stand_in():
        questions = question_set("test")[: args.first]
        turns = [(name, q) for i in range(0, args.first, 6) for name in AGENTS for q in questions[i : i + 6]]
        for name, question in tqdm(turns):
            results[name].append(ledger.result(name, question.text, partial(attempt, name, question, model)))
    for name, found in results.items():
        seconds, right = sum(r.seconds for r in found), sum(r.outcome == "right" for r in found)
        each = f"{seconds / right:.0f} s a right answer" if right else "no right answer"
        print(f"{name:24} {summary(found)}; {seconds:.0f} s in all, {each}")


if __name__ == "__main__":
    main()
