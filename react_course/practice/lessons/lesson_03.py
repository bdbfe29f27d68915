"""Checks, hints and quiz items for lesson 03, tools."""

import ast
import inspect
import json
from collections.abc import Callable, Iterable
from typing import Any

from react_course.agent.errors import ToolError
from react_course.agent.parser import Action, FinalAnswer, parse
from react_course.agent.prompt import exchange, opening
from react_course.agent.safeguards.actions import error_observation
from react_course.agent.tools import check_input, find_tool, make_registry, run_tool
from react_course.practice.authoring import Answer, Trial, blank, choice, exercise, matching, ordering
from react_course.tools.calculator import calculate, evaluate


def named_tool(name: str, result: str = "") -> Callable[[str], str]:
    def tool(city: str) -> str:
        """Get the weather in a city."""
        return result

    tool.__name__ = tool.__qualname__ = name
    return tool


def objects(t: Trial, got: Any, mistake: str, advice: str, naming: Iterable[str] = ()) -> None:
    """Require a ToolError, with a message that names what the model could have sent."""
    t.require(isinstance(got, ToolError), mistake, advice, expected="a ToolError, raised")
    names = list(naming)
    helpful, wanted = all(name in str(got) for name in names), f"a message that names {', '.join(names)}"
    t.require(helpful, "unhelpful_error", "Tell the model what would have been right.", expected=wanted)


@exercise(
    "03.by_name",
    hints=[
        "The key is a string that the model could write. The value is something that can be called.",
        "Every function keeps its name in an attribute with two underscores on each side.",
        "The key is `function.__name__`. The value is the function, with no brackets after it.",
    ],
    finished=[make_registry],
)
def by_name(t: Trial, answer: Answer) -> None:
    for count in [2, 1, 4]:
        wanted = {name: named_tool(name) for name in t.words(count)}
        got = t.call(answer, list(wanted.values()))
        t.expect(
            got,
            wanted,
            key_not_a_name=(set(got) != set(wanted), "Each key should be the function's `__name__`."),
            value_not_a_function=(True, "Each value should be the function itself."),
        )


@exercise(
    "03.follow_the_error",
    hints=[
        "After the mistake, `last` is `Observation: ` followed by the error that the cell above printed.",
        "Test for an error before you test for any other observation. The name follows `The tools are:`.",
        'Take `last.split("The tools are:")[1]`, strip its spaces and full stop, and put it in a reply like '
        "the first. In the last case, return `Final Answer: ` and `____`.",
    ],
    starter_lines=3,
)
def follow_the_error(t: Trial, answer: Answer) -> None:
    for word in t.words(3):
        name, result = f"{word}_weather", f"{t.number()} degrees and {t.word()}"
        registry = make_registry([named_tool(name)])
        messages = opening("What is the weather in Oslo?", registry.values())
        t.given("the question")
        reply = t.call(answer, messages)
        t.expect(getattr(parse(reply), "tool", reply), "weather")
        error = error_observation(t.attempt(find_tool, "weather", registry))
        messages = messages + exchange(reply, error)
        t.given(f"a last message of: Observation: {error}")
        reply, wanted = t.call(answer, messages), f"the action {name}, with the input Oslo"
        if not isinstance(step := parse(reply), Action):
            t.fail("gave_up", "An error is not a result. Reply with another action.", expected=wanted)
        advice = "Read the tool's name out of the error, and send it the same input."
        t.require((step.tool, step.input) == (name, "Oslo"), "ignored_the_error", advice, expected=wanted)
        t.given(f"a last message of: Observation: {result}")
        step = parse(t.call(answer, messages + exchange(reply, result)))
        told = step.answer if isinstance(step, FinalAnswer) else ""
        advice = "This observation is the result. Give it as the final answer."
        wanted = f"Final Answer: {result}"
        t.require(result in told, "ignored_the_result", advice, expected=wanted)
        advice = "`Observation:` is the program's label, and no part of the result. Leave it out."
        t.require("Observation" not in told, "kept_the_label", advice, expected=wanted)


