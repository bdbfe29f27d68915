"""The scoring rules, the split, and `react-course eval`."""

from collections import Counter

import pytest

from react_course.cli import main
from react_course.evaluation.questions import question_set
from react_course.evaluation.running import wilson
from react_course.evaluation.scoring import Choice, NotFound, Number, Words, YesNo, judge
from react_course.folders import PACKAGE

WARMER = Choice("Dubai", "Dublin", higher=True)


@pytest.mark.parametrize(
    "expected, answer, outcome",
    [
        (Number(12.4), "It is 12.4°C. (sample data, not real weather)", "right"),
        (Number(12.4), "About 12 degrees", "right"),
        (Number(12.4), "12.6", "wrong"),
        (Number(12.4), "112.4", "wrong"),
        (Number(0.4), "0 degrees", "wrong"),
        (Number(-3.2), "3.2 °C", "wrong"),
        (Number(3.2), "−3.2 °C", "wrong"),
        (Number(-3.2), "minus 3.2", "right"),
        (Number(-3.2), "3.2 degrees below zero", "right"),
        (Number(1517), "1,517.", "right"),
        (Number(15), "It peaks at 15:00.", "wrong"),
        (Number(15), "I couldn’t find it.", "declined"),
        (Number(15), "I cannot be sure, but 19.", "wrong"),
        (Number(15), None, "declined"),
        (YesNo(True), "Yes, take one. (sample data, not real weather)", "right"),
        (YesNo(True), "Rain is likely (80% chance).", "right"),
        (YesNo(True), "There is an 88% chance of rain.", "right"),
        (YesNo(True), "An umbrella is needed today.", "right"),
        (YesNo(False), "No umbrella is needed today.", "right"),
        (YesNo(True), "take an umbrella", "right"),
        (NotFound(), "The weather in Zorbleton is unknown.", "right"),
        (YesNo(False), "Do not take an umbrella.", "right"),
        (YesNo(True), "There is an 8% chance of rain.", "wrong"),
        (YesNo(True), "Rain is unlikely.", "wrong"),
        (YesNo(True), "It is not likely to rain.", "wrong"),
        (YesNo(False), "No, you won't need it.", "right"),
        (YesNo(False), "No rain is expected.", "right"),
        (YesNo(False), "No, rain is likely.", "wrong"),
        (YesNo(False), "Yes, rain is unlikely.", "wrong"),
        (YesNo(False), "Rain is unlikely, so yes.", "wrong"),
        (YesNo(False), "Rain is unlikely, but you should take an umbrella.", "wrong"),
        (YesNo(False), "I could not find it.", "declined"),
        (YesNo(False), "You don't have to take one.", "right"),
        (YesNo(True), "I don't have real-time data.", "declined"),
        (YesNo(True), "It is unclear if there will be rain.", "declined"),
        (YesNo(False), "It is 12 degrees.", "wrong"),
        (WARMER, "Dubai is warmer than Dublin.", "right"),
        (WARMER, "Dublin is colder than Dubai.", "right"),
        (WARMER, "Dublin is 7.4. The warmer city is Dubai.", "right"),
        (WARMER, "Dubai.", "right"),
        (WARMER, "Dublin is warmer than Dubai.", "wrong"),
        (WARMER, "Dubai is not warmer.", "wrong"),
        (WARMER, "Dubai is 19 and Dublin is 7.", "wrong"),
        (Words("Billing"), "The billing team.", "right"),
        (Words("Billing"), "Payments.", "wrong"),
        (Words("rice"), "The price is 60.", "wrong"),
        (NotFound(), "No place called Zorbleton was found.", "right"),
        (NotFound(), "I could not find it, but it is 20 °C.", "wrong"),
        (NotFound(), "No shelf code called Tigers was found.", "right"),
        (NotFound(), "It is sunny.", "wrong"),
        (NotFound(), None, "declined"),
    ],
)
def test_scoring(expected, answer, outcome):
    assert judge(answer, expected) == outcome


def test_a_refusal_may_repeat_the_figures_of_the_question():
    question, refusal = "What do 4 tins cost?", "I could not find the price of 4 tins."
    assert judge(refusal, NotFound(), question) == "right"
    assert judge(refusal, Number(4), question) == "declined"
    assert judge(refusal + " Perhaps 30.", NotFound(), question) == "wrong"


def test_the_halves_are_apart_and_alike():
    dev, test = question_set("dev", "all"), question_set("test", "all")
    assert not {q.text for q in dev} & {q.text for q in test}
    assert Counter(q.kind for q in question_set("dev")) == Counter(q.kind for q in question_set("test"))
    assert {q.tools for q in dev} & {q.tools for q in test} == {"weather"}
    assert (len(question_set("test")), len(question_set("test", "other"))) == (84, 30)


def test_no_example_holds_a_question_or_an_unseen_tool():
    from react_course.evaluation.methods import TOOLSETS
    from react_course.weather.samples import CITIES

    examples = "".join(
        p.read_text("utf-8") for p in PACKAGE.rglob("*.txt") if "course" not in p.relative_to(PACKAGE).parts
    )
    names = {tool.__name__ for tools in TOOLSETS.values() for tool in tools} - {"calculate"}
    assert "Question:" in examples
    assert not [name for name in [*names, *(city.name for city in CITIES)] if name in examples]


def test_wilson():
    assert wilson(8, 10) == pytest.approx((0.4902, 0.9433), abs=1e-3)
    assert wilson(0, 24) == pytest.approx((0, 0.138), abs=1e-3)


def test_eval_resumes_after_an_interrupted_write(tmp_path, capsys):
    out = tmp_path / "results.jsonl"
    command = ["eval", "--model", "practice", "--half", "dev", "--first", "3", "--out", str(out)]
    assert main(command) == 0
    whole = capsys.readouterr().out
    out.write_bytes(out.read_bytes()[:-20])
    assert main(command) == 0
    resumed = capsys.readouterr().out
    assert resumed.startswith("2 results come from") and resumed.endswith(whole)
    assert len(out.read_bytes().splitlines()) == 3


def test_eval_leaves_another_file_alone(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    assert main(["eval", "--model", "practice", "--out", str(tmp_path / "notes")]) == 1
    assert (tmp_path / "notes").read_text() == "my notes"
