"""How a conversation, tools and all, becomes the one string that the local model reads."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from react_course.agent.model import Message

TEMPLATE = Path(__file__).with_name("smollm3.jinja").read_text(encoding="utf-8")
SMOLLM3 = re.compile(rb"general\.architecture.{12}smollm3", re.DOTALL)  # as a GGUF file's header says it


def template_for(weights: Path) -> str:
    """Our template for a SmolLM3 file. For another it is empty, and llama.cpp uses the file's own."""
    with weights.open("rb") as file:
        return TEMPLATE if SMOLLM3.search(file.read(4096)) else ""


def as_prompt(messages: list[Message], tools: Sequence[dict[str, Any]] = ()) -> str:
    """The text that the local model is given to continue."""
    import jinja2

    environment = jinja2.Environment()
    environment.filters["tojson"] = lambda value: json.dumps(value, ensure_ascii=False)  # as llama.cpp's does
    return environment.from_string(TEMPLATE).render(
        messages=messages, tools=tools, add_generation_prompt=True
    )


def as_plain_chat(messages: list[Message], tools: Sequence[dict[str, Any]] = ()) -> list[Message]:
    """The same conversation with only system, user and assistant text in it."""
    turn = r"(?s)<\|im_start\|>(\w+)\n(?:<think>\n\n</think>\n)?(.*?)<\|im_end\|>"
    return [{"role": role, "content": text} for role, text in re.findall(turn, as_prompt(messages, tools))]
