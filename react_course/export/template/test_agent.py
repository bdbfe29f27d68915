"""Put every question to the agent, on a real model. One that was right before must still be right."""

import json

import pytest
from main import HERE, connect, load

from react_course.evaluation.scoring import Question, judge

QUESTIONS = [*load("questions").QUESTIONS, *getattr(load("questions"), "HELD_OUT", [])]
SCORES = json.loads((HERE / "scores.json").read_bytes())


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda question: question.text)
def test_answer(question: Question) -> None:
    run = load("agent").agent(question.text, connect())
    assert getattr(run, "status", "") not in ("model_error", "no_network"), run.reason
    answer = getattr(run, "answer", run)
    outcome = judge(answer, question.expected, question.text)
    if outcome != "right" and question.text in SCORES and SCORES[question.text]["outcome"] != "right":
        pytest.xfail(f"a known failure: {answer}")
    assert outcome == "right", f"{answer!r} does not meet {question.expected}"
