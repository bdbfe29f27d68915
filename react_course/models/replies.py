"""Read a chat completion, the form in which both llama.cpp and litellm give a reply."""

from collections.abc import Callable, Iterable
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Reply, estimated_reply

Completion = dict[str, Any]
OnText = Callable[[str], object]
# A model that thinks before it calls a tool needs its thinking back with the result.
REASONING = ("thinking_blocks", "reasoning_content", "reasoning_details")


def read_completion(completion: Completion, messages: list[Message]) -> Reply:
    if not completion["choices"]:
        return estimated_reply(messages, "")
    choice, usage = completion["choices"][0], completion.get("usage") or {}
    if choice.get("finish_reason") == "content_filter":
        raise RunStopped("The provider's content filter blocked the reply.")
    message = (choice["message"].get("provider_specific_fields") or {}) | choice["message"]
    text = message.get("content") or ""
    estimate = estimated_reply(messages, text)  # for a server that does not count, lest no limit bite
    return Reply(
        text,
        prompt_tokens=usage.get("prompt_tokens") or estimate.prompt_tokens,
        reply_tokens=usage.get("completion_tokens") or estimate.reply_tokens,
        cut_off=choice.get("finish_reason") == "length",
        tool_calls=message.get("tool_calls") or [],  # whole: some providers add fields that they want back
        reasoning={name: message[name] for name in REASONING if message.get(name)},
    )


def join_chunks(chunks: Iterable[Completion], on_text: OnText) -> Completion:
    """Put a streamed completion together, and pass on each piece of its text as it comes."""
    text, finish, usage = "", None, None
    calls: dict[int, dict[str, Any]] = {}
    for chunk in chunks:
        usage = chunk.get("usage") or usage
        for choice in chunk["choices"]:
            finish = choice.get("finish_reason") or finish
            if piece := choice.get("delta", {}).get("content"):
                text += piece
                on_text(piece)
            for part in choice.get("delta", {}).get("tool_calls") or []:
                new = {"id": part.get("id"), "type": "function", "function": {"name": "", "arguments": ""}}
                function = calls.setdefault(part["index"], new)["function"]
                for field in function:
                    function[field] += part["function"].get(field) or ""
    if finish is None:
        raise RunStopped("The model server broke off in the middle of its reply. Try again.")
    message = {"content": text, "tool_calls": list(calls.values())}
    return {"choices": [{"message": message, "finish_reason": finish}], "usage": usage}
