"""Native tool calling: tools travel as JSON schemas, and a reply holds calls that the provider has parsed."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from react_course.agent.model import Message, Reply
from react_course.agent.parser import Action, FinalAnswer, FormatError
from react_course.agent.prompt import CUT_OFF, EMPTY, RULE, input_text
from react_course.agent.tools import Tool, ToolInput
from react_course.agent.written_calls import calls_in_text

Turn = list[Action] | FinalAnswer | FormatError  # what one reply asks for
MAX_CALLS = 16  # in one reply, or a single step could do any amount of work


def tool_schema(tool: Tool) -> dict[str, Any]:
    """A tool as providers want it described."""
    parameters = {"type": "object", "properties": tool.parameters, "required": tool.required}
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def read_arguments(arguments: str) -> ToolInput:
    """A call's arguments as a dict. Anything else stays text, for the tool runner to use or explain."""
    try:
        found = json.loads(arguments.strip() or "null", parse_constant=int)  # int refuses NaN and Infinity
    except (ValueError, RecursionError):
        return arguments.strip()
    if found is None:
        return {}
    return found if isinstance(found, dict | str) else arguments.strip()


@dataclass
class NativeProtocol:
    """The tools travel as JSON schemas, and the reply holds any number of calls, each with an id."""

    tools: Sequence[Tool]
    ids: set[str] = field(default_factory=set)

    def opening(self, question: str) -> list[Message]:
        return [{"role": "system", "content": RULE}, {"role": "user", "content": question}]

    def options(self) -> dict[str, Any]:
        return {"tools": [tool_schema(tool) for tool in self.tools], "shared": 1}

    def read(self, reply: Reply) -> Turn:
        if reply.cut_off:
            return CUT_OFF
        said, calls = self.calls_in(reply)
        if len(calls) > MAX_CALLS:
            return FormatError(f"No tool was run. Make at most {MAX_CALLS} calls at a time.")
        if calls:
            return [read_call(call, thought=said.strip()) for call in calls]
        return FinalAnswer("", reply.strip()) if reply.strip() else FormatError("Your reply was empty.")

    def record(self, reply: Reply, observations: list[str] | str) -> list[Message]:
        if isinstance(self.read(reply), FormatError):
            unusable = {"role": "assistant", "content": reply.strip() or EMPTY}
            return [unusable, {"role": "user", "content": observations}]
        said, calls = self.calls_in(reply)
        calls = [self.fit_to_send(call) for call in calls]
        results = [
            {"role": "tool", "tool_call_id": call["id"], "content": observation}
            for call, observation in zip(calls, observations, strict=True)
        ]
        return [
            {"role": "assistant", "content": said or None, "tool_calls": calls, **reply.reasoning},
            *results,
        ]

    def calls_in(self, reply: Reply) -> tuple[str, list[dict[str, Any]]]:
        """What the model said, and its calls, even if it wrote them where the provider did not look."""
        if reply.tool_calls:
            return str(reply), reply.tool_calls
        return calls_in_text(reply, {tool.name for tool in self.tools})

    def fit_to_send(self, call: dict[str, Any]) -> dict[str, Any]:
        """Providers refuse a conversation that holds broken arguments, or two calls with one id."""
        id = call.get("id") or "call"
        while id in self.ids:
            id += f"_{len(self.ids)}"
        self.ids.add(id)
        action = read_call(call)
        arguments = input_text(action.input if isinstance(action.input, dict) else {})
        return call | {"id": id, "function": {"name": action.tool, "arguments": arguments}}


def read_call(call: dict[str, Any], thought: str = "") -> Action:
    function = call["function"]
    arguments = input_text(function.get("arguments") or "")  # some servers send a dict
    return Action(thought, function.get("name") or "unnamed", read_arguments(arguments))
