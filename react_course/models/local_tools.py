"""Native tool calling for the local model: the translation that a provider does behind its API.

SmolLM2's chat template has no place for tools, so they travel as text.
"""

from typing import Any

from react_course.agent.call_tags import how_to_call, read_calls, write_calls
from react_course.agent.model import Message, ModelFunction, Reply

AFTER_RESULTS = "Using these results, tell me the answer in a plain sentence."


def as_plain_chat(messages: list[Message], tools: list[dict[str, Any]]) -> list[Message]:
    """The same conversation with only system, user and assistant text in it."""
    rules = [message["content"] for message in messages if message["role"] == "system"]
    system = "\n\n".join([*rules, how_to_call(tools)])
    chat, results = [{"role": "system", "content": system}], []
    names: dict[str, str] = {}
    for message, following in zip(messages, [*messages[1:], {}], strict=True):
        if message["role"] == "tool":
            results.append(f"Result of {names.get(message['tool_call_id'], 'a tool')}: {message['content']}")
            if following.get("role") != "tool":
                chat.append({"role": "user", "content": "\n".join([*results, "", AFTER_RESULTS])})
                results = []
        elif message["role"] != "system":
            calls = message.get("tool_calls") or []
            names |= {call["id"]: call["function"]["name"] for call in calls}
            text = (message.get("content") or "") + (write_calls(calls) if calls else "")
            chat.append({"role": message["role"], "content": text})
    return chat


def call_with_tools(model: ModelFunction, messages: list[Message], **options: Any) -> Reply:
    """Ask a model that knows only text, and return its reply as a provider would."""
    chat = as_plain_chat(messages, options.pop("tools"))
    reply = model(chat, **options | {"shared": 1})
    said, functions = read_calls(reply)
    first = 1 + sum(len(message.get("tool_calls") or []) for message in messages)
    calls = [{"id": f"call_{n}", "type": "function", "function": f} for n, f in enumerate(functions, first)]
    return Reply(said, **getattr(reply, "__dict__", {}) | {"tool_calls": calls})
