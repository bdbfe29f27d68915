"""Any model behind an OpenAI-style endpoint on this machine, for programs that only speak HTTP."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from react_course.agent.model import Model, ModelFunction, as_model
from react_course.models.engine import Server

OPTIONS = ("stop", "max_tokens", "temperature", "grammar", "logit_bias", "tools")


def completion(model: Model, request: dict[str, Any]) -> dict[str, Any]:
    reply = model(request["messages"], **{name: request[name] for name in OPTIONS if name in request})
    message = {"role": "assistant", "content": str(reply), "tool_calls": reply.tool_calls or None}
    finish = "length" if reply.cut_off else "tool_calls" if reply.tool_calls else "stop"
    usage = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.reply_tokens}
    return {
        "id": "completion",
        "object": "chat.completion",
        "created": 0,
        "model": model.name,
        "choices": [{"index": 0, "message": message, "finish_reason": finish}],
        "usage": usage | {"total_tokens": sum(usage.values())},
    }


@contextmanager
def model_server(model: ModelFunction) -> Iterator[Server]:
    """Serve the model on a free loopback port until the block ends. Clients need its `url` and `key`."""
    from react_course.json_server import JsonHandler, json_server

    key = secrets.token_urlsafe()

    class Handler(JsonHandler):
        def do_POST(self) -> None:
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            if not secrets.compare_digest(
                self.headers.get("Authorization", "").encode(), f"Bearer {key}".encode()
            ):
                return self.reply(401, {"error": {"message": "Wrong key."}})
            try:
                self.reply(200, completion(as_model(model), json.loads(body)))
            except Exception as error:
                self.reply(400, {"error": {"message": f"{type(error).__name__}: {error}"}})

    with json_server(Handler) as server:
        yield Server(server.url, key)
