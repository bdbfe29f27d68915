import io
import json
import os
import re
import socket
import subprocess
import sys

import httpx
import nbformat
import pytest

from helpers import collecting
from react_course.cli import COMMANDS, main
from react_course.folders import COURSE
from react_course.publishing import record
from react_course.testing import closed_url
from react_course.weather.reports import get_weather

QUESTION = "What is the temperature in Tokyo?"
ASK = ["ask", QUESTION, "--model", "practice"]
COMMAND = [sys.executable, "-m", "react_course"]


def tokyo():
    return re.search(r"temperature (\S+)", get_weather("Tokyo"))[1]


def one_line_error(capsys, *arguments):
    assert main(list(map(str, arguments))) == 1
    [line] = capsys.readouterr().err.splitlines()
    return line


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert f"usage: react-course {command}" in capsys.readouterr().out


def test_importing_helpers_loads_nothing_heavy():
    heavy = (
        "litellm ipywidgets IPython matplotlib numpy requests httpx fastapi pydantic nbformat langchain_core"
    )
    code = f"import sys, helpers; print([name for name in {heavy.split()} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=COURSE, text=True).strip() == "[]"


def test_ask_prints_the_trace_then_the_answer_on_an_ascii_terminal():
    printed = subprocess.check_output(
        [*COMMAND, *ASK], env=os.environ | {"PYTHONIOENCODING": "ascii"}
    ).decode()
    assert "Action: get_weather" in printed
    assert tokyo() in printed.splitlines()[-1]


def test_ask_prints_only_json_on_request(capsys):
    assert main([*ASK, "--json"]) == 0
    run = json.loads(capsys.readouterr().out)
    assert run["status"] == "answered" and tokyo() in run["answer"]


def test_with_no_network_ask_names_offline_which_works(capsys, monkeypatch):
    monkeypatch.setenv("OPEN_METEO_GEOCODING_URL", closed_url())
    assert "--offline" in one_line_error(capsys, *ASK)
    assert main([*ASK, "--offline"]) == 0
    assert "sample data" in capsys.readouterr().out.splitlines()[-1]


def test_ask_with_no_question_is_a_conversation_that_outlasts_a_failure(capsys, monkeypatch):
    monkeypatch.setattr(
        sys, "stdin", io.StringIO(f"{'x' * 20_001}\n\nIs it cold?\nnew\nquit\nIs it windy?\n")
    )
    assert main(["ask", "--model", "practice", "--home", "Leeds", "--units", "imperial"]) == 0
    printed, errors = capsys.readouterr()
    assert "Source: Leeds" in printed and "°F" in printed and "windy?" not in printed
    assert "question must be" in errors
    assert "metric" in one_line_error(capsys, *ASK, "--units", "furlongs")


def test_mistakes_get_one_line(capsys, tmp_path):
    assert "question must be" in one_line_error(capsys, "ask", " ", "--model", "practice")
    assert "no model file" in one_line_error(capsys, "ask", QUESTION, "--model", "local:missing.gguf")
    assert "No answer" in one_line_error(capsys, "ask", "Never recorded?", "--model", "recorded")
    assert "missing.ipynb" in one_line_error(capsys, "record", tmp_path / "missing.ipynb")
    assert "--port" in one_line_error(capsys, "serve", "--port", 99999)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in one_line_error(capsys, "serve", "--port", taken.getsockname()[1])


def ask_a_server(model, **variables):
    command = [*COMMAND, "serve", "--model", model, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | variables) as server:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", server.stdout.readline())[0]
            return httpx.post(f"{url}/query", json={"question": QUESTION}, timeout=700).json()
        finally:
            server.terminate()
            server.communicate()


def test_serve_answers_on_loopback_and_sends_spans():
    with collecting() as collector:
        result = ask_a_server("practice", OTEL_EXPORTER_OTLP_TRACES_ENDPOINT=collector.endpoint)
    assert tokyo() in result["answer"]
    if os.name != "nt":  # there, terminate() leaves a process no time to send anything
        assert "execute_tool get_weather" in [span["name"] for span in collector.spans]


@pytest.mark.local_model
def test_serve_gets_a_right_answer_from_the_real_model():
    assert tokyo() in ask_a_server("local")["answer"]


def test_init_copies_the_course_and_overwrites_nothing(tmp_path, capsys):
    folder = tmp_path / "mon cours d'été"
    folder.mkdir()
    (folder / "helpers.py").write_text("mine", encoding="utf-8")
    assert main(["init", str(folder)]) == 0
    assert "left 1 that" in capsys.readouterr().out
    assert (folder / "helpers.py").read_text(encoding="utf-8") == "mine"
    for name in ("start.py", "react_course/agent/loop.py", "notebooks/11_serving_and_tracing.ipynb"):
        assert (folder / name).read_bytes() == (COURSE / name).read_bytes()
    assert not {".git", ".venv", ".env"} & set(os.listdir(folder))


def notebook_of(path, *sources):
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources))), path)
    return path


def test_record_stores_clean_outputs_made_without_keys(tmp_path, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "made-up")
    monkeypatch.setattr(record, "RECORDINGS", tmp_path)
    (tmp_path / "99_trial.jsonl").write_text("earlier", encoding="utf-8")
    names = ["REACT_RECORD", "REACT_RECORD_FRESH", "OPENAI_API_KEY"]
    sources = [f"import os; print(*map(os.getenv, {names}))", "import ipywidgets; ipywidgets.Button()"]
    path = notebook_of(tmp_path / "99_trial.ipynb", *sources)
    assert main(["record", str(path), "--fresh"]) == 0
    notebook = nbformat.read(path, 4)
    assert notebook.cells[0].outputs[0].text == "99_trial 1 None\n"
    assert list(notebook.cells[1].outputs[0].data) == ["text/plain"]
    assert "widgets" not in notebook.metadata and not notebook.cells[0].metadata
    assert [kept.read_bytes() for kept in tmp_path.glob("99_trial.*.old")] == [b"earlier"]
    assert not (tmp_path / "99_trial.jsonl").exists()


@pytest.mark.parametrize(
    ("source", "why"), [("1 / 0", "A cell failed"), ("import os; print(os.__file__)", "a path")]
)
def test_record_leaves_a_bad_notebook_alone(tmp_path, capsys, source, why):
    path = notebook_of(tmp_path / "99_trial.ipynb", source)
    before = path.read_bytes()
    assert main(["record", str(path)]) == 1
    assert why in capsys.readouterr().err
    assert path.read_bytes() == before
