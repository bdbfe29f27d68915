"""The course's tools under LangChain's create_agent, and what lesson 11 says about the differences."""

import json

import pytest

from helpers import Reply, ScriptedModel, ToolError, run_agent
from react_course.models.loopback import model_server
from react_course.weather.agent import WEATHER_TOOLS


@pytest.fixture
def under_langchain():
    agents = pytest.importorskip("langchain.agents", reason="LangChain is an optional extra")

    from langchain_openai import ChatOpenAI

    def messages(model, **config):
        with model_server(model) as server:
            chat = ChatOpenAI(model="scripted", base_url=server.url, api_key=server.key)
            agent = agents.create_agent(chat, WEATHER_TOOLS)
            return agent.invoke({"messages": [{"role": "user", "content": "Well?"}]}, config)["messages"]

    return messages


def calling(name, *inputs):
    functions = [{"name": name, "arguments": json.dumps(given)} for given in inputs]
    return Reply(
        "Let me see.",
        tool_calls=[{"id": f"c{n}", "type": "function", "function": f} for n, f in enumerate(functions)],
    )


def test_both_loops_see_the_same_results(under_langchain):
    weather = calling("get_weather", {"city": "Tokyo"}, {"city": "London", "when": "tomorrow"})
    model = ScriptedModel([weather, calling("calculate", {"expression": "6*7"}), "Done."])
    ours, theirs = run_agent("Well?", model, WEATHER_TOOLS, protocol="native"), under_langchain(model)
    assert not any(step.failed for step in ours.steps)
    assert [m.content for m in theirs if m.type == "tool"] == [step.observation for step in ours.steps[:-1]]
    assert theirs[-1].content == ours.answer == "Done."


def test_a_tools_error_ends_their_run_and_not_ours(under_langchain):
    model = ScriptedModel([calling("get_weather", {"city": "Xqzzy"}), "I could not find it."])
    assert run_agent("Well?", model, WEATHER_TOOLS, protocol="native").status == "answered"
    with pytest.raises(ToolError, match="Xqzzy"):
        under_langchain(model)


def test_their_step_limit_raises(under_langchain):
    from langgraph.errors import GraphRecursionError

    model = ScriptedModel([calling("calculate", {"expression": "1+1"})], repeat=True)
    with pytest.raises(GraphRecursionError):
        under_langchain(model, recursion_limit=4)


def test_the_middleware_that_the_lesson_names_exists(under_langchain):
    from langchain.agents import middleware

    assert {"ModelCallLimitMiddleware", "HumanInTheLoopMiddleware", "wrap_tool_call"} <= set(dir(middleware))