@exercise(
    "03.add_a_tool",
    hints=[
        "`cost` in the lesson has the right shape: type hints, a docstring and a `return`.",
        "Distance divided by speed is hours. Test the speed before you divide by it.",
        'After the docstring: `if km_per_hour <= 0: raise ToolError("____")`. '
        'Then `return f"{round(____)} minutes"`.',
    ],
)
def add_a_tool(t: Trial, answer: Answer) -> None:
    t.call(answer, 30, 60)
    advice = "A tool needs a docstring on its first line: it is the model's only description of it."
    t.require(inspect.getdoc(answer), "no_docstring", advice, expected="a docstring", actual="none")
    registry = make_registry([answer])
    [(name, tool)] = registry.items()
    hinted = tool.parameters == {"km": {"type": "number"}, "km_per_hour": {"type": "number"}}
    advice = "Hint both `km` and `km_per_hour` as `float`, so that the runner hands you numbers."
    t.require(hinted, "no_hints", advice, expected="two floats", actual=str(inspect.signature(answer)))
    for km, speed in [
        (30, 60),
        (10, 7),
        (2.5, 5),
        (2, 0.5),
        *((t.number(), 3 * t.number() + 0.1) for _ in range(4)),
    ]:
        given = {"km": km, "km_per_hour": str(speed)}
        t.given(f"Action Input: {json.dumps(given)}")
        got = t.call(run_tool, name, given, registry)
        t.expect(
            got,
            f"{round(km / speed * 60)} minutes",
            no_unit=("minutes" not in got, "Return the number and its unit, as in `30 minutes`."),
            hours=(got == f"{round(km / speed)} minutes", "That is the time in hours."),
            not_rounded=(True, "Work out `km / km_per_hour * 60`, and use `round` on it."),
        )
    for speed in [0, -t.number()]:
        advice = "Raise a `ToolError` for any speed of zero or less."
        objects(t, t.attempt(answer, 5, speed), "bad_speed", advice, ["km_per_hour"])


@exercise(
    "03.stock",
    hints=[
        "What does a function return when it ends without a `return`?",
        "`stock.get(item, 0)` makes an unknown item look like one that has run out. Test for it with `in`.",
        "Start with `if item not in stock:` and raise a `ToolError` that includes `', '.join(____)`.",
    ],
    find_the_bug=True,
)
def stock(t: Trial, answer: Answer) -> None:
    for _ in range(3):
        plenty, gone, unknown = t.words(3)
        kg = {plenty: t.number(), gone: 0}
        got = t.call(answer, plenty, dict(kg))
        advice = "The model sees only what the tool returns, and this returned `None`."
        t.expect(got, f"{kg[plenty]} kg of {plenty}", printed=(got is None, advice))
        got = t.attempt(answer, gone, dict(kg))
        advice = "This item is on the list. That there is none left is a result, not an error."
        t.expect(got, f"0 kg of {gone}", zero_is_not_missing=(isinstance(got, ToolError), advice))
        advice = "This item is not on the list, so raise a `ToolError`."
        objects(t, t.attempt(answer, unknown, dict(kg)), "made_up_a_zero", advice, kg)


def forecast(city: str, days: int = 1) -> str:
    """Say what was asked for."""
    return f"{days} days in {city}"


def area(width: float, height: float) -> float:
    """Multiply two lengths."""
    return width * height


def clock(zone: str = "UTC", hours: int = 24) -> str:
    """Require nothing."""
    return f"{hours}-hour time in {zone}"


def ping() -> str:
    """Take no input."""
    return "pong"


@exercise(
    "03.tool_runner",
    hints=[
        "Follow the four steps in order, and run the check after each. It tells you what is still missing.",
        "Turn a string into a dictionary first. Then `set(tool.required) - set(given)` is the missing keys, "
        "and `set(given) - set(tool.parameters)` is the unknown ones.",
        "For a string, use `{}` or `{tool.required[0]: given}`, or raise. Build `arguments` by calling "
        "`convert` on each item of `given`. End with `return str(tool.function(**____))`.",
    ],
    finished=[run_tool, check_input, find_tool],
)
def tool_runner(t: Trial, answer: Answer) -> None:
    def run(name: str, given: Any) -> Any:
        tools = 'forecast(city, days=1), area(width, height), clock(zone="UTC", hours=24), ping()'
        t.given(f"name={name!r}, given={given!r}; tools: {tools}")
        return t.attempt(answer, name, given, registry)

    for extra in t.words(3):
        city, width, height = t.word(), t.number(), t.number(2, 9)
        registry = make_registry([forecast, area, clock, ping, named_tool(extra, city)])
        t.expect(run("forecast", {"days": height, "city": city}), forecast(city, height))
        got = run("area", {"width": width, "height": height})
        t.expect(got, str(width * height), not_text=(got == width * height, "Step 4: return a string."))
        advice = "Step 3: pass each value through `convert`, and use what it returns."
        got = run("area", {"width": str(width), "height": height})
        t.expect(got, str(width * height), not_converted=(True, advice))
        advice = "Step 2: a string is for the one required parameter. Optional ones may be left out."
        for name, given, wanted in [("forecast", city, forecast(city)), (extra, "Oslo", city)]:
            t.expect(run(name, given), wanted, bare_string=(True, advice))
        advice = "Step 3: only the keys in `tool.required` must be there."
        t.expect(run("forecast", {"city": city}), forecast(city), optional_key=(True, advice))
        for given in ["", "none"]:
            t.expect(run("ping", given), "pong", no_input=(True, "Step 2: this tool ignores a string."))
        objects(t, run(f"no_{extra}", city), "unknown_tool", "Step 1: there is no such tool.", registry)
        sides = ["width", "height"]
        objects(t, run("area", "3 by 4"), "string_for_two", "Step 2: this tool needs two inputs.", sides)
        advice = "Step 2: no parameter is required, so nothing says which one the string is for."
        objects(t, run("clock", city), "string_for_none", advice, ["zone", "hours"])
        objects(t, run("area", {"width": 3}), "missing_key", "Step 3: `height` is missing.", ["height"])
        got = run("area", {"width": 3, "height": 4, extra: 5})
        objects(t, got, "unknown_key", "Step 3: one key is not a parameter.", sides)
        got = run("area", {"width": "wide", "height": 4})
        objects(t, got, "not_converted", "Step 3: let the error from `convert` through.")


