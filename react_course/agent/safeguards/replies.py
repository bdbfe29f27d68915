"""Safeguards around the model, and around the reading of its replies."""

import math
import re
import time
from collections.abc import Callable
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, ModelFunction, Reply
from react_course.agent.parser import Decision, FormatError
from react_course.agent.prompt import CUT_OFF, EMPTY, FORMAT

Parser = Callable[[Any], Decision]


def with_stop(model: ModelFunction) -> ModelFunction:
    """Ask the model to stop writing where the observation belongs."""

    def safer(messages: list[Message], **options: Any) -> str:
        return model(messages, stop=["\nObservation:"], **options)

    return safer


def cut_at_observation(reply: str) -> str:
    """Drop everything from the first Observation that the model made up for itself."""
    return re.split(r"(?im)^[ \t*#>-]{0,8}Observation[ \d*]{0,6}[:：]", reply, maxsplit=1)[0].rstrip()


def with_cut(model: ModelFunction) -> ModelFunction:
    """Keep only what comes before an invented observation."""

    def safer(messages: list[Message], **options: Any) -> str:
        reply = model(messages, **options)
        kept = cut_at_observation(reply)
        return reply if kept == reply.rstrip() else Reply(kept)

    return safer


def whole_replies(read: Parser) -> Parser:
    """Refuse a reply that ran out of room, however well formed it looks."""

    def safer(reply: Reply) -> Decision:
        return CUT_OFF if reply.cut_off else read(reply)

    return safer


def with_reminder(read: Parser) -> Parser:
    """Put the format right next to any complaint about it."""

    def safer(reply: Reply) -> Decision:
        decision = read(reply)
        if isinstance(decision, FormatError):
            return FormatError(f"{decision.message}\n{FORMAT}")
        return decision

    return safer


def unforgiving(read: Callable[[Reply], Any]) -> Callable[[Reply], Any]:
    """End the run at the first reply that cannot be used."""

    def stricter(reply: Reply) -> Any:
        decision = read(reply)
        if isinstance(decision, FormatError):
            raise RunStopped("The model's reply was not in the format.", "format_error")
        return decision

    return stricter


def never_empty(remember: Callable[[str, str], list[Message]]) -> Callable[[str, str], list[Message]]:
    """Providers refuse a conversation that holds a message with no text."""
    return lambda reply, observation: remember(reply.strip() or EMPTY, observation)


def check_time(deadline: float) -> None:
    if time.monotonic() >= deadline:
        raise RunStopped("No answer within the time limit.", "max_seconds")


def with_budget(model: Callable[..., Reply], max_tokens: int | None, deadline: float) -> ModelFunction:
    """End the run when its tokens or its time are spent, or the model fails."""
    costs: list[int] = []

    def safer(messages: list[Message], **options: Any) -> Reply:
        if max_tokens is not None and sum(costs) >= max_tokens:
            raise RunStopped(f"No answer within {max_tokens} tokens.", "max_tokens")
        check_time(deadline)
        seconds_left = None if deadline == math.inf else deadline - time.monotonic()
        try:
            reply = model(messages, timeout=seconds_left, **options)
        except Exception as error:
            check_time(deadline)  # if the time ran out, that is the better explanation
            if isinstance(error, RunStopped):
                raise
            raise RunStopped(f"The model failed with {type(error).__name__}: {str(error)[:200]}") from None
        costs.append(reply.prompt_tokens + reply.reply_tokens)
        return reply

    return safer
