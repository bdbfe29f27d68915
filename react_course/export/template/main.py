"""Ask the agent a question: python main.py "Your question" """

import argparse
import os
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, Model, Reply
from react_course.aids import Aids
from react_course.models.hosted import HostedModel
from react_course.models.replies import read_completion
from react_course.models.server import Server, as_request

HERE = Path(__file__).resolve().parent
LOCAL = "local:http://127.0.0.1:8090"


class ServedModel(Model):
    """A small model on a llama.cpp server. It gets examples, constrained decoding and a grounding check."""

    aids = Aids()

    def __init__(self, url: str) -> None:
        self.name = self.label = url
        self.server = Server(url, os.environ.get("REACT_MODEL_KEY", ""))

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        completion = self.server.chat(as_request(messages, options), timeout=options.get("timeout"))
        return read_completion(completion, messages)


def connect(name: str = "") -> Model:
    """The model with this name, or else the one that REACT_MODEL names, or else the local server."""
    name = name.strip() or os.environ.get("REACT_MODEL", "").strip() or "local"
    name = LOCAL if name == "local" else name
    return ServedModel(name.removeprefix("local:")) if name.startswith("local:") else HostedModel(name)


def load(name: str) -> ModuleType:
    """Import a file of this project. Its tools find their data by paths that start here."""
    os.chdir(HERE)
    return import_module(name)


def printable(text: str) -> str:
    """A terminal would obey control characters, and may not know every letter."""
    text = "".join(letter if letter.isprintable() or letter in "\n\t" else " " for letter in text)
    return text.encode(sys.stdout.encoding, "replace").decode(sys.stdout.encoding)


def main() -> None:
    parser = argparse.ArgumentParser(description="Ask the agent a question.")
    parser.add_argument("question", nargs="+")
    parser.add_argument("--model", default="", help=f"a litellm model id, or {LOCAL} (the default)")
    parser.add_argument("--trace", action="store_true", help="show every step")
    args = parser.parse_args()
    agent = load("agent").agent
    try:
        run = agent(" ".join(args.question), connect(args.model))
    except (RunStopped, ValueError) as error:
        sys.exit(printable(f"No answer. {error}"))
    except KeyboardInterrupt:
        sys.exit(130)
    for step in getattr(run, "steps", []) if args.trace else []:
        for _, label, text in step.lines():
            print(printable(f"{label}: {text}"), file=sys.stderr)
    answer = getattr(run, "answer", run)  # a loop of your own may return just the answer
    if answer is None:
        advice = " See 'Run it' in README.md." if getattr(run, "status", "") == "model_error" else ""
        sys.exit(printable(f"No answer. {getattr(run, 'reason', '')}{advice}".strip()))
    print(printable("\n".join([str(answer), *(f"Source: {name}" for name in getattr(run, "sources", []))])))


if __name__ == "__main__":
    main()
