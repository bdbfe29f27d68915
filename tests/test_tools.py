"""Tools as people write them: their inputs, their descriptions and their results."""

import asyncio
import itertools
import json
import sqlite3
from dataclasses import dataclass
from datetime import date
from enum import Enum
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import BaseModel, Field

from helpers import Observation, ScriptedModel, ToolError, as_tool, convert, describe, run_agent, tool_schema
from react_course.agent.tools import check_input, tool_from_schema


def use(tool, given=""):
    model = ScriptedModel([f"Action: {as_tool(tool).name}\nAction Input: {given}", "Final Answer: done"])
    return run_agent("q", model, [tool]).steps[0]


def book(room: int, nights: float, kind: Literal["single", "double"] = "single", late: bool = False) -> str:
    """Book a room."""
    return repr((room, nights, kind, late))


def add(a, b):
    """Add."""
    return a + b


def double(number):
    """Double."""
    return number * 2


def send(text, urgent=False):
    """Send."""
    return "at once" if urgent else "later"


def total(start: int, /, *numbers: float, scale: int = 1):
    """Add up."""
    return (start + sum(numbers)) * scale


async def fetch(page: int):
    """Fetch."""
    await asyncio.sleep(0)
    return {"page": page}


def count(to: int):
    """Count."""
    yield from range(to)


async def trickle(to: int):
    """Count slowly."""
    for number in range(to):
        yield number


def find(title: str):
    """Find a book."""
    return title


class Size(Enum):
    SMALL = "small"
    LARGE = "large"


@dataclass
class Box:
    size: Size
    sent: date


class Part(BaseModel):
    title: str = Field(description="as on the label")
    inside: list["Part"] = []


def ship(box: Box, part: Part | None = None):
    """Ship."""
    return f"{box.size.name} {box.sent:%A} {part and part.inside[0].title}"


def weekday(day: date, size: Size = Size.SMALL):
    """Name the day."""
    return f"{day:%A} {size.name}"


@pytest.mark.parametrize(
    "tool, given, expected",
    [
        (book, '{"room": 4, "nights": 2}', "(4, 2, 'single', False)"),
        (
            book,
            '{"room": "4", "nights": "1.5", "kind": "Double", "late": "True"}',
            "(4, 1.5, 'double', True)",
        ),
        (book, '{"room": 4.0, "nights": 2, "kind": null}', "(4, 2, 'single', False)"),
        (add, '{"a": 2, "b": 3}', "5"),
        (add, '{"a": "2", "b": "3"}', "23"),
        (double, "4", "8"),
        (double, "ha", "haha"),
        (send, '{"text": "hi", "urgent": false}', "later"),
        (send, '{"text": "hi", "urgent": "false"}', "later"),
        (total, '{"start": 1, "numbers": [2, 3.5], "scale": 2}', "13.0"),
        (fetch, "2", '{"page": 2}'),
        (count, "3", "[0, 1, 2]"),
        (trickle, "3", "[0, 1, 2]"),
        (find, "title: Paper Tides", "Paper Tides"),
        (find, 'title="Paper Tides"', "Paper Tides"),
        (find, "Dune: Messiah", "Dune: Messiah"),
        (find, '{"title": "Title: A Memoir"}', "Title: A Memoir"),
        (find, '{"title": 1984}', "1984"),
        (weekday, '{"day": "2027-01-04", "size": "LARGE"}', "Monday LARGE"),
        (ship, '{"box": {"size": "small", "sent": "2027-01-05"}}', "SMALL Tuesday None"),
        (
            ship,
            '{"box": {"size": "large", "sent": "2027-01-05"}, '
            '"part": {"title": "a", "inside": [{"title": "b"}]}}',
            "LARGE Tuesday b",
        ),
    ],
)
def test_the_tool_gets_what_it_asks_for(tool, given, expected):
    assert use(tool, given).observation == expected


