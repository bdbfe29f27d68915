"""A grammar, generated from the tools, under which the model can only write a well-formed step.

At each token the engine rules out whatever the grammar forbids. The model still makes every choice.
The notation is llama.cpp's GBNF.
"""

import json
from collections.abc import Sequence
from typing import Any

from react_course.agent.model import Message, ModelFunction
from react_course.agent.schema import Schema
from react_course.agent.tools import Tool

VALUES = r"""
line ::= [^\n {] [^\n]*
string ::= "\"" ([^"\\\n] | "\\" ["\\n])* "\""
integer ::= "-"? ("0" | [1-9] [0-9]*)
number ::= integer ("." [0-9]+)?
boolean ::= "true" | "false"
value ::= string | number | boolean | array | object
array ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
"""


class StepGrammar(str):
    """A grammar that also says which tools it allows, so that one aid can tell what another has asked for."""

    tools: Sequence[Tool]


def literal(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def value_rule(schema: Schema) -> str:
    if "enum" in schema:
        return "(" + " | ".join(literal(json.dumps(choice)) for choice in schema["enum"]) + ")"
    if "items" in schema:
        item = value_rule(schema["items"])
        return f'"[" ({item} (", " {item})*)? "]"'
    return schema.get("type", "value")


def object_rule(tool: Tool, choices_first: bool = False) -> str:
    """A JSON object with the tool's own names and types.

    A model that has already written "size": "large" is less apt to go on "drink": "large latte".
    """
    fields: list[str] = []
    for name, schema in sorted(
        tool.parameters.items(), key=lambda pair: choices_first and "enum" not in pair[1]
    ):
        field = f"{literal((', ' if fields else '') + json.dumps(name) + ': ')} {value_rule(schema)}"
        fields.append(field if name in tool.required or not fields else f"({field})?")
    return f'"{{" {" ".join(fields)} "}}"'


def input_rule(tool: Tool) -> str:
    """Nothing, one bare value, or an object."""
    match list(tool.parameters.values()):
        case []:
            return '"none"'
        case [schema]:
            return "line" if schema == {"type": "string"} else value_rule(schema)
    return object_rule(tool)


def calls_grammar(tools: Sequence[Tool], most: int) -> str:
    """A list of native calls, with at least one in it."""
    calls = [literal(f'{{"name": "{t.name}", "arguments": ') + f' {object_rule(t, True)} "}}"' for t in tools]
    return rf"""root ::= "<tool_call>[" call (", " call){{0,{most - 1}}} "]</tool_call>"
call ::= {" | ".join(calls)}{VALUES}"""


def step_grammar(tools: Sequence[Tool], may_answer: bool = True, thought: str | None = None) -> StepGrammar:
    """A thought (any, or the one given), then a call to one of these tools or an answer."""
    endings = [literal(f"Action: {tool.name}\nAction Input: ") + " " + input_rule(tool) for tool in tools]
    if may_answer or not tools:
        endings.append('"Final Answer: " line')
    start = r'"Thought: " line "\n"' if thought is None else literal(thought and f"Thought: {thought}\n")
    grammar = StepGrammar(f"root ::= {start} ({' | '.join(endings)})" + VALUES)
    grammar.tools = tools
    return grammar


def with_grammar(model: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
    grammar = step_grammar(tools)

    def constrained(messages: list[Message], **options: Any) -> str:
        return model(messages, **{"grammar": grammar} | options)

    return constrained
