"""Our agent beside its peers: the same model, tools, instructions and questions.

    pip install langchain langchain-openai "smolagents[openai]" "pydantic-ai-slim[openai]"
    python -m benchmarks.peers [--agents ours langchain] [--first 12] [--weather QUESTIONS.jsonl]

The questions are those on other tools, or with --weather those of benchmarks/weather.py. Each peer makes
native calls to `model_server`, with its own default prompt and limits, and is shown a tool's errors.
Seconds are those spent in the model. Its first reading of a prompt and tools is not timed, for any agent.
"""

import argparse
import inspect
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial, wraps
from pathlib import Path
from typing import Any, get_type_hints

from benchmarks import weather
from benchmarks.weather_world import HOME, Case
from react_course.agent.errors import ToolError
from react_course.agent.loop import run_agent
from react_course.agent.model import Message, Model, Reply
from react_course.agent.trace import Call, Run, Step
from react_course.evaluation.batch import add_batch_arguments, print_failure, print_score, run_batch
from react_course.evaluation.ledger import fingerprint
from react_course.evaluation.methods import tools_for
from react_course.evaluation.questions import Question, question_set
from react_course.evaluation.running import Result, score_run
from react_course.evaluation.toolsets import Toolset
from react_course.models import get_model
from react_course.models.loopback import model_server
from react_course.models.server import Server
from react_course.weather.agent import WEATHER_INSTRUCTIONS, ask_weather, weather_tools


def with_args_section(function: Callable[..., Any], always: bool) -> Callable[..., Any]:
    """smolagents and pydantic-ai read an input's description from the docstring, and smolagents needs one."""
    hints = get_type_hints(function, include_extras=True)
    notes = {
        name: getattr(hints[name], "__metadata__", [""])[0] for name in inspect.signature(function).parameters
    }
    if always or any(notes.values()):
        lines = [f"    {name}: {note or name.replace('_', ' ')}" for name, note in notes.items()]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Args:", *lines])
    return function


def langchain(question: str, server: Server, tools: Toolset, instructions: str) -> str:
    from langchain.agents import create_agent
    from langchain_openai import ChatOpenAI

    chat = ChatOpenAI(model="local", base_url=f"{server.url}/v1", api_key=server.key, temperature=0)  # type: ignore[arg-type]
    agent = create_agent(chat, tools, system_prompt=instructions or None)
    return agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"][-1].content


def smolagents(question: str, server: Server, tools: Toolset, instructions: str) -> str:
    from smolagents import OpenAIModel, ToolCallingAgent, tool

    described = [tool(with_args_section(function, always=True)) for function in tools]
    chat = OpenAIModel("local", api_base=f"{server.url}/v1", api_key=server.key, temperature=0)
    agent = ToolCallingAgent(described, chat, instructions=instructions or None, verbosity_level=-1)
    return str(agent.run(question))


def pydantic_ai(question: str, server: Server, tools: Toolset, instructions: str) -> str:
    from pydantic_ai import Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    tools = [with_args_section(function, always=False) for function in tools]
    chat = OpenAIChatModel("local", provider=OpenAIProvider(base_url=f"{server.url}/v1", api_key=server.key))
    agent = Agent(
        chat, tools=tools, instructions=instructions or None, retries=3, model_settings={"temperature": 0}
    )
    return agent.run_sync(question).output


PEERS = {"langchain": langchain, "smolagents": smolagents, "pydantic-ai": pydantic_ai}
MAX_CALLS = 20  # only so that an endless loop ends: LangChain's own limit is in the thousands


def forgiving(function: Callable[..., Any]) -> Callable[..., Any]:
    """An error is a result for the model to read, as it is in our loop, and does not end the run."""

    @wraps(function)
    def tool(*args: Any, **inputs: Any) -> Any:
        try:
            return function(*args, **inputs)
        except ToolError as error:
            return f"Error: {error}"

    return tool


class Metered(Model):
    """The model, keeping each request and reply. With `once`, it reads one prompt and then fails."""

    def __init__(self, model: Model, once: bool = False) -> None:
        self.model, self.once, self.aids = model, once, model.aids
        self.steps: list[Step] = []

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        if len(self.steps) >= (1 if self.once else MAX_CALLS):
            raise ValueError("No more replies.")
        began = time.perf_counter()
        reply = self.model(
            messages, **options | {"max_tokens": 1 if self.once else options.get("max_tokens", 2048)}
        )
        text = reply + "".join(str(call["function"]) for call in reply.tool_calls)
        call = Call(messages, text, reply.prompt_tokens, reply.reply_tokens, time.perf_counter() - began)
        self.steps.append(Step(thought=text, calls=[call]))
        return reply


def peer_run(name: str, question: str, model: Model, tools: Toolset, instructions: str = "") -> Run:
    metered = Metered(model)
    with model_server(metered) as server:
        try:
            text = PEERS[name](question, server, list(map(forgiving, tools)), instructions)
        except Exception as error:
            if not metered.steps:  # it never reached the model: the fault is in the set-up
                raise
            return Run(question, name, "gave_up", None, repr(error)[:300], metered.steps)
    return Run(question, name, "answered", text, steps=metered.steps)


def measure(name: str, model: Model, args: argparse.Namespace) -> list[Result]:
    who, read = fingerprint(model, name, Path(__file__).read_bytes(), weather.WORLD_CODE), set()

    def warm(tools: str, ask: Callable[[str, Model], Run], question: str) -> Run:
        if tools not in read:
            read.add(tools)
            with suppress(Exception):
                ask("Hello", Metered(model, once=True))
        return ask(question, model)

    def on_weather(case: Case) -> Run:
        tools = weather_tools(HOME, case.units, case.text)
        theirs = partial(peer_run, name, tools=tools, instructions=WEATHER_INSTRUCTIONS)
        ours = partial(ask_weather, home=HOME, units=case.units)
        return warm("weather", ours if name == "ours" else theirs, case.text)

    def on_other_tools(question: Question) -> Run:
        ask = run_agent if name == "ours" else partial(peer_run, name)
        return warm(question.tools, partial(ask, tools=tools_for(question)), question.text)

    if args.weather:
        return weather.measure(args, who, on_weather)
    questions = sorted(question_set(args.half, "other")[: args.first], key=lambda question: question.tools)
    results = [score_run(*pair) for pair in run_batch(args, who, questions, on_other_tools)]
    for result in results:
        if result.outcome != "right":
            print_failure(result, args.traces)
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agents", nargs="+", choices=["ours", *PEERS], default=["ours", *PEERS])
    parser.add_argument("--weather", type=Path)
    add_batch_arguments(parser, "peers.jsonl")
    args = parser.parse_args()
    model = get_model(args.model)
    for name in args.agents:
        print_score(name, measure(name, model, args))


if __name__ == "__main__":
    main()
