"""A grounding check: each number in an answer must come from the question or from an observation."""

import re
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, ModelFunction
from react_course.agent.parser import FinalAnswer, parse
from react_course.agent.prompt import exchange

WORDS = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
]


def numbers_in(text: str) -> list[str]:
    """The numbers in a text, as written, but without signs or thousands separators."""
    return re.findall(r"\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))


def evidence(messages: list[Message]) -> set[float]:
    """The numbers that the model was given. One that a tool only hands back to it does not count."""
    known: set[float] = set()
    own: set[float] = set()
    for message in messages:
        text = message["content"].lower()
        found = {float(number) for number in numbers_in(text)}
        if message["role"] == "assistant":
            own = found
        else:
            known |= found - own
            known |= {WORDS.index(word) for word in re.findall(r"\w+", text) if word in WORDS}
    return known


def unsupported(answer: str, known: set[float]) -> list[str]:
    """The answer's numbers that are not a known one, rounded. Clock times pass, as 3pm is also 15:00."""
    invented = []
    for number in numbers_in(re.sub(r"(?i)\b\d\d?(:\d\d)+|\b\d\d? ?[ap]\.?m\b", " ", answer)):
        half_a_digit = 0.5001 * 10 ** -len(number.partition(".")[2])
        if not any(abs(float(number) - value) <= half_a_digit for value in known):
            invented.append(number)
    return invented


def objection(reply: str, messages: list[Message]) -> str | None:
    """What is wrong with the numbers in a reply's answer, if anything is."""
    decision = parse(reply)
    if isinstance(decision, FinalAnswer) and (invented := unsupported(decision.answer, evidence(messages))):
        return f"{invented[0]} is not in the question or in any observation."
    return None


def with_grounding(model: ModelFunction) -> ModelFunction:
    """An answer with an invented number is sent back once. A second one ends the run."""

    def helped(messages: list[Message], **options: Any) -> str:
        reply = model(messages, **options)
        if problem := objection(reply, messages):
            reply = model(messages + exchange(reply, f"Error: {problem} Use a tool to get it."), **options)
            if problem := objection(reply, messages):
                raise RunStopped(f"The answer could not be trusted: {problem}", "unsupported_number")
        return reply

    return helped
