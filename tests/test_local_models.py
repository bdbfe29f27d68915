"""Recordings, the download, and (when asked for with -m local_model) the real model."""

import json

import pytest

from helpers import RunStopped, ask_weather, get_model
from react_course.agent.model import FunctionModel
from react_course.json_server import JsonHandler, json_server
from react_course.models import recorded
from react_course.models.engine import digest
from react_course.models.local import as_request
from react_course.models.recorded import RecordedModel

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def empty_cache(monkeypatch, tmp_path):
    monkeypatch.setenv("REACT_CACHE", str(tmp_path))


def test_a_recording_answers_its_own_request_and_no_other(tmp_path):
    made_up = {"request": digest(as_request(HELLO, {})), "text": "Hi", "details": {"reply_tokens": 1}}
    (tmp_path / "a.jsonl").write_text(json.dumps(made_up) + '\n{"interrup')
    model = RecordedModel(tmp_path)
    assert model(HELLO, timeout=3) == "Hi"
    for messages, options in [([{"role": "user", "content": "Hello!"}], {}), (HELLO, {"stop": ["x"]})]:
        with pytest.raises(RunStopped, match=r'get_model\("local"\)'):
            model(messages, **options)


def test_recording_keeps_each_request_once_and_survives_an_interrupted_line(tmp_path, monkeypatch):
    made_up = json.dumps({"request": digest(as_request(HELLO, {})), "text": "Hi", "details": {}}) + "\n"
    earlier = '{"request": "another"}\n'
    (tmp_path / "a.jsonl").write_text(made_up)
    (tmp_path / "b.jsonl").write_text(earlier + '{"interrup')
    monkeypatch.setenv("REACT_RECORD", "b")
    assert [RecordedModel(tmp_path)(HELLO) for _ in range(3)] == ["Hi"] * 3
    assert (tmp_path / "b.jsonl").read_text() == earlier + made_up


def test_a_new_reply_is_asked_for_once_and_a_fresh_recording_ignores_other_files(tmp_path, monkeypatch):
    replies = iter(["first", "second"])

    class Local(FunctionModel):
        server = None

    monkeypatch.setattr(recorded, "LocalModel", lambda: Local(lambda messages: next(replies)))
    monkeypatch.setattr(recorded, "weights_path", lambda: tmp_path)
    for name, fresh, expected in [("a", "", "first"), ("b", "1", "second")]:
        monkeypatch.setenv("REACT_RECORD", name)
        monkeypatch.setenv("REACT_RECORD_FRESH", fresh)
        assert [RecordedModel(tmp_path)(HELLO) for _ in range(2)] == [expected] * 2
        assert json.loads((tmp_path / f"{name}.jsonl").read_bytes())["text"] == expected


@pytest.mark.parametrize(
    "typed, meant", [("practise", "practice"), ("Recored", "recorded"), ("locl:a", "local")]
)
def test_a_misspelt_model_is_not_taken_for_a_hosted_one(typed, meant):
    with pytest.raises(RunStopped, match=f"Did you mean '{meant}'"):
        get_model(typed)


@pytest.mark.parametrize(
    "status, body, advice",
    [
        (401, b"Unauthorized", "REACT_MODEL_KEY"),
        (404, {"detail": "Not Found"}, "Check the address"),
        (200, b"<html>", "Check the address"),
        (400, {"error": {"message": "too long"}}, "refused the request: too long"),
    ],
)
def test_a_servers_refusal_is_explained(status, body, advice):
    class Handler(JsonHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            self.reply(status, body)

    with json_server(Handler) as server, pytest.raises(RunStopped, match=advice):
        get_model(f"local:{server.url}")(HELLO)


def test_a_failed_download_is_one_line(monkeypatch, empty_cache):
    import huggingface_hub

    def unreachable(*args, **keywords):
        raise OSError("no route")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(RunStopped, match="could not be downloaded.*recorded"):
        get_model("local")


def test_a_missing_model_file_is_named():
    with pytest.raises(RunStopped, match="no model file at nowhere.gguf"):
        get_model("local:nowhere.gguf")


@pytest.mark.local_model
def test_the_real_model_answers_a_question_that_was_never_recorded():
    run = ask_weather("What is the wind speed in Pune, times 5?", "local", max_seconds=None)
    assert [step.tool for step in run.steps] == ["get_weather", "calculate", None]
    assert "82" in run.answer
