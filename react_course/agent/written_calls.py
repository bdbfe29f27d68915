"""Native calls that a model wrote into its text as JSON, where the provider did not look for them."""

import json
import re
from collections.abc import Collection
from typing import Any

from react_course.agent.prompt import input_text

NAME, ARGUMENTS = {"name", "tool", "function"}, {"arguments", "parameters", "args", "input"}
FIELDS = NAME | ARGUMENTS | {"type", "id", "tool_calls"}
START = re.compile(rf'\{{\s*"(?:{"|".join(sorted(FIELDS))})"\s*:')
TAG = "<tool_call>"
OPENING = re.compile(rf"{TAG}|<\|python_tag\|>|\[TOOL_CALLS\]|```(?:json)?|\[\s*$")
WRAPPING = re.compile(rf"{OPENING.pattern}|</tool_call>|[\[\],;]")


def calls_in_text(text: str, tools: Collection[str]) -> tuple[str, list[dict[str, Any]]]:
    """What the model said before its calls, and the calls. One quoted inside a sentence does not count."""
    calls: list[dict[str, Any]] = []
    said, end = text.partition(TAG)[0], 0
    while start := START.search(text, end):
        before = text[end : start.start()]
        try:
            value, end = json.JSONDecoder().raw_decode(text, start.start())
            found = calls_in_json(value, tools)
        except (ValueError, RecursionError):
            name, end = re.search(r'"name"\s*:\s*"([^"]+)"', text[start.start() :]), len(text)
            found = [broken_call(name[1])] if name and name[1] in tools else []
        if found and (is_blank(before.rpartition("\n")[2]) or TAG in before or is_blank(text[end:])):
            said = said if calls else text[: start.start()]
            calls += found
    if not calls and TAG not in text:
        return str(text), []
    return OPENING.split(said)[0].strip(), calls or [broken_call("unnamed")]


def is_blank(text: str) -> bool:
    return not WRAPPING.sub("", text).strip()


def calls_in_json(value: Any, tools: Collection[str]) -> list[dict[str, Any]]:
    """The calls in a JSON value, in any of the shapes that models are trained on."""
    if not isinstance(value, dict):
        return []
    if isinstance(value.get("tool_calls"), list):
        return [call for item in value["tool_calls"] for call in calls_in_json(item, tools)]
    if isinstance(value.get("function"), dict):
        return calls_in_json(value["function"], tools)
    name = next((value[key] for key in value if key in NAME), None)
    if not isinstance(name, str) or value.keys() - FIELDS or not (name in tools or "arguments" in value):
        return []
    arguments: Any = next((value[key] for key in value if key in ARGUMENTS), {})
    return [as_call(name, input_text(arguments))]


def broken_call(name: str) -> dict[str, Any]:
    """What cannot be read is still a call, so that the model hears of it and can try again."""
    return as_call(name, '{"')


def as_call(name: str, arguments: str) -> dict[str, Any]:
    return {"type": "function", "function": {"name": name, "arguments": arguments}}