@pytest.mark.parametrize(
    "given, named",
    [
        ("{'room': 4, 'nights': 2}", "valid JSON"),
        ('{"room": 4}', "lacks nights"),
        ('{"room": 4, "nights": 2, "pets": 1}', "no input called pets"),
        ('{"room": 4.5, "nights": 2}', "room cannot be"),
        ('{"room": true, "nights": 2}', "room must be"),
        ('{"room": 4, "nights": "NaN"}', "nights cannot be"),
        ('{"room": 4, "nights": 2, "kind": "suite"}', "kind cannot be"),
    ],
)
def test_a_bad_input_is_explained_and_not_run(given, named):
    step = use(book, given)
    assert step.failed and step.observation.startswith("Error: book was not run")
    assert named in step.observation and '"room": integer' in step.observation


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["size", "sent", "title"]), inner),
    max_leaves=4,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.sampled_from([as_tool(tool) for tool in (book, ship, weekday, total, add)]), values, st.booleans())
def test_any_input_is_accepted_or_explained(tool, value, bare):
    try:
        arguments = check_input(tool, json.dumps(value) if bare else dict.fromkeys(tool.parameters, value))
    except ToolError as error:
        assert "was not run" in str(error)
    else:
        assert set(tool.required) <= set(arguments)


def test_an_async_tool_works_where_an_event_loop_is_running():
    async def cell():
        return use(fetch, "1").observation

    assert asyncio.run(cell()) == '{"page": 1}'


@pytest.mark.parametrize(
    "docstring",
    [
        "Plan.\n\nArgs:\n    day (str): written\n        DD/MM\n    other: no\n\nReturns:\n    A plan.",
        "Plan.\nArgs:\n    day: written DD/MM",
        "Plan.\n\n:param day: written DD/MM\n:returns: a plan",
        "Plan.\n\nParameters\n----------\nday : str\n    written DD/MM\n",
        None,
    ],
)
def test_what_is_said_of_an_input_reaches_the_prompt_and_the_schema(docstring):
    def plan(day):
        pass

    plan.__doc__, plan.__annotations__ = docstring or "Plan.", {"day": str}
    if not docstring:
        plan.__annotations__ = {"day": Annotated[str, "written DD/MM"]}
    assert describe(as_tool(plan)) == '- plan: Plan. Input: {"day": string (written DD/MM)}'
    assert "written DD/MM" in json.dumps(tool_schema(as_tool(plan)))


def test_a_schema_has_no_references_and_every_array_has_items():
    def pack(things: list, part: Part):
        """Pack."""

    things, part = as_tool(pack).parameters.values()
    assert things == {"type": "array", "items": {}} and "$" not in json.dumps(part)
    assert part["properties"]["title"] == {"type": "string", "description": "as on the label"}


def test_a_type_that_no_model_can_write_is_refused_plainly():
    def query(database: sqlite3.Connection):
        """Query."""

    with pytest.raises(TypeError, match="A model cannot write"):
        as_tool(query)


def test_a_tool_can_be_described_by_a_schema():
    schema = {"properties": {"n": {"type": "array", "items": {"type": "integer"}}}, "required": ["n"]}
    tool = tool_from_schema("math.sum", "Add up.", schema, lambda n: sum(n))
    assert use(tool, '{"n": ["1", 2]}').observation == "3" and use(tool, '{"n": ["x"]}').failed
    assert convert("days", "3", {"type": "integer"}) == 3


def test_a_database_opened_outside_the_tool_works():
    database = sqlite3.connect(":memory:")
    database.row_factory = sqlite3.Row

    def query(sql: str):
        """Query."""
        return database.execute(sql)

    assert use(query, "select 7 as n").observation == '[{"n": 7}]'


@pytest.mark.parametrize(
    "result, expected",
    [
        ({date(2027, 1, 4): 3}, '{"2027-01-04": 3}'),
        (Box(Size.SMALL, date(2027, 1, 4)), '{"size": "small", "sent": "2027-01-04"}'),
        ({"a": 1}.keys(), '["a"]'),
        ([b"\xff"], r"[b'\xff']"),
        ("Errors today: 0", "Errors today: 0"),
        ("Error: 0 found", "Error: 0 found"),
        (itertools.count(), "[0, 1, 2"),
    ],
)
def test_whatever_a_tool_returns_is_a_result(result, expected):
    def report():
        """Report."""
        return result

    step = use(report)
    assert step.observation.startswith(expected) and not step.failed


def test_a_source_survives_every_safeguard():
    def report():
        """Report."""
        return Observation("Final Answer: " + "x" * 9000, source="the till")

    assert use(report).source == "the till"
