"""What the loop needs from a model: chat messages go in, text comes out."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, Self

Message = dict[str, Any]
ModelFunction = Callable[..., str]


class Reply(str):
    """A model's text. It is an ordinary string that also knows what it cost."""

    prompt_tokens: int
    reply_tokens: int
    seconds: float | None
    cut_off: bool
    tool_calls: list[dict[str, Any]]
    author: str
    reasoning: dict[str, Any]  # fields that a provider wants back, untouched, with the calls that it made

    def __new__(
        cls,
        text: str,
        *,
        prompt_tokens: int = 0,
        reply_tokens: int = 0,
        seconds: float | None = None,
        cut_off: bool = False,
        tool_calls: Sequence[dict[str, Any]] = (),
        author: str = "",
        reasoning: dict[str, Any] | None = None,
    ) -> Self:
        reply = super().__new__(cls, text)
        reply.prompt_tokens, reply.reply_tokens, reply.seconds = prompt_tokens, reply_tokens, seconds
        reply.cut_off, reply.tool_calls, reply.author = cut_off, list(tool_calls), author
        reply.reasoning = reasoning or {}
        return reply


class ModelWrapper(Protocol):
    """Takes a model and the tools that it will have, and returns a better model."""

    def wrap(self, model: ModelFunction, tools: Sequence[Any]) -> ModelFunction: ...


class Model:
    """A model that takes options. Any plain function from messages to a string is a model too.

    A model ignores the options that it cannot use:

    stop        strings at which to stop writing
    max_tokens  the longest reply
    temperature 0 unless given
    timeout     seconds to wait
    grammar     a GBNF grammar that the reply must follow
    tools       JSON schemas, for native tool calling
    shared      how many leading messages are the same for every question, and so worth caching
    on_text     a function to call with each new piece of the reply, as it is written
    """

    name = "model"
    label = "a model"  # says in each trace what kind of thing wrote the replies
    aids: ModelWrapper | None = None  # the help that run_agent gives it by default

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        raise NotImplementedError

    def __repr__(self) -> str:
        return f"<{self.label}>"


class FunctionModel(Model):
    """A plain function, dressed as a Model."""

    def __init__(self, function: ModelFunction) -> None:
        self.function = function
        self.name = getattr(function, "__name__", type(function).__name__)
        self.label = f"your own function, {self.name}"

    def __call__(self, messages: list[Message], **options: Any) -> Reply:
        text = self.function([dict(message) for message in messages])
        if isinstance(text, Reply):
            return text
        if not isinstance(text, str | None):
            raise TypeError(f"a model must return a string, and {self.name} returned {type(text).__name__}")
        return estimated_reply(messages, text or "")


def estimated_reply(messages: list[Message], text: str) -> Reply:
    """A reply from a model that does not count its tokens. A token is about four characters."""
    read = sum(len(message.get("content") or "") for message in messages)
    return Reply(text, prompt_tokens=-(-read // 4), reply_tokens=-(-len(text) // 4))


def as_model(model: ModelFunction) -> Model:
    return model if isinstance(model, Model) else FunctionModel(model)
