"""Constrained decoding: a grammar, made from the tools, under which the model can only write a valid step.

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
string ::= "\"" ([^"\\\n] | "\\" ["\\nt])* "\""
integer ::= "-"? ("0" | [1-9] [0-9]*)
number ::= integer ("." [0-9]+)? ([eE] [-+]? [0-9]+)?
boolean ::= "true" | "false"
value ::= string | number | boolean | "null" | array | object
array ::= "[" (value (", " value)*)? "]"
object ::= "{" (string ": " value (", " string ": " value)*)? "}"
"""


def literal(text: str) -> str:
    """A rule that allows exactly this text."""
    return json.dumps(text, ensure_ascii=False)


def one_of(rules: list[str]) -> str:
    return "(" + " | ".join(rules) + ")"


def value_rule(schema: Schema) -> str:
    """A rule that allows any JSON value that fits the schema."""
    if "enum" in schema:
        return one_of([literal(json.dumps(choice, ensure_ascii=False)) for choice in schema["enum"]])
    if "properties" in schema:
        return object_rule(schema["properties"], schema.get("required", []))
    if "items" in schema:
        item = value_rule(schema["items"])
        return f'"[" ({item} (", " {item})*)? "]"'
    named = schema.get("type") in ("string", "integer", "number", "boolean", "object")
    return schema["type"] if named else "value"


def object_rule(properties: dict[str, Schema], required: list[str]) -> str:
    """A rule for a JSON object: every required key, in order, and then any of the optional ones."""
    pairs = {name: f"{literal(literal(name) + ': ')} {value_rule(properties[name])}" for name in properties}
    needed = [pairs[name] for name in pairs if name in required]
    optional = [pairs[name] for name in pairs if name not in required]
    extras = [f'(", " {pair})?' for pair in optional]
    if needed:
        inside = " ".join([' ", " '.join(needed), *extras])
    else:  # whichever key comes first has no comma before it
        starts = [" ".join([pair, *extras[place + 1 :]]) for place, pair in enumerate(optional)]
        inside = one_of([*starts, '""'])
    return f'"{{" {inside} "}}"'


def step_grammar(tools: Sequence[Tool], thought: bool = True) -> str:
    """A thought, and then a call to one of these tools or an answer."""
    endings = [r'"Final Answer: " [^\n ] .*']
    for tool in tools:
        labels = literal(f"Action: {tool.name}\nAction Input: ")
        endings.append(f"{labels} {object_rule(tool.parameters, tool.required)}")
    start = r'"Thought: " [^\n]+ "\n"' if thought else ""
    return f"root ::= {start} {one_of(endings)}{VALUES}"


def with_grammar(model: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
    grammar = step_grammar(tools)

    def helped(messages: list[Message], **options: Any) -> str:
        return model(messages, grammar=grammar, **options)

    return helped
