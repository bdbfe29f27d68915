"""HostedModel over real HTTP. Every test that loads litellm is in this file, so that it is loaded once."""

import json
import os
import subprocess
import sys
import threading
import traceback

import pytest

from react_course.agent.errors import RunStopped
from react_course.agent.loop import run_agent
from react_course.folders import COURSE
from react_course.json_server import JsonHandler, json_server
from react_course.models import get_model, hosted
from react_course.models.hosted import HostedModel
from react_course.testing import closed_url

HELLO = [{"role": "user", "content": "Hello"}]
KEY = "made-up-key-0123456789"


def says(content, finish="stop", usage=True, **message):
    choice = {
        "index": 0,
        "finish_reason": finish,
        "message": {"role": "assistant", "content": content, **message},
    }
    counts = (
        {"usage": {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}} if usage else {}
    )
    return 200, {"id": "1", "object": "chat.completion", "created": 1, "choices": [choice], **counts}


def fails(status, message):
    return status, {"error": {"message": message, "type": "invalid_request_error"}}


class Handler(JsonHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.keys.append(self.headers["Authorization"] or self.headers["x-api-key"])
        status, body = self.server.answer(request)
        self.reply(status, {"model": request.get("model"), **body})


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setattr(hosted, "RETRY_WAITS", (0, 0))
    with json_server(Handler) as server:
        server.requests, server.keys, server.answer = [], [], lambda request: says("Hi")
        server.model = lambda name="openai/stand-in": HostedModel(name, api_base=server.url, api_key=KEY)
        yield server


def in_turn(*answers):
    remaining = iter(answers)
    return lambda request: next(remaining)


def failure(model, **options):
    with pytest.raises(RunStopped) as caught:
        model(HELLO, **options)
    assert "\n" not in str(caught.value)
    assert KEY not in "".join(traceback.format_exception(caught.value))
    return str(caught.value)


def test_sends_the_options_that_a_provider_knows(provider):
    reply = provider.model()(
        HELLO, stop=["\nObservation:"], max_tokens=9, grammar="root ::= x", shared=1, tools=[]
    )
    assert (reply, reply.prompt_tokens, reply.reply_tokens, reply.cut_off) == ("Hi", 1000, 10, False)
    sent = {
        "model": "stand-in",
        "messages": HELLO,
        "stop": ["\nObservation:"],
        "temperature": 0,
        "max_tokens": 9,
    }
    assert provider.requests == [sent]


@pytest.mark.parametrize("unwanted", [["stop"], ["temperature"], ["stop", "temperature"]])
def test_an_option_that_the_server_rejects_is_dropped_for_good(provider, unwanted):
    def answer(request):
        found = [name for name in unwanted if name in request]
        return fails(400, f"Unsupported parameter: '{found[0]}'.") if found else says("Hi")

    provider.answer, model = answer, provider.model()
    assert [model(HELLO, stop=["x"]), model(HELLO, stop=["x"])] == ["Hi", "Hi"]
    assert len(provider.requests) == 2 + len(unwanted)
    assert {"stop", "temperature"} - set(provider.requests[-1]) == set(unwanted) == model.rejected


def test_options_that_litellm_itself_rejects_are_dropped(provider):
    assert provider.model("gpt-5-mini")(HELLO, stop=["x"]) == "Hi"
    assert not {"stop", "temperature"} & set(provider.requests[0])


@pytest.mark.parametrize(
    ("status", "advice", "tries"),
    [
        (400, "failed: ", 1),
        (401, "did not accept the key", 1),
        (403, "not open to this key", 1),
        (404, "was not found", 1),
        (429, "rate limit", 3),
        (500, "failed: ", 1),
        (503, "failed: ", 3),
    ],
)
def test_an_error_is_one_line_without_the_key(provider, capfd, status, advice, tries):
    provider.answer = lambda request: fails(status, f"Trouble\nwith {KEY}")
    assert advice in failure(provider.model())
    assert len(provider.requests) == tries
    assert capfd.readouterr() == ("", "")


def test_a_busy_provider_is_tried_again(provider):
    provider.answer = in_turn(fails(429, "Slow down"), says("Hi"))
    assert provider.model()(HELLO) == "Hi"


def test_a_slow_provider_times_out(provider):
    done = threading.Event()
    provider.answer = lambda request: done.wait(30) and says("Late")
    assert "did not reply in time" in failure(provider.model(), timeout=0.2)
    done.set()


@pytest.mark.parametrize("name", ["openai/x", "anthropic/claude-haiku-4-5", "ollama_chat/x"])
def test_a_server_that_is_not_running(name):
    assert "could not be reached" in failure(HostedModel(name, api_base=closed_url()))


@pytest.mark.parametrize("value", [None, "", " \n"])
@pytest.mark.parametrize("maker", ["openai", "anthropic", "gemini"])
def test_a_missing_key_is_named(monkeypatch, maker, value):
    if value is not None:
        monkeypatch.setenv(f"{maker.upper()}_API_KEY", value)
    assert f"Set {maker.upper()}_API_KEY" in failure(HostedModel(f"{maker}/x"))


def test_a_mistyped_name_lists_the_choices():
    assert "no model called 'smollm'. Use local" in failure(get_model("smollm"))


@pytest.mark.parametrize("pasted", [KEY, f"{KEY}\n", f' "{KEY}"\r\n'])
def test_a_key_works_as_pasted(provider, monkeypatch, pasted):
    monkeypatch.setenv("OPENAI_API_KEY", pasted)
    monkeypatch.setenv("OPENAI_API_BASE", provider.url)
    assert get_model("openai/stand-in")(HELLO) == "Hi"
    assert provider.keys == [f"Bearer {KEY}"]


def test_a_named_server_is_not_sent_the_providers_key(provider, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    assert HostedModel("openai/stand-in", api_base=provider.url)(HELLO) == "Hi"
    assert KEY not in provider.keys[0]


def test_empty_uncounted_and_cut_off_replies(provider):
    no_choices = 200, says("")[1] | {"choices": []}
    provider.answer = in_turn(says(None, "length"), says("12345678", usage=False), no_choices)
    cut, uncounted, nothing = (provider.model()(HELLO) for _ in range(3))
    assert (cut, cut.cut_off) == ("", True)
    assert (uncounted.prompt_tokens, uncounted.reply_tokens) == (2, 2)
    assert nothing == ""


def test_a_filtered_reply_stops_the_run(provider):
    provider.answer = lambda request: says("Final Answer: half of", "content_filter")
    assert "content filter" in failure(provider.model())


def test_cost_adds_up_where_a_price_is_known(provider):
    priced, unpriced = provider.model("openai/priced"), provider.model()
    prices = {"input_cost_per_token": 1e-6, "output_cost_per_token": 1e-5, "litellm_provider": "openai"}
    hosted.load_litellm().register_model({"openai/priced": prices})
    for model in (priced, priced, unpriced):
        model(HELLO)
    assert priced.cost == pytest.approx(2 * (1000e-6 + 10e-5))
    assert unpriced.cost is None


def double(number: int) -> int:
    """Double a number."""
    return number * 2


def test_parallel_calls_are_answered_by_id(provider):
    calls = [
        {"id": name, "type": "function", "function": {"name": "double", "arguments": arguments}}
        for name, arguments in [("a", '{"number": 2}'), ("b", '{"number": '), ("c", '{"number": 5}')]
    ]
    provider.answer = in_turn(says(None, "tool_calls", tool_calls=calls), says("4 and 10"))
    run = run_agent("Double 2 and 5", provider.model(), [double], protocol="native")
    assert run.answer == "4 and 10"
    assert provider.requests[0]["tools"][0]["function"]["name"] == "double"
    asked, *results = provider.requests[1]["messages"][2:]
    assert asked["tool_calls"][::2] == calls[::2]
    assert asked["tool_calls"][1]["function"]["arguments"] == "{}"  # providers refuse broken JSON
    assert [(m["tool_call_id"], m["content"][:6]) for m in results] == [
        ("a", "4"),
        ("b", "Error:"),
        ("c", "10"),
    ]
    assert json.loads(json.dumps(run.to_dict()))["status"] == "answered"


def test_a_model_error_keeps_the_steps_so_far(provider):
    provider.answer = in_turn(says("Action: double\nAction Input: 2"), fails(401, KEY))
    run = run_agent("Double 2", provider.model(), [double])
    assert (run.status, run.answer, run.steps[0].observation) == ("model_error", None, "4")
    assert KEY not in json.dumps(run.to_dict())


def test_anthropic_gets_its_own_format(provider):
    reply = {"id": "1", "type": "message", "role": "assistant", "content": [{"type": "text", "text": "Hi"}]}
    reply |= {"stop_reason": "stop_sequence", "usage": {"input_tokens": 7, "output_tokens": 2}}
    provider.answer = lambda request: (200, reply)
    said = provider.model("anthropic/claude-haiku-4-5")(HELLO, stop=["\nObservation:"])
    assert (said, said.prompt_tokens) == ("Hi", 7)
    assert provider.requests[0]["stop_sequences"] == ["\nObservation:"]


@pytest.mark.local_model
def test_litellm_reaches_the_real_local_model():
    server = get_model("local").server
    model = HostedModel("openai/local", api_base=server.url, api_key=server.key)
    question = [{"role": "user", "content": "Count from 1 to 9, with commas. Start with 1."}]
    reply = model(question, stop=["5"], max_tokens=40, timeout=500)
    assert "3" in reply and "5" not in reply and reply.prompt_tokens > 0
    assert "did not accept the key" in failure(HostedModel("openai/local", api_base=server.url, api_key=KEY))


def test_calls_with_broken_arguments_and_one_id_can_be_sent_on_to_anthropic(provider):
    calls = [
        {"id": "same", "type": "function", "function": {"name": "double", "arguments": arguments}}
        for arguments in ('{"number": 2}', '{"number": oops')
    ]
    reply = {"id": "1", "type": "message", "role": "assistant", "content": [{"type": "text", "text": "4"}]}
    reply |= {"stop_reason": "end_turn", "usage": {"input_tokens": 7, "output_tokens": 2}}
    provider.answer = in_turn(says(None, "tool_calls", tool_calls=calls), (200, reply))
    models = [provider.model(), provider.model("anthropic/claude-haiku-4-5")]

    class OneThenTheOther(HostedModel):
        def __call__(self, messages, **options):
            return models.pop(0)(messages, **options)

    run = run_agent("Double 2", OneThenTheOther("both"), [double], protocol="native")
    assert run.answer == "4", run.reason
    asked, answered = (message["content"] for message in provider.requests[1]["messages"][1:])
    uses = {block["id"]: block["input"] for block in asked if block["type"] == "tool_use"}
    assert list(uses.values()) == [{"number": 2}, {}]
    assert [block["tool_use_id"] for block in answered] == list(uses)


def test_a_key_file_saved_by_powershell_gets_a_plain_message(tmp_path):
    (tmp_path / ".env").write_text(f"OPENAI_API_KEY={KEY}\n", encoding="utf-16")
    code = "from react_course.models.hosted import load_litellm; load_litellm()"
    variables = os.environ | {"LITELLM_MODE": "DEV", "PYTHONPATH": str(COURSE)}
    done = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=variables, capture_output=True)
    assert b"Save it again as UTF-8" in done.stderr and KEY.encode() not in done.stderr
