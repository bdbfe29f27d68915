import pytest

from react_course.agent.loop import run_agent
from react_course.agent.prompt import exchange, opening
from react_course.agent.tools import make_registry
from react_course.models.practice import PracticeModel
from react_course.tools.calculator import calculate
from react_course.tools.samples import sample_data
from react_course.tools.small import PRICES, get_date, lookup, price_lookup
from react_course.tools.wikipedia import search
from react_course.weather.reports import geocode_city, get_current_weather, get_weather

TOOLS = [calculate, price_lookup, lookup, get_date, search, get_weather]
BASKET = "What do 3 kg of poha and 2 kg of sev cost with 5% GST?"


def ask(question, tools=TOOLS):
    with sample_data():
        return run_agent(question, PracticeModel(), tools)


def weather_tool(degrees=-4.5):
    def get_weather(city: str) -> str:
        """Get the weather."""
        return f"It is {degrees} °C in {city}, in words of this tool's own."

    return get_weather


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is 17 * 23?", "391"),
        ("what's 1,200 divided by 8", "150"),
        ("What is 2 to the power of 10?", "1024"),
        ("Calculate the square root of 144 plus 1.", "13"),
        ("What is 15% of 80?", "12"),
        ("Multiply 6 by 7", "42"),
        (BASKET, "693 rupees"),
        ("How much is 500 g of tea, 1.5kg rice and 2 kilos of onions?", "450 rupees"),
        ("Total for 1 kg of sugar with GST at 10%", "49.5 rupees"),
        ("How much does sev cost?", "240 rupees"),
        ("What is the population of France, and what is its square root?", "8246.21125124 (sample data)"),
        ("What is the square root of the population of France?", "8246.2"),
        ("How many people live in Japan?", "124,000,000"),
        ("What is the population of Kenya divided by 1,000?", "is 55000 "),
        ("What does ReAct mean?", "reasoning and acting"),
        ("What is a token?", "piece of text"),
        ("Define humidity.", "water vapour"),
        ("What's today's date?", "Today is "),
        ("What day of the week is it?", "Today is "),
        ("What is the weather like in New York today?", "New York, United States for the rest of today"),
    ],
)
def test_answers(question, expected):
    assert expected in ask(question).answer


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("What is the temperature in Tokyo multiplied by 2?", "is -9."),
        ("Multiply the current temperature in São Paulo by 3", "is -13.5."),
        ("What is the temperature in Oslo squared?", "is 20.25."),
        ("What is twice the temperature in Oslo?", "is -9."),
        ("What is the temperature in Oslo in Fahrenheit?", "is 23.9."),
        ("temperature in paris, texas right now?", "-4.5 °C in paris, texas"),
        ("Do I need an umbrella in St. John's today?", "in St. John's, in words"),
        ("What is the weather in Oslo tomorrow?", "no rule"),  # this tool takes no time
    ],
)
def test_weather_answers_follow_the_observation(question, expected):
    assert expected in ask(question, [weather_tool(), calculate]).answer


def test_both_routes_to_the_weather_agree():
    question = "Will it rain in Bengaluru today, and do I need an umbrella?"
    long_way = ask(question, [geocode_city, get_current_weather])
    assert [step.tool for step in long_way.steps] == ["geocode_city", "get_current_weather", None]
    for answer in (long_way.answer, ask(question).answer):
        assert "Bengaluru" in answer and "(85% chance" in answer and "sample data" in answer


@pytest.mark.parametrize(
    ("question", "inputs"),
    [
        ("What is the weather in London tomorrow?", ("London", "tomorrow", "all")),
        ("Will it rain in Oslo in 3 days?", ("Oslo", "in 3 days", "rain")),
        ("Will it snow on Friday evening in Oslo?", ("Oslo", "on Friday evening", "snow")),
        ("How cold is it in Portland, Maine at 3pm?", ("Portland, Maine", "at 3pm", "temperature")),
        ("What is the weather in Rome in March?", ("Rome", "in March", "all")),
        ("Is it windy?", ("home", "now", "wind")),
    ],
)
def test_the_place_time_and_topic_reach_the_tool(question, inputs):
    run = ask(question)
    assert tuple(run.steps[0].input.values()) == inputs
    assert run.steps[0].observation in run.answer


def test_the_wording_that_a_refusal_suggests_works():
    suggested = ask("Who wrote Middlemarch?").answer.split('"')[1]
    assert "% chance" in ask(suggested).answer


@pytest.mark.parametrize(
    "question",
    [
        "Who wrote Middlemarch?",
        "Is it warmer in Oslo than in Rome?",
        "What is the weather in Oslo and Rome?",
        "Will it rain in Oslo on my birthday?",
        "What do 3 kg of poha cost with a 10% discount?",
        "What do 3 kg of poha and two kg of sev cost?",
        "What was the population of France in 1900?",
        "What is the date of Easter?",
    ],
)
def test_declines_what_it_has_no_rule_for(question):
    run = ask(question)
    assert "no rule" in run.answer and len(run.steps) == 1
    assert "not a language model" in run.model


def test_a_changed_price_changes_the_answer(monkeypatch):
    monkeypatch.setitem(PRICES, "sev", 300)
    assert "819 rupees" in ask(BASKET).answer


def test_reports_a_missing_tool_and_a_failed_one():
    assert "needs the calculate tool" in ask(BASKET, [price_lookup]).answer
    assert "The shop has no 'caviar'" in ask("What do 2 kg of caviar cost?").answer


def test_knows_only_what_the_loop_passes_on():
    model, start = PracticeModel(), opening("What is 6 * 7?", make_registry([calculate]).values())
    first = model(start)
    said, seen = exchange(first, "41")
    assert model([*start, said, seen]).endswith("Final Answer: 41")
    assert model([*start, said]) == model([*start, seen]) == first
