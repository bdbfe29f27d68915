"""What crosses between the student's process and the examiner's, and what must not."""

import inspect
import json
from typing import Literal
from unittest.mock import ANY

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_course.agent.errors import ToolError
from react_course.agent.model import Reply
from react_course.grading.exam.sharing import Shared
from react_course.practice.trial import Trial

DATA = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.text()
    | st.binary()
    | st.dates(),
    lambda inner: st.lists(inner) | st.tuples(inner, inner) | st.dictionaries(st.integers(), inner),
    max_leaves=8,
)


def send(value, sender, receiver):
    changes, packed = json.loads(json.dumps([sender.changes(), sender.pack(value)]))
    receiver.apply(changes)
    return receiver.unpack(packed)


def pair():
    def asking(place):
        def ask(*request):
            here, there = ends[place], ends[1 - place]
            return send(there.carry_out(*send(request, here, there)), there, here)

        return ask

    ends = Shared("e", asking(0)), Shared("s", asking(1))
    return ends


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(DATA)
def test_data_arrives_as_it_left(value):
    assert repr(send(value, *pair())) == repr(value)


def test_changes_and_identity_come_back():
    examiner, student = pair()
    prices, error = {"poha": [1]}, ToolError("no")
    theirs, their_error, reply = send((prices, error, Reply("hi", reply_tokens=2)), examiner, student)
    theirs["poha"].append(2)
    assert send(their_error, student, examiner) is error and prices == {"poha": [1, 2]}
    assert (type(their_error), reply, reply.reply_tokens) == (ToolError, "hi", 2)


def test_a_function_keeps_what_makes_it_a_tool_but_not_what_it_hides():
    def tool(city: str | None, unit: Literal["C"] = "C", secret: list[int] = [7]):  # noqa: B006
        """Say it."""
        return city

    found = send(tool, *pair())
    assert (found("Oslo"), found.__name__, inspect.getdoc(found)) == ("Oslo", "tool", "Say it.")
    assert inspect.signature(found) == inspect.signature(tool).replace(
        parameters=[
            p.replace(default=None) if p.name == "secret" else p
            for p in inspect.signature(tool).parameters.values()
        ]
    )


def test_nothing_leads_from_a_stand_in_to_the_checks_own_state():
    examiner, student = pair()
    function, trial, generator = send((lambda: 0, Trial("seed"), (x for x in "a")), examiner, student)
    for target, name in [(function, "__globals__"), (function, "__closure__"), (trial, "random")]:
        with pytest.raises(AttributeError):
            student.ask(target, name, None, None)
    with pytest.raises(TypeError):
        student.ask(function, "__getattribute__", ("__globals__",), {})
    assert generator.gi_frame is None and list(generator) == ["a"]
    assert send(ANY, student, examiner) != 1


def test_no_class_but_a_record_can_be_named():
    examiner, _ = pair()
    popen = [["subprocess", "Popen"], ["builtins", "object"]]
    with pytest.raises(ValueError):
        examiner.unpack(["class", popen])
    assert type(examiner.unpack(["record", "s0", popen, ["tuple", []], []])).__name__ == "SimpleNamespace"
    with pytest.raises(TypeError, match="never lent"):
        examiner.carry_out(examiner.unpack(["hint", 1]), "__call__", (), {})
