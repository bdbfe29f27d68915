import time

import pytest

from helpers import ScriptedModel, calculate, run_agent
from react_course.practice.questions import forgiving
from react_course.widgets.playthings import mishaps
from react_course.widgets.playthings.be_the_model import WAITING, Game
from react_course.widgets.playthings.mishaps import MISHAPS, SWITCHES, stage
from react_course.widgets.playthings.parser_playground import parse_as_html
from react_course.widgets.playthings.step_through import call_as_html


def outcome(mishap, off):
    try:
        run = stage(mishap, off)
    except ValueError as error:
        return error
    return run.status, run.answer, [step.observation for step in run.steps], run.total_tokens


def test_every_switch_has_a_mishap():
    assert sorted(name for mishap in MISHAPS.values() for name in mishap.switches) == sorted(SWITCHES)


@pytest.mark.parametrize("name", [name for name, mishap in MISHAPS.items() if "slow" not in name])
def test_each_switch_changes_its_run(name, monkeypatch):
    monkeypatch.setitem(SWITCHES, "max_seconds", ("", None, None))  # a busy machine must not decide the run
    monkeypatch.setitem(SWITCHES, "tool_timeout", ("", None, None))
    switches = MISHAPS[name].switches
    outcomes = [outcome(MISHAPS[name], switches[:count]) for count in range(len(switches) + 1)]
    assert len(set(map(repr, outcomes))) == len(outcomes), outcomes


def test_the_slow_tool_is_slower_than_both_limits():
    assert SWITCHES["tool_timeout"][1] < mishaps.HOLD_SECONDS
    assert SWITCHES["max_seconds"][1] < 3 * SWITCHES["tool_timeout"][1]
    began = time.monotonic()
    assert stage(MISHAPS["The whole run is slow"], []).status == "max_seconds"
    assert time.monotonic() - began >= SWITCHES["max_seconds"][1]


def test_being_the_model_runs_each_tool_once():
    calls = []

    def note(text: str) -> str:
        """Take a note."""
        calls.append(text)
        return "noted"

    game = Game("Take two notes.", [note])
    for text in ("one", "two"):
        game.replies.append(f"Action: note\nAction Input: {text}")
        assert game.play().status == WAITING
    game.replies.append("Final Answer: done")
    assert (game.play().answer, calls) == ("done", ["one", "two"])


def test_a_step_shows_the_exact_messages_as_text_and_marks_the_new_ones():
    run = run_agent(
        "<script>", ScriptedModel(["Action: calculate\nAction Input: 1", "Final Answer: 1"]), [calculate]
    )
    first, second = (step.calls[0] for step in run.steps)
    html = call_as_html(second, first.messages)
    assert "&lt;script&gt;" in html and "<script>" not in html
    assert html.count("(new)") == 2


def test_the_playground_outlives_a_parser_that_crashes():
    assert "IndexError" in parse_as_html(lambda text: text[5], "")


@pytest.mark.parametrize("typed", ["Final Answer", " final  answer: ", "“FINAL ANSWER”", "`finalanswer`."])
def test_typed_answers_forgive_form(typed):
    assert forgiving(typed) == forgiving("Final Answer") != forgiving("Answer")
