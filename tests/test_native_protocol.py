"""Native tool calls: in the loop, and when a model writes them as text. See also test_hosted.py."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from react_course.agent.loop import run_agent
from react_course.agent.model import Reply
from react_course.agent.native import MAX_CALLS, tool_schema
from react_course.agent.tools import as_tool, side_effects
from react_course.agent.written_calls import calls_in_text
from react_course.tools.small import get_date, price_lookup

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)


def call(arguments, id="a", name="price_lookup"):
    return {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}


def run_native(*replies, tools=(price_lookup, get_date), **options):
    """The run, and the messages of its last request. A list stands for a reply that makes those calls."""
    waiting = [Reply("", tool_calls=r) if isinstance(r, list) else r for r in [*replies, "Done."]]
    run = run_agent("Prices?", lambda messages: waiting.pop(0), tools, protocol="native", **options)
    assert run.status == "answered", run.reason
    return run, run.steps[-1].calls[-1].messages


def results(messages):
    return {m["tool_call_id"]: m["content"] for m in messages if m["role"] == "tool"}


def test_a_schema_comes_from_the_function():
    def book(seats: int, note: str = "") -> str:
        """Book seats."""

    properties = {"seats": {"type": "integer"}, "note": {"type": "string"}}
    parameters = {"type": "object", "properties": properties, "required": ["seats"]}
    assert tool_schema(as_tool(book)) == {
        "type": "function",
        "function": {"name": "book", "description": "Book seats.", "parameters": parameters},
    }


def test_each_parallel_call_gets_its_own_result_even_when_one_fails():
    calls = [call('{"item": "sev"}', "z"), call("{}", "y", "nothing"), call('{"item": "tea"}', "x")]
    run, messages = run_native(calls, max_steps=2)
    assert [m["role"] for m in messages] == ["system", "user", "assistant", "tool", "tool", "tool"]
    assert messages[2]["tool_calls"] == calls
    found = results(messages)
    assert "240" in found["z"] and found["y"].startswith("Error:") and "520" in found["x"]
    assert [len(step.calls) for step in run.steps] == [1, 0, 0, 1]


@pytest.mark.parametrize(
    "arguments",
    ['{"item": "sev"', "{'item': 'sev'}", '{"item": NaN}', '{"item": "sev"}{"item": "tea"}', "[1]", "", None]
    + ['{"thing": "sev"}', '{"item": ["sev"]}', pytest.param('{"item": ' + "[" * 100_000, id="deep")],
)
def test_malformed_arguments_get_an_error_and_are_not_sent_back_broken(arguments):
    _, messages = run_native([call(arguments)], max_tokens=None)
    assert results(messages)["a"].startswith("Error:")
    assert isinstance(json.loads(messages[2]["tool_calls"][0]["function"]["arguments"]), dict)


@pytest.mark.parametrize(
    "arguments", [' \n{"item": "sev"}', {"item": "sev"}, '"sev"', json.dumps('{"item": "sev"}')]
)
def test_harmless_slips_in_the_arguments_pass(arguments):
    assert "240" in results(run_native([call(arguments)])[1])["a"]


@pytest.mark.parametrize("arguments", ["", "{}", "null", None])
def test_a_tool_with_no_inputs_runs(arguments):
    assert not run_native([call(arguments, name="get_date")])[0].steps[0].failed


def test_missing_and_repeated_ids_are_made_distinct():
    ids, items = ["a", "a", None, ""], ["sev", "tea", "rice", "poha"]
    calls = [call(json.dumps({"item": item}), id) for id, item in zip(ids, items, strict=True)]
    _, messages = run_native(calls, [call('{"item": "sugar"}', "a")])
    sent = [c for message in messages for c in message.get("tool_calls", [])]
    assert len(results(messages)) == 5
    for c in sent:
        assert results(messages)[c["id"]].startswith(json.loads(c["function"]["arguments"])["item"])


def test_a_providers_own_fields_go_back_with_the_call():
    _, messages = run_native([call('{"item": "sev"}') | {"signature": "s"}])
    assert messages[2]["tool_calls"][0]["signature"] == "s"


@pytest.mark.parametrize(
    "reply",
    [Reply(""), Reply("", tool_calls=[call("{}")], cut_off=True), [call("{}")] * (MAX_CALLS + 1)],
    ids=["empty", "cut off", "too many"],
)
def test_an_unusable_reply_runs_nothing_and_leaves_no_call_unanswered(reply):
    run, messages = run_native(reply)
    assert [step.tool for step in run.steps] == [None, None]
    assert "tool_calls" not in messages[2] and messages[3]["content"].startswith("Error:")


def test_each_parallel_call_is_approved_by_itself():
    sent = []

    @side_effects
    def send(to: str) -> str:
        """Pretend to send."""
        sent.append(to)
        return "Sent."

    calls = [call('{"to": "me"}', "a", "send"), call('{"to": "them"}', "b", "send")]
    run_native(calls, tools=[send], approve=lambda tool, given: given["to"] == "me")
    assert sent == ["me"]


SEV = '{"name": "price_lookup", "arguments": {"item": "sev"}}'


@pytest.mark.parametrize(
    "text",
    [
        SEV,
        f"[{SEV}]",
        f"Let me look.\n```json\n{SEV}\n```\nOne moment.",
        f"I will look it up: {SEV}",
        f"<tool_call>\n{SEV}\n</tool_call>",
        f"[TOOL_CALLS] [{SEV}]",
        f'{{"tool_calls": [{{"type": "function", "function": {SEV}}}]}}',
        '<|python_tag|>{"type": "function", "name": "price_lookup", "parameters": {"item": "sev"}}',
        '{\n  "arguments": "{\\"item\\": \\"sev\\"}",\n  "name": "price_lookup"\n}',
        '{"tool": "price_lookup", "args": {"item": "sev"}}',
        '{"function": "price_lookup", "arguments": {"item": "sev"}}',
    ],
)
def test_a_call_written_as_text_is_a_call(text):
    run, messages = run_native(text)
    assert (run.steps[0].input, run.answer) == ({"item": "sev"}, "Done.")
    assert messages[2]["content"] in (None, "Let me look.", "I will look it up:")
    assert "240" in results(messages)[messages[2]["tool_calls"][0]["id"]]


@pytest.mark.parametrize(
    "text", [SEV[:-1], SEV.replace("price_lookup", "absent"), "<tool_call>price_lookup(sev)</tool_call>"]
)
def test_a_written_call_that_cannot_be_run_gets_an_error(text):
    run, _ = run_native(text)
    assert run.steps[0].failed and run.answer == "Done."


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Asha", "age": 30}',
        '{"name": "Adam", "parameters": {"rate": 0.1}}',
        '[{"name": "price_lookup", "description": "Looks up a price."}]',
        '{"name": "Asha", "age": ',
        f"I sent {SEV} and it said 240.",
    ],
)
def test_other_json_is_an_answer(text):
    assert run_native(text)[0].answer == text.strip()


TAGS = ["<tool_call>", "</tool_call>"]
PIECES = st.sampled_from([*TAGS, *'[]{}:,"\n', '{"name":', '"arguments":', '"function":', '"x"', "1", "null"])
TEXTS = st.text(max_size=8) | st.sampled_from(TAGS)


@quick
@given(st.lists(PIECES, max_size=20).map("".join))
def test_reading_calls_never_raises_and_loses_no_answer(text):
    said, calls = calls_in_text(text, {"x"})
    assert calls or (said == text and "<tool_call>" not in text)
    assert all(isinstance(value, str) for c in calls for value in c["function"].values())


@quick
@given(
    st.lists(st.dictionaries(TEXTS, TEXTS | st.integers(), max_size=3), max_size=3),
    st.sampled_from(["{}\n", "{}; ", "<tool_call>{}</tool_call>", "```json\n{}\n```\n"]),
)
def test_calls_survive_being_written_and_read(inputs, wrapper):
    text = "".join(wrapper.format(json.dumps({"name": "x", "arguments": given})) for given in inputs)
    assert [json.loads(c["function"]["arguments"]) for c in calls_in_text(text, {"x"})[1]] == inputs