@exercise(
    "03.calculator",
    hints=[
        'Start from `value_of` in the lesson. Print `ast.dump(ast.parse("-5 ** 2", mode="eval").body)`.',
        "A minus sign in front is a `UnaryOp` whose `op` is a `USub`, with one `operand`. A power is a "
        "`BinOp` whose `op` is a `Pow`. Work out both its sides before you test the right one.",
        "Add `ast.Pow: operator.pow` to the table, and a case that returns `-my_value_of(____)`. "
        "In the `BinOp` case, raise if the `op` is an `ast.Pow` and `____ > 100`.",
    ],
    finished=[calculate, evaluate],
)
def calculator(t: Trial, answer: Answer) -> None:
    def value(expression: str) -> Any:
        t.given(f"the tree for {expression}")
        return t.attempt(answer, ast.parse(expression, mode="eval").body)

    for _ in range(3):
        a, b = t.number(), t.number(2, 9)
        sums = {f"{a} - {b} * 2.5": a - b * 2.5, f"{a} / {b} + 500": a / b + 500, f"-{a} + {b}": b - a}
        sums |= {f"-({a} - {b})": b - a, f"{a} ** {b}": a**b, f"{b} ** -2": b**-2, "2 ** 100": 2**100}
        for expression, wanted in sums.items():
            got = value(expression)
            t.expect(got, wanted, too_strict=(isinstance(got, ToolError), "This sum should be allowed."))
    for expression in ["2 ** 101", "2 ** (60 + 60)", "2 ** 2 ** 8"]:
        objects(t, value(expression), "no_limit", "This exponent comes to more than 100.")
    for expression in ["'a' * 3", "x + 1", "abs(1)", "(1).real", "[1]", "1 << 2", "~1"]:
        objects(t, value(expression), "let_through", "This is not on the list of what is allowed.")


choice(
    "03.registry",
    "What keeps a model from running `close_account`?",
    right=("Leaving it out of the registry", "The runner can call only what it finds there."),
    wrong={
        "Leaving it out of the prompt": "A model can guess a name, or be told it by a user.",
        "Forbidding it in the system prompt": "A prompt is a request. It cannot stop a call.",
        "Leaving it without a docstring": "It had none, and `globals()` found it all the same.",
    },
)
ordering(
    "03.stages",
    "Put the runner's work in order.",
    steps={
        "Find the tool by its name": "Until the tool is known, there is nothing to check the input against.",
        "Match the input to the parameters": "A value needs a name before its type hint can be looked up.",
        "Convert each value to its type": "This is the last check before anything runs.",
        "Call the function": "It runs only when the whole input is known to fit.",
        "Turn the result into text": "There is no result until the function has returned.",
    },
)
choice(
    "03.good_error",
    "A model sends `next Tuesday` to a tool that wants a date. Which observation helps it most?",
    right=("Error: write the date like 2030-01-31.", "It shows what to send, so the next call can be right."),
    wrong={
        "Error: the input that you gave is invalid.": "True, but the model must guess what would be valid.",
        "ValueError in dates.py, line 212, in parse": "That helps only someone who can read the file.",
        "No events were found on that date.": "This hides the mistake, and the user is told something false.",
    },
)
choice(
    "03.why_safe",
    "Why does `arithmetic` refuse `open('notes.txt')`?",
    right=(
        "A call is not among the nodes that it allows",
        "All that is not listed is refused, foreseen or not.",
    ),
    wrong={
        "The word `open` is on a list of banned words": "There is no such list. It could never be whole.",
        "`ast.parse` rejects any code that is dangerous": "It reads any valid Python, but runs none.",
        "It runs the code and catches the error": "Nothing is run. By then, the harm would be done.",
    },
)
blank(
    "03.caret",
    "Python makes `2^10` come to 8. To get 1024, `calculate` first rewrites `^` as `____`.",
    answers=["**", "two stars", "two asterisks"],
    why="That is Python's sign for a power. The rewriting comes before the tree is built.",
    wrong={"pow": "That is a function. Which sign does the same job?"},
    nudge="It is two characters, and it appears in the sum that was too large.",
)
matching(
    "03.parts",
    "Which part catches each mistake?",
    pairs={
        "A reply with no Action or answer": ("the parser", "It is the only part that reads the reply."),
        "A tool that does not exist": ("the look-up in the registry", "The parser does not know the tools."),
        'A price of `"cheap"`': ("the check of the input", "The type hint says that it must be a number."),
        "An item that the shop does not sell": (
            "the tool itself",
            "It is a good string, so only the tool knows.",
        ),
    },
)
