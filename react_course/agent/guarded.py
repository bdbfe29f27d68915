"""The model and the tools as one run sees them: behind that run's safeguards."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from react_course.agent.errors import RunStopped, ToolError
from react_course.agent.model import Message, Model, Reply
from react_course.agent.safeguards import (
    Safeguards,
    action_key,
    call_with_timeout,
    defuse,
    error_observation,
    repeat_reminder,
    shorten,
)
from react_course.agent.tools import Tool, ToolInput, check_input, find_tool, run_tool
from react_course.agent.trace import Call
from react_course.agent.worker import Worker

ToolRunner = Callable[[str, ToolInput, dict[str, Tool]], str]


@dataclass
class Budget:
    """The tokens and time that a run has used."""

    guards: Safeguards
    tokens: int = 0
    began: float = field(default_factory=time.monotonic)

    def seconds_left(self) -> float | None:
        """How long the run may still take. Stops it when that is no time at all."""
        if self.guards.max_seconds is None:
            return None
        if (left := self.guards.max_seconds - (time.monotonic() - self.began)) <= 0:
            raise RunStopped(f"No answer within {self.guards.max_seconds:g} seconds.", "max_seconds")
        return left

    def check_tokens(self) -> None:
        if self.guards.max_tokens is not None and self.tokens >= self.guards.max_tokens:
            raise RunStopped(f"No answer within {self.guards.max_tokens} tokens.", "max_tokens")


@dataclass
class GuardedModel:
    """Logs each call, keeps within the budget, and turns any failure into a stopped run."""

    model: Model
    budget: Budget
    calls: list[Call] = field(default_factory=list)

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        self.budget.check_tokens()
        began = time.perf_counter()
        try:
            reply = self.model(messages, timeout=self.budget.seconds_left(), **options)
        except Exception as error:
            self.budget.seconds_left()  # if the time ran out, that is the better explanation
            if isinstance(error, RunStopped):
                raise
            raise RunStopped(f"The model failed with {type(error).__name__}: {str(error)[:200]}") from None
        seconds = time.perf_counter() - began if reply.seconds is None else reply.seconds
        self.budget.tokens += reply.prompt_tokens + reply.reply_tokens
        self.calls.append(
            Call(list(messages), str(reply), reply.prompt_tokens, reply.reply_tokens, seconds, reply.author)
        )
        return reply

    def take_calls(self) -> list[Call]:
        """The calls made since this was last asked."""
        calls, self.calls = self.calls, []
        return calls


@dataclass
class GuardedTools:
    """Turns an action into an observation, whatever the tool does."""

    registry: dict[str, Tool]
    guards: Safeguards
    budget: Budget
    worker: Worker
    runner: ToolRunner = run_tool
    seen: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def observe(self, name: str, given: ToolInput) -> str:
        earlier = self.seen.setdefault(self.key(name, given), [])
        if earlier and self.guards.max_repeats is not None:
            observation = repeat_reminder(earlier, self.guards.max_repeats)
        else:
            observation = shorten(self.attempt(name, given), self.guards.max_observation)
            observation = defuse(observation) if self.guards.defuse_results else observation
        earlier.append(observation)
        return observation

    def key(self, name: str, given: ToolInput) -> tuple[str, str]:
        """`Oslo` and {"city": "Oslo"} count as one action. Refusing a bad input is left to the runner."""
        try:
            tool = find_tool(name, self.registry)
            return action_key(tool.name, check_input(tool, given))
        except ToolError:
            return action_key(name, given)

    def attempt(self, name: str, given: ToolInput) -> str:
        try:
            tool = find_tool(name, self.registry)
            if tool.side_effects and self.guards.approve(tool.name, check_input(tool, given)) is not True:
                return f"Error: The user did not approve {tool.name}, so it was not run."
            limits = [limit for limit in (self.guards.tool_timeout, self.budget.seconds_left()) if limit]
            timeout = min(limits) if self.guards.tool_timeout else None
            return call_with_timeout(
                lambda: str(self.runner(tool.name, given, self.registry)), timeout, self.worker
            )
        except (Exception, SystemExit) as error:
            if isinstance(error, RunStopped) or not self.guards.catch_errors:
                raise
            return error_observation(error)
