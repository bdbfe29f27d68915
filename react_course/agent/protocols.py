"""How the loop and the model talk: in ReAct text, or in a provider's native tool calls."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from react_course.agent.model import Message, Reply
from react_course.agent.native import Turn
from react_course.agent.parser import Action, Decision, FormatError, parse
from react_course.agent.prompt import CUT_OFF, EMPTY, FORMAT, exchange, opening
from react_course.agent.safeguards import STOP, Safeguards, cut_at_observation
from react_course.agent.tools import Tool

Parser = Callable[[str], Decision]


@dataclass
class TextProtocol:
    """The tools are described in the prompt, and the reply is parsed."""

    tools: Sequence[Tool]
    guards: Safeguards
    parser: Parser = parse

    def opening(self, question: str) -> list[Message]:
        return opening(question, self.tools)

    def options(self) -> dict[str, Any]:
        return {"stop": STOP} if self.guards.stop_sequence else {}

    def read(self, reply: Reply) -> Turn:
        decision = self.parser(reply)
        # An action is whole if the model went on to make up its result.
        if reply.cut_off and (
            not isinstance(decision, Action) or cut_at_observation(reply) == reply.rstrip()
        ):
            decision = CUT_OFF
        if isinstance(decision, FormatError):
            return FormatError(f"{decision.message}\n{FORMAT}")
        return [decision] if isinstance(decision, Action) else decision

    def record(self, reply: Reply, observations: list[str]) -> list[Message]:
        kept = cut_at_observation(reply) if self.guards.cut_observation else str(reply)
        return exchange(kept.strip() or EMPTY, observations[0])
