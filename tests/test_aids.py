"""The small-model aids, around a scripted model that notes what it is asked."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import (
    WEATHER_PLANS,
    WEATHER_TOOLS,
    Aids,
    Model,
    Reply,
    as_tool,
    calculate,
    convert_units,
    exchange,
    opening,
    price_lookup,
    run_agent,
    side_effects,
)
from react_course.aids.plan import make_plan
from react_course.aids.review import objection
from react_course.evaluation.toolsets import HELP_DESK, LIBRARY

TOOLS = [price_lookup, calculate]
PLAN = "Plan:\nGet the price; use price_lookup\nDouble it; use calculate\nDone."
PLANNED = Aids(plan=f"Question: Twice the price of tea?\n{PLAN}")


class Noting(Model):
    small = True

    def __init__(self, *replies):
        self.replies, self.requests = list(replies), []

    def __call__(self, messages, **options):
        self.requests.append((messages, options))
        return Reply(self.replies.pop(0), prompt_tokens=10)


def act(tool, given):
    return f"Thought: go\nAction: {tool}\nAction Input: {given}"


def native(*calls):
    written = [{"name": name, "arguments": arguments} for name, arguments in calls]
    return f"<tool_call>{json.dumps(written)}</tool_call>"


def tools_used(run):
    return [step.tool for step in run.steps if step.tool]


def only(**aids):
    return replace(Aids.none(), **aids)


def test_a_small_model_plans_acts_and_answers_and_every_call_is_counted():
    model = Noting(PLAN, act("price_lookup", "poha"), act("calculate", "60 * 2"), "Answer: 120 rupees.")
    run = run_agent("What do 2 kg of poha cost?", model, TOOLS, aids=PLANNED)
    assert (run.answer, run.total_tokens) == ("120 rupees.", 40)
    first_action, second_action = (options["grammar"] for _, options in model.requests[1:3])
    assert "Get the price" in first_action and "calculate" not in first_action
    assert "price_lookup" not in second_action and "Final" not in second_action
    facts = "Facts:\n- price_lookup(poha): poha costs 60 rupees per kg\n"
    assert model.requests[2][0][-1]["content"] == f"{facts}Question: What do 2 kg of poha cost?"
    sheet = f"Question: What do 2 kg of poha cost?\n{facts}- calculate(60 * 2): 120"
    assert model.requests[3][0][-1]["content"] == sheet


def test_a_planned_sum_waits_for_the_look_up_that_it_lacked():
    steps = [act("calculate", "47 * 2"), act("price_lookup", "poha"), act("calculate", "60 * 2")]
    model = Noting("Plan:\nDouble it; use calculate\nDone.", *steps, "Answer: 120.")
    run = run_agent("Twice the price of poha?", model, TOOLS, aids=PLANNED)
    assert (tools_used(run), run.answer) == (["price_lookup", "calculate"], "120.")


def test_sums_in_a_row_are_done_as_one():
    plan = "Plan:\nWork out 23 * 17; use calculate\nWork out that - 40; use calculate\nDone."
    model = Noting(plan, act("calculate", "23 * 17 - 40"), "Answer: 351.")
    run = run_agent("Multiply 23 by 17 and take away 40", model, TOOLS, aids=PLANNED)
    assert (tools_used(run), run.answer) == (["calculate"], "351.")


@pytest.mark.parametrize(
    "hasty",
    [
        "Work out 4 + the wind; use calculate",
        "Find the midpoint of the winds; use calculate",
        "Convert the wind to knots; use convert_units",
    ],
)
def test_a_plan_that_uses_the_wind_before_fetching_it_is_made_again(hasty):
    model = Noting(f"Plan:\n{hasty}\nDone.", "Plan:\nGet the wind; use get_weather\nDone.")
    plan = make_plan(
        "Question: 4 + the wind", model, [as_tool(tool) for tool in WEATHER_TOOLS], WEATHER_PLANS
    )
    assert [tool.name for _, tool in plan] == ["get_weather"] and '"Get"' in model.requests[1][1]["grammar"]


def test_an_error_frees_the_model_from_its_plan():
    model = Noting(PLAN, act("price_lookup", "gold"), "Final Answer: draft", "Answer: I could not find it.")
    assert run_agent("Twice the price of gold?", model, TOOLS, aids=PLANNED).answer == "I could not find it."
    assert "Final Answer" in model.requests[2][1]["grammar"]


def test_with_no_example_plans_a_look_up_takes_one_native_call():
    model = Noting(native(("server_owner", {"server": "comet"})), "Answer: Billing owns it.")
    run = run_agent("Who owns comet?", model, HELP_DESK)
    assert (run.steps[0].observation, run.answer) == ("Billing", "Billing owns it.")
    assert "<tools>" in model.requests[0][0][0]["content"]


def test_a_failed_input_is_looked_up_and_the_second_try_is_held_to_what_was_found():
    model = Noting(
        native(("team_phone", {"team": "birch"})),
        native(("server_owner", {"server": "birch"})),
        native(("team_phone", {"team": "Search"})),
        "Answer: Call 2903.",
    )
    run = run_agent("Who do I call about birch?", model, HELP_DESK)
    assert (tools_used(run), run.answer) == (["team_phone", "server_owner", "team_phone"], "Call 2903.")
    second, third = (options["grammar"] for _, options in model.requests[1:3])
    assert [tool.__name__ for tool in HELP_DESK if tool.__name__ in second] == ["server_owner"]
    assert "Search" in third
    assert "Error" not in model.requests[3][0][-1]["content"]


def test_an_error_for_one_item_reaches_the_answer_though_another_was_found():
    model = Noting(
        act("price_lookup", "gold"), act("price_lookup", "poha"), "Final Answer: ?", "Answer: Half."
    )
    run_agent("Prices of gold and poha?", model, TOOLS, aids=only(fresh_answer=True))
    assert "Error" in model.requests[3][0][-1]["content"]


def test_an_answer_that_finishes_a_sum_in_its_head_goes_back_to_the_calculator():
    steps = [act("calculate", "144 / 12"), "Final Answer: 19", act("calculate", "12 + 7"), "Final Answer: 19"]
    run = run_agent("144 / 12 + 7", Noting(*steps), [calculate], aids=only(checked_numbers=True))
    assert (tools_used(run), run.answer) == (["calculate", "calculate"], "19")


def test_a_guessed_input_is_not_used_to_mend_an_error():
    calls = native(("team_phone", {"team": "dingo"})), native(("server_owner", {"server": "atlas"}))
    run = run_agent("Who do I call about dingo?", Noting(*calls, "Answer: I could not find it."), HELP_DESK)
    assert (tools_used(run), run.answer) == (["team_phone"], "I could not find it.")


def test_giving_up_with_a_result_in_hand_leads_to_another_look_up():
    model = Noting(
        native(("find_book", {"title": "Glass Harbour"})),
        "Answer: I could not find that.",
        native(("copies_on_shelf", {"shelf_code": "D-125"})),
        "Answer: 12 copies.",
    )
    assert run_agent("Copies of Glass Harbour?", model, LIBRARY).answer == "12 copies."


def test_several_readings_are_put_together_by_a_sum():
    both = native(*[("server_usage", {"resource": "cpu", "server": name}) for name in ("atlas", "birch")])
    model = Noting(both, act("calculate", "37 + 92"), "Answer: 129.")
    run = run_agent("Total cpu of atlas and birch?", model, HELP_DESK)
    assert (tools_used(run), run.answer) == (["server_usage", "server_usage", "calculate"], "129.")


def test_a_first_sum_on_made_up_numbers_gives_way_to_a_look_up():
    model = Noting(
        native(("calculate", {"expression": "3 * 45"})),
        native(("price_lookup", {"item": "poha"})),
        "Answer: 170 rupees.",
        act("calculate", "3 * 60"),
        "Answer: 180 rupees.",
    )
    run = run_agent("What do 3 kg of poha cost?", model, TOOLS)
    assert (tools_used(run), run.answer) == (["price_lookup", "calculate"], "180 rupees.")


@pytest.mark.parametrize("item, answer", [("gold", "I could not find it."), ("poha", "It is 77.")])
def test_a_tool_that_changes_things_is_never_tried_on_the_off_chance(item, answer):
    @side_effects
    def order(item: str) -> str:
        """Order an item."""

    model = Noting(native(("price_lookup", {"item": item})), f"Answer: {answer}")
    run = run_agent(f"Price of {item}?", model, [price_lookup, order])
    assert tools_used(run) == ["price_lookup"] and len(model.requests) == 2


@pytest.mark.parametrize(
    "question, converts", [("How windy?", False), ("Wind in MPH?", True), ("miles an hour of wind", True)]
)
def test_a_result_is_converted_only_to_a_unit_that_was_asked_for(question, converts):
    def wind() -> str:
        """The wind."""
        return "20 km/h"

    conversion = act("convert_units", '{"value": 20, "unit": "km/h", "to": "mph"}')
    model = Noting(act("wind", "none"), conversion, "Final Answer: 20 km/h")
    run = run_agent(question, model, [wind, convert_units], aids=only(checked_numbers=True))
    assert ("convert_units" in tools_used(run), run.status) == (converts, "answered")


def test_a_follow_up_is_not_planned_and_its_answer_knows_the_earlier_question():
    history = [
        {"role": "user", "content": "Question: Price of poha?"},
        {"role": "assistant", "content": "Final Answer: 60"},
    ]
    model = Noting(act("price_lookup", "sev"), "Final Answer: draft", "Answer: 240")
    assert run_agent("And sev?", model, TOOLS, history=history).answer == "240"
    assert model.requests[2][0][-1]["content"].startswith("Earlier: Price of poha?\nQuestion: And sev?")


def test_any_other_model_gets_no_aids():
    model = Noting("Final Answer: 4711")
    model.small = False
    assert run_agent("q", model, TOOLS).answer == "4711"
    assert len(model.requests[0][0]) == 2 and "grammar" not in model.requests[0][1]


def test_examples_are_turns_before_the_question():
    model = Noting("Final Answer: no")
    run_agent("q", model, TOOLS, aids=only(examples="Question: a\nThought: b\nFinal Answer: c"))
    messages, options = model.requests[0]
    assert [m["content"] for m in messages[1:]] == [
        "Question: a",
        "Thought: b\nFinal Answer: c",
        "Question: q",
    ]
    assert options["shared"] == 3


def test_a_sum_done_in_the_head_is_sent_to_the_calculator():
    model = Noting("Final Answer: 1507", act("calculate", "37 * 41"), "Final Answer: 1,517")
    run = run_agent("37 times 41?", model, TOOLS, aids=only(checked_numbers=True))
    assert run.answer == "1,517" and "Final Answer" not in model.requests[1][1]["grammar"]


def test_a_second_invented_number_ends_the_run():
    model = Noting(act("calculate", "47.5 * 2"), act("calculate", "48.5 * 2"))
    run = run_agent("Twice the price?", model, TOOLS, aids=only(checked_numbers=True))
    assert (run.status, run.answer) == ("unsupported_number", None)


@pytest.mark.parametrize(
    "reply, objected",
    [
        ("Final Answer: It is -14.5 at 3pm.", None),
        ("Final Answer: Wind about 28.", None),
        ("Final Answer: It is 14.5.", "minus sign"),
        ("Final Answer: It is -14.5 degrees Celsius.", None),
        ("Final Answer: It is -14.5°F.", "not in that unit"),
        ("Final Answer: 27.8 miles per hour", "not in that unit"),
        ("Final Answer: It is -10.5.", "not in the question"),
        (act("calculate", "4 + 14.5"), "minus sign"),
        (act("calculate", "27.8 - 14.5"), "minus sign"),
        (act("calculate", "27.8 - (-14.5)"), None),
        (act("calculate", "27.8 * 1.35"), None),
        (act("calculate", "27.8 * 1.45"), "not in the question"),
    ],
)
def test_which_numbers_are_supported(reply, objected):
    messages = opening("Add 4, or 35%?", []) + exchange(
        act("look", "x"), "temperature -14.5 °C, wind 27.8 km/h"
    )
    found = objection(reply, messages, [])
    assert objected in found if objected else found is None


REPLIES = [
    *(native((name, {"server": "atlas"})) for name in ("server_owner", "team_phone", "no_such_tool")),
    *(native(("team_phone", {"team": team})) for team in ("Payments", "atlas", "", 7, None)),
    native(("server_usage", {"server": "atlas", "resource": "cpu"}), ("calculate", {"expression": "9 * 9"})),
    native(("server_owner", ["atlas"])),
    '<tool_call>[{"name": "server_owner", "arguments": {"server": "atl',
    *(act("calculate", given) for given in ("37 * 2", "4711", "atlas")),
    act("server_owner", "atlas"),
    "Plan:\nGet it; use server_owner\nDouble it; use calculate\nDone.",
    "Plan:\nGet it; use",
    *("Answer: 37.", "Answer: 4711.", "Answer: I could not.", "Final Answer: 74", ""),
]


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(st.lists(st.sampled_from(REPLIES), min_size=1, max_size=8), st.sampled_from([Aids(), PLANNED]))
def test_whatever_the_model_writes_a_run_ends_cleanly_with_no_invented_number(replies, aids):
    run = run_agent("Twice the cpu of atlas?", Noting(*replies * 100), HELP_DESK, aids=aids)
    assert run.status in ("answered", "max_steps", "repeated_action", "unsupported_number")
    assert "4711" not in (run.answer or "")
