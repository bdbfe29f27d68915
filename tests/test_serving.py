import json
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from helpers import RunStopped, ScriptedModel, make_app, observations, run_agent, serving, side_effects
from react_course.serving.bodies import WeatherQuery
from react_course.weather.agent import ask_weather

SECRET = "password=hunter2"


def shout(text: str) -> str:
    """Make text loud."""
    if text == "crash":
        raise OSError(SECRET)
    return text.upper()


def echo(tool="shout"):
    """Passes the question to a tool, then answers with what it saw."""
    return ScriptedModel(
        [
            lambda m: f"Thought: Louder.\nAction: {tool}\nAction Input: {m[1]['content'][10:]}",
            lambda m: f"Final Answer: {observations(m)[-1]}",
        ]
    )


def served(model, tool=shout, **options):
    return serving(make_app(partial(run_agent, model=model, tools=[tool]), **options))


def ask(client, question="hello", **more):
    return client.post("/query", json={"question": question, **more})


@pytest.fixture(scope="module")
def client():
    with served(echo()) as client:
        yield client


def test_a_query_returns_the_answer_and_its_steps(client):
    result = ask(client, "  café \n").json()
    assert result.pop("total_tokens") > 0
    first = {"thought": "Louder.", "action": "shout", "action_input": "café", "observation": "CAFÉ"}
    last = {"thought": "", "action": None, "action_input": None, "observation": None}
    assert result == {"answer": "CAFÉ", "status": "answered", "sources": [], "reasoning_steps": [first, last]}
    assert ask(client, verbose=False).json()["reasoning_steps"] == []


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (json.dumps({"question": "😀" * 1000}), 200),
        ('\ufeff{"question": "hello"}', 200),
        (json.dumps({"question": "x" * 1001}), 422),
        ('{"question": " "}', 422),
        (json.dumps({"question": "\x1c"}), 422),
        ('{"question": "hello", "home": "Leeds"}', 422),  # this agent has no home
        ('{"question": 3}', 422),
        ('{"question": NaN}', 422),
        ('{"question": "\\ud83d"}', 422),
        ('{"question": "hello", "max_steps": 99}', 422),
        ('{"question": ', 422),
        ("", 422),
        (json.dumps({"question": "x" * 40_000}), 413),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_what_is_accepted(client, body, status):
    response = client.post("/query", content=body, headers={"Content-Type": "application/json"})
    assert response.status_code == status


def test_a_forgotten_content_type_is_explained(client):
    response = client.post("/query", content='{"question": "hello"}')
    assert response.status_code == 422 and "Content-Type: application/json" in response.text


def test_only_this_machines_names_are_served(client):
    assert client.get("/", headers={"Host": "localhost:8000"}).json()["status"] == "ok"
    assert client.get("/", headers={"Host": "another.test"}).status_code == 400


def test_the_openapi_page_needs_no_internet(client):
    assert "https://" not in client.get("/docs").text
    assert client.get("/static-offline-docs/swagger-ui-bundle.js").status_code == 200
    assert set(client.get("/openapi.json").json()["paths"]) == {"/", "/query"}


def test_a_tools_crash_reaches_the_log_and_not_the_client(client, caplog):
    assert ask(client, "crash").json()["answer"] == "Error: shout failed."
    assert SECRET in caplog.text


@pytest.mark.parametrize("error", [OSError(SECRET), RunStopped(SECRET)])
def test_a_models_crash_reaches_the_log_and_not_the_client(error, caplog):
    def model(messages):
        raise error

    with served(model) as client:
        result = ask(client).json()
    assert result == {
        "answer": None,
        "status": "model_error",
        "sources": [],
        "total_tokens": 0,
        "reasoning_steps": [],
    }
    assert SECRET in caplog.text


def test_an_agents_crash_leaks_nothing_and_frees_its_place():
    def agent(question, **settings):
        raise OSError(SECRET)

    with serving(make_app(agent, max_runs=1)) as client:
        for response in (ask(client), ask(client)):
            assert response.status_code == 500 and SECRET not in response.text


def test_whatever_a_model_writes_comes_back_as_json():
    with served(
        ScriptedModel(['Action: shout\nAction Input: {"text": 1e999}', "Final Answer: \ud83d"])
    ) as client:
        result = json.loads(ask(client).text, parse_constant=pytest.fail)
    assert result["answer"] == "\ud83d"


def test_a_side_effect_is_refused_without_asking(monkeypatch):
    done = []
    monkeypatch.setattr("builtins.input", lambda prompt: done.append("asked") or "y")

    @side_effects
    def send(text: str) -> None:
        """Send a message."""
        done.append("sent")

    with served(echo("send"), send) as client:
        assert "did not approve" in ask(client).json()["answer"]
    assert done == []


@pytest.mark.parametrize("places", [2, 45])  # 45 is more threads than FastAPI's own pool has
def test_slow_runs_block_nothing_share_nothing_and_overload_is_refused(places):
    all_running, finish = threading.Barrier(places + 1, timeout=25), threading.Event()

    def wait(text: str) -> str:
        """Take a long time."""
        all_running.wait()
        finish.wait(25)
        return text

    questions = [f"question {n}" for n in range(places)]
    with served(echo("wait"), wait, max_runs=places) as client, ThreadPoolExecutor(places) as pool:
        responses = pool.map(partial(ask, client), questions)
        all_running.wait()
        health, refused = client.get("/").json(), ask(client)
        finish.set()
        assert [response.json()["answer"] for response in responses] == questions
        assert client.get("/").json()["running"] == 0
    assert health == {"status": "ok", "running": places, "max_runs": places}
    assert (refused.status_code, refused.headers["Retry-After"]) == (503, "5")


def test_a_weather_query_may_give_a_home_and_units():
    with serving(
        make_app(partial(ask_weather, model="practice", home="York"), query_type=WeatherQuery)
    ) as client:
        default, own = (
            ask(client, "Is it cold?", **more).json() for more in ({}, {"home": "Oslo", "units": "imperial"})
        )
        assert ask(client, units="furlongs").status_code == 422
    assert default["sources"][0].startswith("York") and "°C" in default["answer"]
    assert own["sources"][0].startswith("Oslo") and "°F" in own["answer"]
