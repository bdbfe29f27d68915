"""A client of a llama.cpp server, in this process or across the room."""

import json
import math
import time
from collections.abc import Generator
from contextlib import closing
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message
from react_course.models.replies import Completion, OnText, join_chunks

CHAT = "/v1/chat/completions"
TOO_LONG = "exceed_context_size_error"
SHORTEN = "Lower max_observation or max_steps, or send less history."
DEFAULTS = {"temperature": 0, "max_tokens": 512}
DELIVERY = ("shared", "timeout", "on_text")  # options that change how a reply arrives, and not what it says


def as_request(messages: list[Message], options: dict[str, Any]) -> dict[str, Any]:
    """Everything that decides the reply, and nothing else."""
    deciding = {k: v for k, v in options.items() if k not in DELIVERY and v is not None}
    request = {"messages": messages, **DEFAULTS, **deciding}
    return request | {"temperature": float(request["temperature"])}  # 0 and 0.0 are one request


class Server:
    """Its `url` and `key` suit any client of the OpenAI protocol."""

    def __init__(self, url: str, key: str) -> None:
        self.url, self.key = url.rstrip("/").removesuffix("/v1") + "/v1", key.strip()

    def chat(
        self,
        request: dict[str, Any],
        shared: int = 0,
        timeout: float | None = None,
        on_text: OnText | None = None,
    ) -> Completion:
        if not on_text:
            return self.post(CHAT, request, timeout)
        request = request | {"stream": True, "stream_options": {"include_usage": True}}
        with closing(self.replies(CHAT, request, timeout)) as chunks:  # hanging up stops the model
            return join_chunks(chunks, on_text)

    def post(self, path: str, body: dict[str, Any], timeout: float | None = None) -> Any:
        [reply] = self.replies(path, body, timeout)
        return reply

    def replies(self, path: str, body: dict[str, Any], timeout: float | None) -> Generator[Any, None, None]:
        """The JSON that the server sends back: one value, or one for each event of a stream."""
        import requests

        address, headers = self.url.removesuffix("/v1") + path, {"Authorization": f"Bearer {self.key}"}
        deadline = time.monotonic() + (timeout or math.inf)
        try:
            with requests.Session() as session:
                session.trust_env = False  # a proxy for the internet cannot reach this server
                with session.post(address, json=body, headers=headers, timeout=timeout, stream=True) as sent:
                    if sent.status_code == 401:
                        raise RunStopped(
                            "The model server refused the key. Set REACT_MODEL_KEY to the one it printed."
                        )
                    if "event-stream" not in sent.headers.get("Content-Type", ""):
                        yield self.read(sent.content, path)
                        return
                    for line in sent.iter_lines(chunk_size=None):
                        if time.monotonic() > deadline:
                            raise requests.Timeout
                        if line.startswith(b"data: {"):
                            yield self.read(line.removeprefix(b"data: "), path)
        except requests.RequestException as error:
            problem = "in time" if time.monotonic() > deadline else f"({type(error).__name__})"
            raise RunStopped(f"The model server at {self.url} gave no reply {problem}.") from None

    def read(self, text: bytes, path: str) -> Any:
        try:
            reply = json.loads(text)
            if "error" not in reply and (path != CHAT or "choices" in reply):
                return reply
            error = reply["error"]
            problem = error["message"][:300]
        except (ValueError, LookupError, TypeError):
            raise RunStopped(f"{self.url} did not reply as a model server does. Check the address.") from None
        if error.get("type") == TOO_LONG:
            raise RunStopped(
                f"The conversation has {error['n_prompt_tokens']:,} tokens, and the model's context window "
                f"holds {error['n_ctx']:,}. {SHORTEN}",
                "context_full",
            )
        raise RunStopped(f"The model server refused the request: {problem}")
