"""The aids, with scripted replies. tests/test_local_models.py tries them on the real model."""

import json
import re
from typing import Literal

import pytest

from helpers import Aids, Model, Reply, as_tool, calculate, price_lookup, run_agent, step_grammar
from react_course.aids.examples import EXAMPLES, as_turns


class Queue(Model):
    aids = Aids()

    def __init__(self, *replies):
        self.replies, self.requests = iter(replies), []

    def __call__(self, messages, **options):
        self.requests.append((messages, options))
        return Reply(next(self.replies))


def sum_of(expression):
    return f'Thought: Work it out.\nAction: calculate\nAction Input: {{"expression": "{expression}"}}'


def test_a_model_gets_its_own_aids_unless_others_are_given():
    for aids, helped in ((None, True), (Aids.none(), False)):
        model = Queue("Final Answer: Hello.")
        run_agent("q", model, [calculate], aids=aids)
        [(messages, options)] = model.requests
        assert ("grammar" in options) == helped and (messages[1:-1] == as_turns(EXAMPLES)) == helped


@pytest.mark.parametrize(
    "question, steps, answer, accepted",
    [
        ("How far apart are 100 and 143?", [sum_of("100 - 143")], "43", True),
        ("How warm is it?", [sum_of("20")], "It is 20.", False),
        ("How warm is it?", [sum_of("20 + 0")], "It is 20.", False),
        ("What is a third of 100?", [sum_of("100 / 3")], "About 33.3, or 33.", True),
        ("What is a third of 100?", [sum_of("100 / 3")], "33.4", False),
        ("Three of us pay 1,200 each.", [sum_of("3 * 1200")], "3 pay 3,600.", True),
        ("Is it open at 3pm?", [], "Yes, at 15:00.", True),
        ("It is 14.5.", [], "It is 4.5.", False),
        ("Which order?", [], "Order K77.", False),  # the examples are no evidence
    ],
)
def test_an_answer_needs_evidence_for_its_numbers(question, steps, answer, accepted):
    run = run_agent(question, Queue(*steps, *[f"Final Answer: {answer}"] * 2), [calculate])
    assert (run.status, run.answer) == (("answered", answer) if accepted else ("unsupported_number", None))


def test_an_invented_number_is_sent_back_in_plain_sight_and_then_forgotten():
    model = Queue("Final Answer: 25", "Action: price_lookup\nAction Input: poha", "Final Answer: 60")
    run = run_agent("What does poha cost?", model, [price_lookup])
    assert run.answer == "60" and ("model", "Earlier reply", "Final Answer: 25") in run.steps[0].lines()
    assert "25 is not in" in str(model.requests[1][0]) and "25" not in str(model.requests[2][0])


def as_pattern(grammar):
    """Our GBNF as a regular expression, for tools whose inputs are not nested without limit."""
    rules = dict(line.split(" ::= ") for line in grammar.strip().split("\n"))

    def expand(rule):
        pattern = ""
        for piece in re.findall(r'"(?:\\.|[^"\\])*"|\[(?:\\.|[^\]\\])*\]|\w+|\S', rule):
            if piece in rules:
                pattern += f"(?:{expand(rules[piece])})"
            else:
                pattern += f"(?:{re.escape(json.loads(piece))})" if piece[0] == '"' else piece
        return pattern

    return re.compile(expand(rules["root"]), re.DOTALL)


def order(size: Literal["petit", "très grand"] = "petit", cups: int = 1, extras: list[str] | None = None):
    """Order."""


@pytest.mark.parametrize(
    "ending, allowed",
    [
        ("Final Answer: Two lines,\nif need be.", True),
        ("Action: order\nAction Input: {}", True),
        ('Action: order\nAction Input: {"cups": 2}', True),
        ('Action: order\nAction Input: {"size": "très grand", "extras": ["a \\"b\\"", "c"]}', True),
        ('Action: calculate\nAction Input: {"expression": "1+1"}', True),
        ("Action: calculate\nAction Input: {}", False),
        ('Action: order\nAction Input: {, "cups": 2}', False),
        ('Action: order\nAction Input: {"cups": 2.5}', False),
        ('Action: order\nAction Input: {"size": "huge"}', False),
        ("Action: search\nAction Input: {}", False),
        ("Action: order\nAction Input: {}\nObservation: done", False),
    ],
)
def test_the_grammar_allows_valid_steps_and_no_others(ending, allowed):
    pattern = as_pattern(step_grammar([as_tool(order), as_tool(calculate)]))
    assert bool(pattern.fullmatch(f"Thought: Go.\n{ending}")) == allowed
    assert not pattern.fullmatch(ending)
