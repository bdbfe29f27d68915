"""Native calls as text. The local model was trained to read schemas between <tools> tags, and to reply
with a JSON list of calls between <tool_call> tags.
"""

import json
import re
from typing import Any

HOW_TO_CALL = """You have these tools:
<tools>{schemas}</tools>

To call one or more tools, reply with a list of calls in this format, and no other text:
<tool_call>[{{"name": "tool_name", "arguments": {{"argument": "value"}}}}]</tool_call>

The results come in the next message. When they answer the question, reply with a plain sentence."""


def how_to_call(schemas: list[dict[str, Any]]) -> str:
    return HOW_TO_CALL.format(schemas=json.dumps(schemas, ensure_ascii=False))


def write_calls(calls: list[dict[str, Any]]) -> str:
    functions = [call["function"] for call in calls]
    written = [f'{{"name": {json.dumps(f["name"])}, "arguments": {f["arguments"]}}}' for f in functions]
    return f"<tool_call>[{', '.join(written)}]</tool_call>"


def read_calls(text: str) -> tuple[str, list[dict[str, str]]]:
    """What the model said before its calls, and each call's name and arguments."""
    said, tag, rest = text.partition("<tool_call>")
    calls = []
    while tag:
        try:
            found, end = json.JSONDecoder().raw_decode(rest := rest.lstrip())
            for call in found if isinstance(found, list) else [found]:
                name, arguments = str(call["name"]), call.get("arguments", {})
                calls.append({"name": name, "arguments": json.dumps(arguments, ensure_ascii=False)})
        except (ValueError, TypeError, KeyError, RecursionError):
            return said.strip(), [*calls, broken_call(rest.partition("</tool_call>")[0])]
        _, tag, rest = rest[end:].partition("<tool_call>")
    return said.strip(), calls


def broken_call(block: str) -> dict[str, str]:
    """A block that cannot be read is still a call, so that the model hears of it and can try again."""
    name = re.search(r'"name": ?"([\w.-]+)"', block)
    # The brace keeps a tool with one input from taking the whole block for that input.
    return {"name": name[1] if name else "unnamed", "arguments": "{" + block.strip()}
