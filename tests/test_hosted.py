"""HostedModel over real HTTP. Every test that loads litellm is in this file, so that it is loaded once."""

import json
import os
import subprocess
import sys
import threading
import traceback
from importlib.util import find_spec
from itertools import count

import pytest

from react_course.agent.errors import RunStopped
from react_course.agent.loop import run_agent
from react_course.agent.model import Reply
from react_course.folders import COURSE
from react_course.json_server import JsonHandler, json_server
from react_course.models import get_model, hosted
from react_course.models.hosted import HostedModel
from react_course.models.loopback import model_server
from react_course.testing import closed_url

pytestmark = pytest.mark.skipif(not find_spec("litellm"), reason="litellm has no build for this machine")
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
        if isinstance(body, dict):
            return self.reply(status, {"model": request.get("model"), **body})
        self.send_response(status)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        try:
            for event in body:
                self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        except ConnectionError:
            self.server.hung_up.set()


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setattr(hosted, "RETRY_WAITS", (0, 0))
    with json_server(Handler) as server:
        server.requests, server.keys, server.answer = [], [], lambda request: says("Hi")
        server.hung_up = threading.Event()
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
        (500, "failed: ", 3),
        (503, "failed: ", 3),
    ],
)
def test_an_error_is_one_line_without_the_key(provider, capfd, status, advice, tries):
    provider.answer = lambda request: fails(status, f"Trouble\nwith {KEY}")
    assert advice in failure(provider.model())
    assert len(provider.requests) == tries
    assert capfd.readouterr() == ("", "")


def claude_says(*blocks):
    reply = {"id": "1", "type": "message", "role": "assistant", "content": list(blocks)}
    return 200, reply | {"stop_reason": "end_turn", "usage": {"input_tokens": 7, "output_tokens": 2}}


def gemini_says(*parts):
    candidate = {"content": {"role": "model", "parts": list(parts)}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 7, "candidatesTokenCount": 2, "totalTokenCount": 9}
    return 200, {"candidates": [candidate], "usageMetadata": usage}


def chunk(text=None, finish=None, **more):
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish}
    return {"id": "1", "object": "chat.completion.chunk", "created": 1, "choices": [choice], **more}


CLAUDE, GEMINI = "anthropic/claude-haiku-4-5", "gemini/gemini-3.5-flash"
USAGE = {"prompt_tokens": 1000, "completion_tokens": 10, "total_tokens": 1010}
HI = {
    "openai/stand-in": says("Hi"),
    CLAUDE: claude_says({"type": "text", "text": "Hi"}),
    GEMINI: gemini_says({"text": "Hi"}),
}
STREAMED_HI = {
    "openai/stand-in": [chunk("H"), chunk("i"), chunk(finish="stop")],
    CLAUDE: [
        {"type": "message_start", "message": claude_says()[1] | {"stop_reason": None}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        *(
            {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": t}}
            for t in "Hi"
        ),
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 2}},
        {"type": "message_stop"},
    ],
    GEMINI: [{"candidates": [{"content": {"parts": [{"text": "H"}]}}]}, gemini_says({"text": "i"})[1]],
}


@pytest.mark.parametrize("status", [429, 500, 502, 503, 529])
@pytest.mark.parametrize("name", HI)
def test_a_busy_provider_is_tried_again(provider, name, status):
    busy, pieces = fails(status, "The model is overloaded."), []
    provider.answer = in_turn(busy, HI[name], busy, (200, STREAMED_HI[name]))
    assert provider.model(name)(HELLO) == provider.model(name)(HELLO, on_text=pieces.append) == "Hi"
    assert pieces == ["H", "i"]


@pytest.mark.parametrize("name", HI)
def test_a_stream_that_is_refused_is_explained(provider, name):
    provider.answer = lambda request: fails(401, KEY)
    assert "did not accept the key" in failure(provider.model(name), on_text=print)
    assert len(provider.requests) == 1


