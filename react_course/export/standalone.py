"""What an agent needs to run on its own: a client for a model's server, and a command line."""

import argparse
import json
import os
import sys
from collections.abc import Callable
from typing import Any
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Model, Reply


class ChatServer(Model):
    """A model behind any server that speaks OpenAI's chat protocol."""

    def __init__(self, url: str, name: str, key: str = "", small: bool = False) -> None:
        self.url, self.key, self.small = url.strip().rstrip("/"), key.strip().strip("\"'"), small
        self.name = self.label = name
        if not self.url.startswith(("http://", "https://")):
            raise RunStopped("The server's address must start with http:// or https://.")
        if not (self.key.isascii() and self.key.isprintable()):
            raise RunStopped("AGENT_KEY must be plain text on one line.")

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        sent = [
            "stop",
            "max_tokens",
            "temperature",
            "tools",
            *(["grammar", "logit_bias"] if self.small else []),
        ]
        body: dict[str, Any] = {"model": self.name, "messages": messages}
        body |= {"temperature": 0, "max_tokens": 256} if self.small else {}
        body |= {name: options[name] for name in sent if options.get(name) not in (None, [])}
        try:
            result = self.post(body, options.get("timeout") or 600)
            choice, usage = result["choices"][0], result.get("usage") or {}
            return Reply(
                choice["message"].get("content") or "",
                prompt_tokens=usage.get("prompt_tokens", 0),
                reply_tokens=usage.get("completion_tokens", 0),
                cut_off=choice.get("finish_reason") == "length",
                tool_calls=choice["message"].get("tool_calls") or [],
            )
        except (OSError, ValueError, LookupError, TypeError) as error:
            raise RunStopped(
                f"The server gave no usable reply ({type(error).__name__}). Check --url."
            ) from None

    def post(self, body: dict[str, Any], timeout: float) -> Any:
        request = Request(f"{self.url}/chat/completions", json.dumps(body).encode())
        request.add_header("Content-Type", "application/json")
        if self.key:
            request.add_unredirected_header("Authorization", f"Bearer {self.key}")
        try:
            with urlopen(request, timeout=timeout) as response:
                return json.load(response)
        except HTTPError as error:
            if error.code in (401, 403):
                raise RunStopped("The server refused the key. Set AGENT_KEY.") from None
            detail = error.read().decode(errors="replace")
            detail = detail.replace(self.key, "[key]") if self.key else detail
            raise RunStopped(f"The server refused the request ({error.code}): {detail[:200]}") from None


def main(agent: Callable[[str, Model], Any]) -> None:
    """Answer the question on the command line. With no answer, say why and exit with status 1."""
    parser = argparse.ArgumentParser(description="Ask the agent a question.")
    parser.add_argument("question", nargs="+")
    parser.add_argument("--url", required=True, help="the server's base address, which usually ends in /v1")
    parser.add_argument("--model", default="local", help="the model's name on that server")
    parser.add_argument(
        "--small", action="store_true", help="a small model on llama.cpp, which gets the aids"
    )
    args = parser.parse_args()
    try:
        model = ChatServer(args.url, args.model, os.environ.get("AGENT_KEY", ""), args.small)
        result = agent(" ".join(args.question), model)
    except (RunStopped, ValueError) as error:
        sys.exit(f"No answer. {error}")
    answer = getattr(result, "answer", result)
    if answer is None:
        sys.exit(f"No answer. {getattr(result, 'reason', '')}".strip())
    # A terminal would obey control characters, and may not know every letter.
    text = "".join(c if c.isprintable() or c.isspace() else "?" for c in str(answer))
    print(text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding))
