"""Write down a run as it happens, by wrapping the parts of the loop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from react_course.agent.model import Message, Model, Reply
from react_course.agent.observation import Observation
from react_course.agent.parser import Action, FinalAnswer, FormatError
from react_course.agent.tools import Act
from react_course.agent.trace import Call, Run, Step


@dataclass
class Tracer:
    run: Run
    watch: Callable[[Run], None]  # if it has an `on_text`, that is handed each reply as it is written
    step: Step = field(default_factory=Step)  # the one under way

    def asking(self, model: Model) -> Callable[..., Reply]:
        streaming = {"on_text": self.watch.on_text} if hasattr(self.watch, "on_text") else {}

        def traced(messages: list[Message], **options: Any) -> Reply:
            began = time.perf_counter()
            reply = model(messages, **streaming, **options)
            seconds = time.perf_counter() - began if reply.seconds is None else reply.seconds
            self.step.calls.append(
                Call(
                    list(messages),
                    str(reply),
                    reply.prompt_tokens,
                    reply.reply_tokens,
                    seconds,
                    reply.author,
                    reply.tool_calls,
                    reply.cut_off,
                )
            )
            return reply

        return traced

    def reading(self, read: Callable[[Any], Any]) -> Callable[[Any], Any]:
        def traced(reply: Reply) -> Any:
            decision = read(reply)
            if isinstance(decision, FinalAnswer):
                self.step.thought, self.step.answer = decision.thought, decision.answer
                self.end_step()
            elif isinstance(decision, FormatError):
                self.step.observation, self.step.failed = f"Error: {decision.message}", True
                self.end_step()
            return decision

        return traced

    def acting(self, act: Act) -> Act:
        def traced(action: Action) -> Observation:
            step, began = self.step, time.perf_counter()
            step.thought, step.tool, step.input = action.thought, action.tool, action.input
            observation = act(action)
            step.observation, step.failed, step.source = (
                str(observation),
                observation.failed,
                observation.source,
            )
            step.tool_seconds = time.perf_counter() - began
            self.end_step()
            return observation

        return traced

    def end_step(self) -> None:
        self.run.steps.append(self.step)
        self.step = Step()
        self.watch(self.run)

    def finish(self, status: str, reason: str | None = None) -> None:
        """A step that was cut short is kept too: it was paid for, and it shows what went wrong."""
        if self.step != Step():
            self.end_step()
        self.run.status, self.run.reason = status, reason
        self.watch(self.run)