@pytest.mark.parametrize("name", HI)
def test_half_a_stream_is_not_taken_for_a_whole_reply(provider, name):
    provider.answer = lambda request: (200, STREAMED_HI[name][: len(STREAMED_HI[name]) // 2])
    failure(provider.model(name), on_text=len)


def test_a_streamed_reply_knows_what_it_cost(provider):
    prices = {"input_cost_per_token": 1e-6, "output_cost_per_token": 1e-5, "litellm_provider": "openai"}
    hosted.load_litellm().register_model({"openai/streamed": prices})
    events = [chunk("Hi"), chunk(finish="length"), chunk(choices=[], usage=USAGE)]
    provider.answer, model = lambda request: (200, events), provider.model("openai/streamed")
    reply = model(HELLO, on_text=len)
    assert (reply, reply.prompt_tokens, reply.reply_tokens, reply.cut_off) == ("Hi", 1000, 10, True)
    assert model.cost == pytest.approx(1000e-6 + 10e-5)


def test_a_model_that_will_not_stream_is_asked_plainly(provider):
    provider.answer = in_turn(fails(400, "You must be verified to stream this model."), says("Hi"))
    pieces = []
    assert provider.model()(HELLO, on_text=pieces.append) == "Hi"
    assert pieces == ["Hi"] and not {"stream", "stream_options"} & set(provider.requests[1])


def test_an_interrupt_or_the_time_limit_hangs_up_on_an_endless_reply(provider):
    def interrupt(piece):
        raise KeyboardInterrupt

    provider.answer = lambda request: (200, (chunk(f"{n} ") for n in count()))
    with pytest.raises(KeyboardInterrupt):
        provider.model()(HELLO, on_text=interrupt)
    assert provider.hung_up.wait(30)
    assert "did not reply in time" in failure(provider.model(), on_text=len, timeout=0.3)


@pytest.mark.parametrize("temperature", [0.7, None])
def test_get_model_takes_a_temperature(provider, temperature):
    model = get_model("openai/stand-in", api_base=provider.url, temperature=temperature)
    model(HELLO)
    model(HELLO, temperature=0.2)
    assert [request.get("temperature") for request in provider.requests] == [temperature, 0.2]


def test_a_conversation_that_is_too_long_has_its_own_status(provider):
    provider.answer = lambda request: fails(400, "This model's maximum context length is 8192 tokens.")
    assert run_agent("Double 2", provider.model(), [double]).status == "context_full"


def test_a_server_that_is_not_running_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(hosted.time, "sleep", lambda seconds: pytest.fail("it waited"))
    failure(HostedModel("openai/x", api_base=closed_url()))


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


def test_a_machine_without_litellm_is_told_what_to_do(monkeypatch):
    monkeypatch.setitem(sys.modules, "litellm", None)
    with pytest.raises(RunStopped, match="start.py install"):
        hosted.load_litellm.__wrapped__()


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


CALL = {"id": "a", "type": "function", "function": {"name": "double", "arguments": '{"number": 2}'}}


def sent_back(provider, name, *answers):
    """The conversation that the provider is sent after it has made a call."""
    provider.answer = in_turn(*answers)
    run = run_agent("Double 2", provider.model(name), [double], protocol="native")
    assert (run.steps[0].observation, run.answer) == ("4", "Hi"), run.reason
    return provider.requests[1].get("messages") or provider.requests[1]["contents"]


def test_thinking_blocks_go_back_with_the_call(provider):
    thinking = [
        {"type": "thinking", "thinking": "Use the tool.", "signature": "signed"},
        {"type": "redacted_thinking", "data": "sealed"},
    ]
    use = {"type": "tool_use", "id": "a", "name": "double", "input": {"number": 2}}
    assert sent_back(provider, CLAUDE, claude_says(*thinking, use), HI[CLAUDE])[1]["content"] == [
        *thinking,
        use,
    ]


def test_a_thought_signature_goes_back_with_the_call(provider):
    use = {"functionCall": {"name": "double", "args": {"number": 2}}, "thoughtSignature": "c2lnbmVk"}
    parts = sent_back(provider, GEMINI, gemini_says(use), HI[GEMINI])[1]["parts"]
    assert [part["thoughtSignature"] for part in parts] == ["c2lnbmVk"]


@pytest.mark.parametrize(
    "name, field, value",
    [
        ("deepseek/deepseek-reasoner", "reasoning_content", "Use the tool."),
        ("openai/stand-in", "reasoning_content", "Use the tool."),
        ("openrouter/maker/x", "reasoning_details", [{"type": "reasoning.encrypted", "data": "sealed"}]),
    ],
)
def test_reasoning_goes_back_with_the_call(provider, name, field, value):
    first = says(None, "tool_calls", tool_calls=[CALL], **{field: value})
    assert sent_back(provider, name, first, says("Hi"))[2][field] == value


def test_a_bare_list_is_sent_with_items(provider):
    def total(numbers: list, rows: list[list] | None = None) -> int:
        """Add numbers."""

    def arrays(schema):
        if isinstance(schema, dict | list):
            yield from [schema] if "type" in schema and schema["type"] == "array" else []
            for part in schema.values() if isinstance(schema, dict) else schema:
                yield from arrays(part)

    run_agent("Add 1 and 2", provider.model(), [total], protocol="native")
    assert ["items" in array for array in arrays(provider.requests[0]["tools"])] == [True] * 3


def test_a_call_written_as_text_is_run_and_sent_back_as_a_call(provider):
    written = says('{"name": "double", "parameters": {"number": 2}}')
    asked, result = sent_back(provider, "openai/stand-in", written, says("Hi"))[2:]
    assert [call["function"] for call in asked["tool_calls"]] == [CALL["function"]]
    assert result["tool_call_id"] == asked["tool_calls"][0]["id"]


@pytest.mark.parametrize("stream", [False, True])
def test_model_server_serves_text_and_calls_to_an_openai_client(stream):
    import openai

    def model(messages):
        return Reply(messages[0]["content"], tool_calls=[CALL], prompt_tokens=3)

    request = {"model": "any", "messages": [{"role": "user", "content": [{"type": "text", "text": "Hé"}]}]}
    with model_server(model) as server, openai.OpenAI(base_url=server.url, api_key=server.key) as client:
        if stream:
            with client.chat.completions.stream(**request) as events:
                completion = events.get_final_completion()
        else:
            completion = client.chat.completions.create(**request)
    [choice] = completion.choices
    assert (choice.message.content, choice.finish_reason) == ("Hé", "tool_calls")
    assert [call.function.arguments for call in choice.message.tool_calls] == ['{"number": 2}']
    assert completion.usage.prompt_tokens == 3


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
