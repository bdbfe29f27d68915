"""The ReAct format: what we tell the model, and how a conversation is laid out."""

import json
from collections.abc import Iterable

from react_course.agent.model import Message
from react_course.agent.parser import Action, FormatError
from react_course.agent.tools import Tool, ToolInput, usage

RULE = "Answer the question. Never guess a fact that a tool can give you."
FORMAT = """To use a tool, reply:
Thought: what you need next
Action: the tool's name
Action Input: the tool's input

The result comes back as an Observation. When you know the answer, reply:
Thought: why you are done
Final Answer: the answer"""
CUT_OFF = FormatError("Your reply was cut off. Keep it shorter.")
EMPTY = "(empty reply)"  # providers refuse a message with no text


def describe(tool: Tool) -> str:
    return f"- {tool.name}: {tool.description} Input: {usage(tool)}"


def system_prompt(tools: Iterable[Tool], instructions: str = "") -> str:
    listing = "\n".join(describe(tool) for tool in tools)
    return f"{RULE}\n\nTools:\n{listing}\n\n{FORMAT}\n\n{instructions}".strip()


def opening(question: str, tools: Iterable[Tool], instructions: str = "") -> list[Message]:
    """The messages that a run starts with."""
    return [
        {"role": "system", "content": system_prompt(tools, instructions)},
        {"role": "user", "content": f"Question: {question}"},
    ]


def exchange(reply: str, observation: str) -> list[Message]:
    """The messages that one step adds: what the model wrote, then what the program saw."""
    return [
        {"role": "assistant", "content": reply},
        {"role": "user", "content": f"Observation: {observation}"},
    ]


def input_text(given: ToolInput) -> str:
    return given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)


def action_text(action: Action) -> str:
    """An action as a model would write it."""
    thought = f"Thought: {action.thought}\n" if action.thought else ""
    return f"{thought}Action: {action.tool}\nAction Input: {input_text(action.input or {})}"
