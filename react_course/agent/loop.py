"""The loop: ask the model, run the tool that it names, show it the result, and go round again."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Literal

from react_course.agent.errors import RunStopped
from react_course.agent.guarded import Budget, GuardedModel, GuardedTools, ToolRunner
from react_course.agent.model import Message, ModelFunction, Reply, as_model
from react_course.agent.native import NativeProtocol
from react_course.agent.parser import FinalAnswer, FormatError, parse
from react_course.agent.protocols import Parser, TextProtocol
from react_course.agent.safeguards import Safeguards
from react_course.agent.tools import make_registry, run_tool
from react_course.agent.trace import Run, Step
from react_course.agent.worker import Worker
from react_course.aids import Aids

MAX_QUESTION = 20_000  # characters


def take_steps(
    messages: list[Message],
    ask: Callable[..., Reply],
    tools: GuardedTools,
    protocol: TextProtocol | NativeProtocol,
    guards: Safeguards,
) -> Iterator[Step]:
    """Yield steps until one holds the answer."""
    for _ in range(guards.max_steps):
        reply = ask(messages, **protocol.options())
        decision = protocol.read(reply)
        if isinstance(decision, FinalAnswer):
            yield Step(decision.thought, answer=decision.answer)
            return
        if isinstance(decision, FormatError):
            if not guards.format_reminder:
                raise RunStopped("The model's reply was not in the format.", "format_error")
            observations = [f"Error: {decision.message}"]
            yield Step(observation=observations[0])
        else:
            observations = []
            for action in decision:
                step, began = Step(action.thought, action.tool, action.input), time.perf_counter()
                try:
                    step.observation = tools.observe(action.tool, action.input)
                except RunStopped:
                    yield step
                    raise
                step.tool_seconds = time.perf_counter() - began
                observations.append(step.observation)
                yield step
        messages = messages + protocol.record(reply, observations)
    raise RunStopped(f"No answer within {guards.max_steps} steps.", "max_steps")


def run_agent(
    question: str,
    model: ModelFunction,
    tools: Iterable[Callable[..., Any]] = (),
    *,
    protocol: Literal["text", "native"] = "text",
    aids: Aids | None = None,
    history: Sequence[Message] = (),
    parser: Parser = parse,
    tool_runner: ToolRunner = run_tool,
    watch: Callable[[Run], None] = lambda run: None,
    **safeguards: Any,
) -> Run:
    """Answer a question with a model and some tools, and return the record of the run.

    aids      help for a small model; by default all of it for a small model and none for any other
    history   earlier turns of the conversation, placed before the question
    watch     called with the run when it starts, after each step, and when it ends
    Any other keyword sets one of the Safeguards.
    """
    if not isinstance(question, str) or not 0 < len(question.strip()) <= MAX_QUESTION:
        raise ValueError(f"The question must be text of 1 to {MAX_QUESTION:,} characters.")
    if protocol not in ("text", "native"):
        raise ValueError(f'protocol must be "text" or "native", not {protocol!r}.')
    model, registry, guards = as_model(model), make_registry(tools), Safeguards(**safeguards)
    listed, budget, worker = list(registry.values()), Budget(guards), Worker()
    guarded = GuardedModel(model, budget)
    talk = TextProtocol(listed, guards, parser) if protocol == "text" else NativeProtocol(listed)
    aids = aids or (Aids() if model.small else Aids.none())
    ask: Callable[..., Any] = aids.wrap(guarded, listed) if protocol == "text" else guarded
    system, asked = talk.opening(question.strip())

    run = Run(question, model.label, started=time.time())
    watch(run)
    try:
        toolbox = GuardedTools(registry, guards, budget, worker, tool_runner)
        for step in take_steps([system, *history, asked], ask, toolbox, talk, guards):
            step.calls = guarded.take_calls()
            run.steps.append(step)
            watch(run)
        run.status, run.answer = "answered", run.steps[-1].answer
    except RunStopped as stop:
        if calls := guarded.take_calls():
            run.steps.append(Step(calls=calls))
            watch(run)
        run.status, run.reason = stop.status, str(stop)
    finally:
        worker.dismiss()
    watch(run)
    return run
