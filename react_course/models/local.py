"""A real language model on this machine's CPU, with no key or account."""

import os
from pathlib import Path
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Model, Reply
from react_course.aids import Aids
from react_course.models.engine import engine_for, load_llama_cpp
from react_course.models.replies import read_completion
from react_course.models.server import DELIVERY, Server, as_request
from react_course.models.weights import MODEL_NAME, QUANTISATIONS, ensure_weights


class LocalModel(Model):
    """The course's model, or one quantisation of it, or another GGUF file, or the address of a server."""

    aids = Aids()

    def __init__(self, where: str = "", temperature: float = 0) -> None:
        self.name, self.temperature = f"local:{where}" if where else "local", temperature
        self.remote = where.startswith(("http://", "https://"))
        if self.remote:
            self.where, self.label = where, f"local model, {where}"
        elif not where or where.upper() in QUANTISATIONS:
            load_llama_cpp()  # before the download, which would be no use without it
            self.where = str(ensure_weights(where.upper()))
            self.label = f"local model, {MODEL_NAME} {where.upper()}".strip()
        elif Path(where).expanduser().is_file():
            self.where, self.label = where, f"local model, {Path(where).stem}"
        else:
            raise RunStopped(f"There is no model file at {where}.")

    @property
    def server(self) -> Server:
        """Its `url` and `key` suit any client of the OpenAI protocol."""
        if self.remote:
            return Server(self.where, os.environ.get("REACT_MODEL_KEY", ""))
        return engine_for(Path(self.where).expanduser())

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        request = as_request(messages, {"temperature": self.temperature} | options)
        delivery = {name: options[name] for name in DELIVERY if options.get(name)}
        reply = read_completion(self.server.chat(request, **delivery), messages)
        # llama.cpp draws ids at random. Counting them makes a run repeatable, and so recordable.
        earlier = sum(len(message.get("tool_calls") or []) for message in messages)
        for number, call in enumerate(reply.tool_calls, earlier + 1):
            call["id"] = f"call_{number}"
        return reply
