"""Any model behind an OpenAI-style endpoint on this machine, for programs that only speak HTTP."""

import json
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from react_course.agent.model import Message, Model, ModelFunction, Reply, as_model
from react_course.json_server import JsonHandler, json_server
from react_course.models.server import Server

OPTIONS = ("stop", "max_tokens", "temperature", "seed", "grammar", "logit_bias", "response_format")
TOOL_OPTIONS = ("tools", "tool_choice", "parallel_tool_calls")


def options_of(request: dict[str, Any]) -> dict[str, Any]:
    request = {"max_tokens": request.get("max_completion_tokens")} | request
    if isinstance(request.get("stop"), str):
        request["stop"] = [request["stop"]]
    return {name: request[name] for name in OPTIONS + TOOL_OPTIONS if request.get(name) is not None}


def with_plain_text(message: Message) -> Message:
    """Some clients send a message's text as a list of parts."""
    if not isinstance(parts := message.get("content"), list):
        return {"content": None} | message  # and some leave out a text that is null
    if any(part["type"] != "text" for part in parts):
        raise ValueError("This model reads only text.")
    return message | {"content": "\n".join(part["text"] for part in parts)}


def ending(reply: Reply) -> tuple[str, dict[str, int]]:
    """Why the reply ended, and what it cost."""
    finish = "length" if reply.cut_off else "tool_calls" if reply.tool_calls else "stop"
    usage = {"prompt_tokens": reply.prompt_tokens, "completion_tokens": reply.reply_tokens}
    return finish, usage | {"total_tokens": sum(usage.values())}


class ModelHandler(JsonHandler):
    protocol_version = "HTTP/1.1"  # for chunks, without which a client waits for the whole stream
    model: Model
    key: str

    def do_POST(self) -> None:
        self.close_connection, self.streaming = True, False
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        given = self.headers.get("Authorization", "")
        if not secrets.compare_digest(given.encode(), f"Bearer {self.key}".encode()):
            return self.reply(401, {"error": {"message": "Wrong key."}})
        with suppress(ConnectionError):  # the client has hung up
            try:
                request = json.loads(body)
                answer = self.stream if request.get("stream") else self.whole
                answer([with_plain_text(message) for message in request["messages"]], options_of(request))
            except Exception as error:
                problem = {"error": {"message": f"{type(error).__name__}: {error}"}}
                if not self.streaming:
                    return self.reply(400, problem)
                self.event(json.dumps(problem))
            if self.streaming:
                self.event("[DONE]")
                self.wfile.write(b"0\r\n\r\n")

    def end_headers(self) -> None:
        self.send_header("Connection", "close")
        super().end_headers()

    def completion(self, kind: str, choice: dict[str, Any], **more: Any) -> dict[str, Any]:
        about = {"id": "completion", "object": kind, "created": 0, "model": self.model.name}
        return about | {"choices": [{"index": 0} | choice]} | more

    def whole(self, messages: list[Message], options: dict[str, Any]) -> None:
        reply = self.model(messages, **options)
        finish, usage = ending(reply)
        message = {"role": "assistant", "content": str(reply), "tool_calls": reply.tool_calls or None}
        choice = {"message": message | reply.reasoning, "finish_reason": finish}
        self.reply(200, self.completion("chat.completion", choice, usage=usage))

    def stream(self, messages: list[Message], options: dict[str, Any]) -> None:
        reply = self.model(messages, **options, on_text=lambda piece: self.delta({"content": piece}))
        if not self.streaming:  # the model wrote it all at once
            self.delta({"content": str(reply)})
        for index, call in enumerate(reply.tool_calls):
            self.delta({"tool_calls": [call | {"index": index}]})
        finish, usage = ending(reply)
        self.delta({}, finish, usage=usage)

    def delta(self, delta: dict[str, Any], finish: str | None = None, **more: Any) -> None:
        if not self.streaming:
            self.streaming, delta = True, {"role": "assistant"} | delta
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Transfer-Encoding", "chunked")
            self.end_headers()
        choice = {"delta": delta, "finish_reason": finish}
        self.event(json.dumps(self.completion("chat.completion.chunk", choice, **more)))

    def event(self, data: str) -> None:
        event = f"data: {data}\n\n".encode()
        self.wfile.write(b"%x\r\n%s\r\n" % (len(event), event))


@contextmanager
def model_server(model: ModelFunction) -> Iterator[Server]:
    """Serve the model on a free loopback port until the block ends. Clients need its `url` and `key`."""
    key = secrets.token_urlsafe()
    with json_server(type("Handler", (ModelHandler,), {"model": as_model(model), "key": key})) as server:
        yield Server(server.url, key)
