"""The loop: ask the model, run the tool that it names, show it the result, and go round again."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, Literal

from react_course.agent.errors import Interrupted, RunStopped
from react_course.agent.model import Message, ModelFunction, ModelWrapper, as_model
from react_course.agent.native import NativeProtocol
from react_course.agent.observation import Observation
from react_course.agent.parser import Action, FinalAnswer, FormatError, parse
from react_course.agent.prompt import exchange, opening
from react_course.agent.safeguards import Safeguards, safe_act, safe_model
from react_course.agent.safeguards.replies import (
    Parser,
    never_empty,
    unforgiving,
    whole_replies,
    with_budget,
    with_reminder,
)
from react_course.agent.tools import Act, Tool, ToolRunner, make_registry, run_tool, using
from react_course.agent.trace import Run
from react_course.agent.tracer import Tracer

MAX_QUESTION = 20_000  # characters


def loop(
    messages: list,
    ask: Callable,
    read: Callable,
    act: Callable,
    max_steps: int,
    remember: Callable = exchange,
) -> str:
    """Go round until the model gives its final answer."""
    for _ in range(max_steps):
        reply = ask(messages)
        decision = read(reply)
        if isinstance(decision, FinalAnswer):
            return decision.answer
        if isinstance(decision, FormatError):  # noqa: SIM108
            observation = f"Error: {decision.message}"
        else:
            observation = act(decision)
        messages = messages + remember(reply, observation)
    raise RunStopped(f"No answer within {max_steps} steps.", "max_steps")


def run_agent(
    question: str,
    model: ModelFunction,
    tools: Iterable[Callable[..., Any] | Tool] = (),
    *,
    instructions: str = "",
    protocol: Literal["text", "native"] = "text",
    aids: ModelWrapper | None = None,
    history: Sequence[Message] = (),
    parser: Parser = parse,
    tool_runner: ToolRunner = run_tool,
    watch: Callable[[Run], None] = lambda run: None,
    **safeguards: Any,
) -> Run:
    """Answer a question with a model and some tools, and return the record of the run.

    instructions  a role and house rules, for the system prompt
    aids          help for a small model; by default, whatever the model comes with
    history       earlier turns of the conversation, placed before the question
    watch         called with the run when it starts, after each step, and when it ends
    Any other keyword sets one of the Safeguards.
    """
    check_request(question, instructions, protocol)
    model, registry, guards = as_model(model), make_registry(tools), Safeguards.of(safeguards)
    listed, deadline = list(registry.values()), guards.deadline()
    run = Run(question, model.label, started=time.time(), model_name=model.name)
    tracer = Tracer(run, watch)
    read: Callable
    remember: Callable
    ask: Callable = with_budget(tracer.asking(model), guards.max_tokens, deadline)
    act: Callable = tracer.acting(safe_act(using(registry, tool_runner), registry, guards, deadline))
    if protocol == "text":
        system, asked = opening(question.strip(), listed, instructions)
        ask, aids = partial(ask, shared=1), aids or model.aids
        ask = safe_model(aids.wrap(ask, listed) if aids else ask, guards)
        read, remember = with_reminder(whole_replies(parser)), never_empty(exchange)
    else:
        native = NativeProtocol(listed)
        system, asked = native.opening(question.strip())
        system["content"] = f"{system['content']}\n\n{instructions}".strip()
        ask, read, act, remember = partial(ask, **native.options()), native.read, each(act), native.record

    watch(run)
    try:
        read = tracer.reading(read if guards.format_reminder else unforgiving(read))
        run.answer = loop([system, *history, asked], ask, read, act, guards.max_steps, remember)
        tracer.finish("answered")
    except RunStopped as stop:
        tracer.finish(stop.status, str(stop))
    except KeyboardInterrupt:
        tracer.finish("interrupted", "The run was interrupted.")
        raise Interrupted(run) from None
    return run


def each(act: Act) -> Callable[[list[Action]], list[Observation]]:
    """A native reply may hold several calls."""
    return lambda actions: [act(action) for action in actions]


def check_request(question: str, instructions: str, protocol: str) -> None:
    if not isinstance(question, str) or not 0 < len(question.strip()) <= MAX_QUESTION:
        raise ValueError(f"The question must be text of 1 to {MAX_QUESTION:,} characters.")
    if not isinstance(instructions, str):
        raise ValueError(f"instructions must be text, not a {type(instructions).__name__}.")
    if protocol not in ("text", "native"):
        raise ValueError(f'protocol must be "text" or "native", not {protocol!r}.')
