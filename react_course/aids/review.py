"""Check that each number and unit the model writes comes from somewhere: the question or an observation."""

import re
from collections.abc import Sequence
from typing import Any

from react_course.agent.errors import RunStopped
from react_course.agent.model import Message, ModelFunction
from react_course.agent.parser import Action, FinalAnswer, parse
from react_course.agent.prompt import exchange, input_text
from react_course.agent.tools import Tool
from react_course.aids.grammar import step_grammar
from react_course.aids.progress import Progress, read_progress
from react_course.aids.sums import does_sums

# Numbers that a question may write as words, and those that everyday formulas need.
CONSTANTS = [*range(21), 24, 30, 32, 40, 50, 60, 70, 80, 90, 100, 365, 1000, 3600, 0.25, 0.5, 1.8]
UNITS = {
    "C": "°C|Cel[sc]ius|centigrade",
    "F": r"°F|Fah?renh\w+|F",
    "K": "K|Kelvins?",
    "km/h": "km/?h|kph|kilomet(?:re|er)s (?:per|an) hour",
    "mph": "mp/?h|miles(?: per hour| an hour)?",
    "m/s": "m/s|met(?:re|er)s (?:per|a) second",
    "knots": "knots?|kts?",
}


def numbers_in(text: str) -> list[str]:
    """Each number with its sign. Clock times are left out, since 3pm and 15:00 are the same."""
    text = re.sub(r"(?i)\b\d{1,2}(:\d\d| ?[ap]\.?m\b)", " ", text).replace("−", "-")
    return re.findall(r"(?:(?<![\w)])-)?\d+(?:\.\d+)?", re.sub(r"(?<=\d),(?=\d{3}\b)", "", text))


def units_in(text: str) -> dict[float, set[str]]:
    """The units that stand after each number, of those that are easily swapped for each other."""
    found: dict[float, set[str]] = {}
    for unit, spellings in UNITS.items():
        for number in re.findall(rf"(?i)(-?\d+(?:\.\d+)?) ?(?:degrees )?(?:{spellings})\b", text):
            found.setdefault(float(number), set()).add(unit)
    return found


def units_named(text: str) -> set[str]:
    return {unit for unit, spellings in UNITS.items() if re.search(rf"(?i)(?<![a-z])({spellings})\b", text)}


def needless_conversion(reply: str, progress: Progress) -> bool:
    """Whether the reply converts a result to a unit that nobody has mentioned."""
    step = parse(reply)
    if not (progress.observations and isinstance(step, Action)):
        return False
    units = units_named(input_text(step.input))
    return len(units) > 1 and not units <= units_named(progress.evidence)


def rounds(known: float, written: str) -> bool:
    return abs(float(written) - known) <= 0.5001 * 10 ** -len(written.partition(".")[2])


def objection(reply: str, messages: list[Message], tools: Sequence[Tool]) -> str | None:
    """What is wrong with the numbers in a reply's answer, or in its action's input."""
    step, progress = parse(reply), read_progress(messages)
    known = [float(number) for number in numbers_in(progress.evidence)]
    if isinstance(step, FinalAnswer):
        seen = units_in(progress.evidence)
        for value, units in units_in(step.answer).items():
            if value in seen and not units & seen[value]:
                return f"{value:g} is not in that unit."
        written = numbers_in(step.answer)
        inputs = numbers_in(" ".join(input_text(action.input) for action in progress.actions))
        allowed = [*known, 0, *map(float, inputs)]
    elif isinstance(step, Action):
        written = numbers_in(input_text(step.input))
        shares = [base + sign * k / 100 for k in known for base, sign in ((0, 1), (1, 1), (1, -1))]
        described = numbers_in(" ".join(f"{tool.description} {tool.parameters}" for tool in tools))
        allowed = [*known, *(-k for k in known if k > 0), *shares, *map(float, described), *CONSTANTS]
    else:
        return None
    for number in written:
        if float(number) > 0 and -float(number) in known and float(number) not in known:
            return f"{number} has lost its minus sign. Write (-{number})."
        if not any(rounds(value, number) for value in allowed):
            return f"{number} is not in the question or in any observation."
    return None


def with_checked_numbers(model: ModelFunction, tools: Sequence[Tool]) -> ModelFunction:
    """A reply with a bad number is sent back, and the model must act instead. A second one ends the run."""

    def checked(messages: list[Message], **options: Any) -> str:
        reply, progress = model(messages, **options), read_progress(messages)
        if needless_conversion(reply, progress):
            reply = model(messages, **options | {"grammar": step_grammar([])})
        problem = objection(reply, messages, tools)
        if problem and not progress.errors:
            if isinstance(step := parse(reply), Action) and progress.actions:
                told = messages + exchange(reply, f"Error: {problem} Write the input again.")
                choice = [tool for tool in tools if tool.name == step.tool]
            else:  # it needs another tool, and if shown this reply it would copy the bad number
                spare = progress.spare(tools)
                told, choice = messages, [tool for tool in tools if tool in spare or does_sums(tool)]
            if choice:
                reply = model(told, **options | {"grammar": step_grammar(choice, may_answer=False)})
                if not needless_conversion(reply, progress):
                    problem = objection(reply, messages, tools)
        if problem:
            raise RunStopped(f"The model's numbers could not be trusted: {problem}", "unsupported_number")
        return reply

    return checked
