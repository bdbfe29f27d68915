import json
from itertools import pairwise

import pytest

from helpers import ScriptedModel, calculate, collecting, export_run, run_agent, spans_of
from react_course.agent.errors import ExplainedError
from react_course.agent.model import FunctionModel, Reply
from react_course.testing import closed_url

SCRIPT = ["Action: calculate\nAction Input: 1/0", "Action: calculate\nAction Input: 6*7", "Final Answer: 42"]


def a_run(**limits):
    return run_agent("My private question", ScriptedModel(SCRIPT), [calculate], **limits)


def received(run, **options):
    with collecting() as collector:
        assert export_run(run, collector.endpoint, **options) == len(collector.spans)
    return collector.spans


def test_a_run_arrives_as_one_tree():
    run = a_run()
    root, *children = received(run, model_name="openai/some-model")
    assert (root["name"], root["parent"], root["failed"]) == ("invoke_agent react", None, False)
    chat, tool = "chat some-model", "execute_tool calculate"
    assert [span["name"] for span in children] == [chat, tool, chat, tool, chat]
    assert [span["failed"] for span in children] == [False, True, False, False, False]
    assert {(span["trace"], span["parent"]) for span in children} == {(root["trace"], root["id"])}
    assert all(earlier["start"] <= later["start"] for earlier, later in pairwise([root, *children]))
    assert children[0]["attributes"]["gen_ai.provider.name"] == "openai"
    used = [value for span in children for key, value in span["attributes"].items() if "usage" in key]
    assert sum(used) == run.total_tokens


def test_every_attribute_is_in_the_conventions():
    from opentelemetry.semconv._incubating.attributes import gen_ai_attributes

    known = {value for name, value in vars(gen_ai_attributes).items() if name.startswith("GEN_AI")}
    used = {key for span in spans_of(a_run(), content=True) for key in span.attributes}
    assert used - known == {"error.type"}


@pytest.mark.parametrize(
    "name, provider, model",
    [
        ("gemini/flash", "gcp.gemini", "flash"),
        ("bedrock/maker.model:0", "aws.bedrock", "maker.model:0"),
        ("mistral/small", "mistral_ai", "small"),
        ("azure/mine", "azure.ai.openai", "mine"),
        ("openrouter/maker/x", "openrouter", "maker/x"),
        ("gpt-4o-mini", "openai", "gpt-4o-mini"),
        ("claude-haiku-4-5", "anthropic", "claude-haiku-4-5"),
        ("local", "llama.cpp", "SmolLM3-3B"),
        ("local:/models/other.gguf", "llama.cpp", "other"),
        ("practice", "react_course", "practice"),
    ],
)
def test_the_provider_is_named_by_the_conventions(name, provider, model):
    named = FunctionModel(lambda messages: "Final Answer: yes")
    named.name = name
    chat = received(run_agent("Well?", named))[1]["attributes"]
    assert (chat["gen_ai.provider.name"], chat["gen_ai.request.model"]) == (provider, model)


def test_native_calls_are_parts_of_the_reply_and_name_their_tools_span():
    sums = {"a": {"expression": "6*7"}, "b": {"expression": "2+2"}}
    calls = [{"id": id, "function": {"name": "calculate", "arguments": json.dumps(sums[id])}} for id in sums]
    replies = iter([Reply("", tool_calls=calls), "42 and 4"])
    run = run_agent("Sums?", lambda messages: next(replies), [calculate], protocol="native")
    _, asked, *tools, answered = (span["attributes"] for span in received(run, content=True))
    parts = [{"type": "tool_call", "id": id, "name": "calculate", "arguments": sums[id]} for id in sums]
    said = {"role": "assistant", "parts": parts}
    assert json.loads(asked["gen_ai.output.messages"]) == [said | {"finish_reason": "tool_call"}]
    assert json.loads(answered["gen_ai.input.messages"])[2] == said
    assert [tool["gen_ai.tool.call.id"] for tool in tools] == ["a", "b"]


def test_a_stopped_run_is_an_error():
    root = received(a_run(max_steps=1))[0]
    assert (root["failed"], root["attributes"]["error.type"]) == (True, "max_steps")


def test_content_is_sent_only_on_request(monkeypatch):
    quiet = json.dumps(received(a_run()))
    assert "private" not in quiet and "6*7" not in quiet
    monkeypatch.setenv("OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT", "true")
    root, *_, tool, _ = (span["attributes"] for span in received(a_run()))
    assert json.loads(root["gen_ai.input.messages"])[0]["parts"][0]["content"] == "My private question"
    assert tool["gen_ai.tool.call.arguments"] == "6*7"


def test_nothing_is_sent_until_an_endpoint_is_set(monkeypatch):
    with collecting() as collector:
        with monkeypatch.context() as patch:
            patch.setattr("socket.socket.connect", lambda *_: pytest.fail("something was sent"))
            assert export_run(a_run()) == 0
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.endpoint.removesuffix("/v1/traces"))
        assert export_run(a_run()) == len(collector.spans) == 6


def test_a_collector_that_is_down_is_reported(monkeypatch):
    monkeypatch.setenv("OTEL_EXPORTER_OTLP_TIMEOUT", "0.2")
    with pytest.raises(ExplainedError, match="not accepted"):
        export_run(a_run(), closed_url())
