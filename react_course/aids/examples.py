"""Worked examples. A small model copies what it is shown far better than it follows what it is told."""

import re
from pathlib import Path
from typing import Any

from react_course.agent.model import Message, ModelFunction

SPEAKERS = {
    "Tools": "system",
    **dict.fromkeys(["Question", "Observation", "Facts"], "user"),
    **dict.fromkeys(["Thought", "Action", "Final Answer", "Plan", "Answer"], "assistant"),
}


def read_examples(name: str) -> str:
    """Examples on made-up tools, which serve for any tools that have none of their own."""
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def as_turns(examples: str) -> list[Message]:
    """Lay out written examples as the chat turns that a real run would have."""
    turns: list[Message] = []
    _, *pieces = re.split(f"(?m)^[ \t]*({'|'.join(SPEAKERS)}):", examples)
    for label, text in zip(pieces[::2], pieces[1::2], strict=True):
        content = f"{label}:{text}".strip()
        if turns and turns[-1]["role"] == SPEAKERS[label]:
            content = f"{turns.pop()['content']}\n{content}"
        turns.append({"role": SPEAKERS[label], "content": content})
    if not turns:
        raise ValueError(
            "Examples are written like traces, with lines that begin Question:, Thought: and so on."
        )
    return turns


def in_one_conversation(turns: list[Message]) -> list[Message]:
    """A model takes a system message for a fresh start and ignores all before it, so the user says those."""
    joined: list[Message] = []
    for turn in turns:
        said = [turn | {"role": "user"}, {"role": "assistant", "content": "Ready."}]
        joined += said if turn["role"] == "system" else [turn]
    return joined


def with_examples(model: ModelFunction, examples: str) -> ModelFunction:
    """Show the examples after the system prompt or, if they list tools of their own, before it."""
    turns = as_turns(examples)

    def shown(messages: list[Message], **options: Any) -> str:
        system, *conversation = messages
        start = in_one_conversation([*turns, system]) if turns[0]["role"] == "system" else [system, *turns]
        return model(start + conversation, shared=len(start), **options)

    return shown
