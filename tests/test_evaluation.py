"""The scoring rules, the split, and `react-course eval`."""

import json
from collections import Counter

import pytest

from react_course.aids import EXAMPLES
from react_course.cli import main
from react_course.evaluation import ledger
from react_course.evaluation.methods import TOOLSETS
from react_course.evaluation.questions import question_set
from react_course.evaluation.running import wilson
from react_course.evaluation.scoring import Choice, NotFound, Number, Words, YesNo, judge
from react_course.models import get_model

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
        (Number(12.4, unit="°C"), "12.4 °F", "wrong"),
        (Number(12.4, unit="°C"), "12.4 degrees Fahrenheit", "wrong"),
        (Number(12.4, unit="°C"), "12.4°C, or 12.4°F", "wrong"),
        (Number(12.4, unit="°C"), "The wind is 12.4 km/h.", "wrong"),
        (Number(12.4, unit="°C"), "From 12.4 to 15 °F", "wrong"),
        (Number(12.4, unit="°C"), "12.4 °C (54.3 °F)", "right"),
        (Number(12.4, unit="°C"), "12.4 degrees, cloudy", "right"),
        (Number(-3, unit="°C"), "3 °F below zero", "wrong"),
        (Number(20, unit="km/h"), "20 mph", "wrong"),
        (Number(20, unit="km/h"), "20 kilometres per hour", "right"),
        (Number(365, unit="km"), "365 litres", "wrong"),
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
    assert (len(question_set("test")), len(question_set("test", "other"))) == (84, 40)
    assert sum(1 <= q.calls <= 3 for q in test) >= 24


def test_no_example_holds_a_question_or_an_unseen_tool():
    names = {tool.__name__ for tools in TOOLSETS.values() for tool in tools} - {"calculate"}
    assert "Question:" in EXAMPLES
    assert not [text for text in [*names, *(q.text for q in question_set("test", "all"))] if text in EXAMPLES]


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


def test_eval_never_resumes_from_another_agent(tmp_path, capsys, monkeypatch):
    prompt = tmp_path / "aids" / "examples.txt"
    prompt.parent.mkdir()
    prompt.write_text("one")
    monkeypatch.setattr(ledger, "PACKAGE", tmp_path)

    def resumes(*options):
        command = ["eval", "--model", "practice", "--half", "dev", "--first", "1", *options]
        assert main([*command, "--out", str(tmp_path / "out.jsonl")]) == 0
        return "results come from" in capsys.readouterr().out

    assert [resumes(), resumes(), resumes("--method", "no aids")] == [False, True, False]
    prompt.write_text("two")
    assert [resumes(), resumes()] == [False, True]


def test_the_models_settings_and_file_are_part_of_the_agent(tmp_path):
    weights = tmp_path / "model.gguf"
    weights.write_text("one")
    names = [ledger.fingerprint(get_model(f"local:{weights}", temperature=t)) for t in (0, 0, 1)]
    weights.write_text("another")
    names.append(ledger.fingerprint(get_model(f"local:{weights}")))
    assert names[0] == names[1] and len(set(names)) == 3


def test_eval_keeps_whole_traces_beside_results_of_the_first_release(tmp_path):
    out = tmp_path / "eval.jsonl"
    out.write_text(old := '{"who": "practice, agent", "result": {"question": "cairo temp"}}\n')
    assert main(["eval", "--model", "practice", "--half", "dev", "--first", "1", "--out", str(out)]) == 0
    kept, new = out.read_text().splitlines(keepends=True)
    assert kept == old and json.loads(new)["run"]["steps"][0]["calls"][0]["messages"]


def test_eval_leaves_another_file_alone(tmp_path):
    (tmp_path / "notes").write_text("my notes")
    assert main(["eval", "--model", "practice", "--out", str(tmp_path / "notes")]) == 1
    assert (tmp_path / "notes").read_text() == "my notes"


@pytest.mark.parametrize(
    "said, outcome",
    [(said, "right") for said in ("2027-01-05", "January 5, 2027", "5 January 2027", "the 5th of Jan")]
    + [
        (said, "wrong")
        for said in ("15 January", "January 5, 2026", "5 January 2026", "January 25", "5 June")
    ],
)
def test_a_date_may_be_spelled_in_any_usual_way(said, outcome):
    assert judge(f"It is due on {said}.", Words("2027-01-05")) == outcome


def test_tomorrows_high_in_the_answer_key_is_the_one_that_the_tool_gives():
    from helpers import get_weather, question_set, sample_data

    [question] = [q for q in question_set("test") if "maximum temperature be in Accra" in q.text]
    with sample_data():
        assert f"high {question.expected.value:g} °C" in get_weather("Accra", "tomorrow", "temperature")
