"""The agent in one file: its size, its parts, and the file itself, run in an empty folder."""

import ast
import os
import re
import shutil
import subprocess
import sys
from dataclasses import replace
from datetime import datetime
from importlib.util import find_spec
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import Reply, ScriptedModel, get_model, model_server, observations
from react_course import one_file_agent as one
from react_course.cli import main
from react_course.commands import share_model
from react_course.commands.share_model import environment_for
from react_course.folders import COURSE
from react_course.models.server import Server
from react_course.publishing.build import read
from react_course.weather.samples import SAMPLE_WORLD
from react_course.weather.stand_in import stand_in

SOURCE = Path(one.__file__).read_text(encoding="utf-8")
TOOLS = [one.weather, one.arithmetic]
UMBRELLA = "Will it rain in Bengaluru today, and do I need an umbrella?"
LOOK_UP = 'Action: weather\nAction Input: {"city": "Bengaluru"}'

needs_litellm = pytest.mark.skipif(not find_spec("litellm"), reason="litellm is not installed")


def test_it_has_at_most_150_lines():
    assert len(SOURCE.splitlines()) <= 150


def test_it_imports_only_litellm_requests_and_the_standard_library():
    nodes = list(ast.walk(ast.parse(SOURCE)))
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
    assert {name.partition(".")[0] for name in names} - sys.stdlib_module_names == {"litellm", "requests"}


def test_what_the_lesson_says_to_type_is_the_whole_file():
    cells = [cell.source for cell in read(COURSE / "notebooks/07_the_weather_agent.ipynb").cells]
    typed = [c for c in cells if c.startswith(("import ast", "# From react_course/one_file_agent.py"))]
    typed += [c.split("```python")[1].split("```")[0] for c in cells if "```python\nif __name__" in c]
    in_lesson, in_file = ast.parse("\n".join(typed)).body, ast.parse(SOURCE).body[1:]
    assert sorted(map(ast.unparse, in_lesson)) == sorted(map(ast.unparse, in_file))


def weather_in(day, changes, now=datetime(2027, 1, 15, 21, 15)):
    """A mild, dry world, but for some hours given by (day of the month, hour at which they start)."""
    world = replace(SAMPLE_WORLD, now=now, weather=lambda place, at: changes.get((at.day, at.hour), {}))
    with stand_in(world):
        return one.weather("Oslo", day)


@pytest.mark.parametrize(
    "day, hour, counts",
    [
        ("today", (15, 20), False),
        ("today", (15, 21), True),
        ("Friday", (15, 23), True),
        ("today", (16, 0), False),
        ("tomorrow", (15, 23), False),
        ("tomorrow", (16, 0), True),
        ("THURSDAY", (21, 23), True),
    ],
)
def test_only_the_hours_of_that_day_that_are_not_over_count(day, hour, counts):
    said = weather_in(day, {hour: {"precipitation_probability": 90, "temperature_2m": 30.0}})
    assert ("rain is likely (90% chance)" in said) == ("high 30.0 °C" in said) == counts


def test_unknown_is_never_dry_and_frost_is_never_only_rain():
    assert "rain is unknown" in weather_in("today", {(15, 22): {"precipitation_probability": None}})
    unmeasured = weather_in("today", {(15, 21): {"temperature_2m": None}})
    assert "temperature unknown" in unmeasured and "None" not in unmeasured
    frosty = {(15, 22): {"temperature_2m": -3.0, "precipitation_probability": 30}}
    assert "rain or snow is possible" in weather_in("today", frosty)


@pytest.mark.parametrize(
    "reply, said",
    [
        ('Action: weather\nAction Input: {"city": "Xyzzyville"}', "Error: No place called Xyzzyville"),
        ('Action: weather\nAction Input: {"city": "Oslo", "day": "June"}', "Error: I can see only today"),
        ('Action: weather\nAction Input: {"city": "Portland, Maine"} Done.', "Portland, Maine, United"),
        ("Action: weather\nAction Input: Oslo", "Error: The input must be a JSON object"),
        ("Action: exit\nAction Input: {}", "Error: There is no tool called exit"),
        ('Action: arithmetic\nAction Input: {"expression": "(0.1 + 0.2) * -2"}', "-0.6"),
        ('Action: arithmetic\nAction Input: {"expression": "exit()"}', "Error: exit() is not allowed"),
        ('Action: arithmetic\nAction Input: {"expression": "9**9**9"}', "Error: 9 ** 9 ** 9 is not allowed"),
        ("", "Error: Reply with"),
        ("Final Answer: It is 3 °C, as in the example.", "Error: Your answer has a number"),
    ],
)
def test_what_the_model_is_told(reply, said):
    told = []
    model = ScriptedModel(
        [reply, lambda messages: told.extend(observations(messages)) or "Final Answer: So."]
    )
    assert one.agent("Well?", model, TOOLS) == "So."
    assert told[0].startswith(said)


def test_an_invented_number_is_refused_every_time_and_a_rounded_one_passes():
    assert one.agent(UMBRELLA, ScriptedModel([LOOK_UP, "Final Answer: 61%"], repeat=True), TOOLS) is None
    assert one.agent(UMBRELLA, ScriptedModel([LOOK_UP, "Final Answer: Low 22."]), TOOLS) == "Low 22."


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(["Action: ", "Action Input:", "Final Answer:", "\n", " ", "x", "{", "}"])))
def test_a_reply_is_a_step_or_a_reminder(pieces):
    try:
        name, text = one.parse("".join(pieces))
    except ValueError as error:
        assert str(error) == one.FORMAT
    else:
        assert name or text


@pytest.fixture
def folder(tmp_path):
    """A folder that holds the file and nothing else."""
    shutil.copy(one.__file__, tmp_path / "agent.py")
    return tmp_path


def run(folder, environment, *command, **options):
    environment = {**environment, "PYTHONUTF8": "1"}
    command = [sys.executable, *command]
    return subprocess.run(
        command, cwd=folder, env=environment, capture_output=True, encoding="utf-8", timeout=900, **options
    )


@needs_litellm
def test_in_an_empty_folder_it_answers_with_the_real_models_recorded_replies(folder):
    with model_server(get_model("recorded")) as server:
        done = run(folder, environment_for(server), "agent.py", input=UMBRELLA)
    assert done.returncode == 0, done.stderr
    assert "(sample data, not real weather)" in done.stdout
    assert "Final Answer: Yes" in done.stdout


@needs_litellm
def test_a_reply_that_is_cut_off_is_no_answer(folder):
    with model_server(ScriptedModel([Reply("Final Answer: It is n", cut_off=True)], repeat=True)) as server:
        done = run(folder, environment_for(server), "agent.py", "Is", "it", "wet?")
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "No answer within the step limit.")


@needs_litellm
def test_a_missing_model_or_a_wrong_key_gets_one_plain_line(folder):
    assert run(folder, os.environ | {"MODEL": ""}, "agent.py", "Hi").stderr.startswith("Set MODEL")
    with model_server(ScriptedModel(["Final Answer: Hi"])) as server:
        done = run(folder, environment_for(Server(server.url, "my-secret")), "agent.py", "Hi")
    assert done.returncode == 1 and "AuthenticationError" in done.stderr
    assert "Traceback" not in done.stderr and "my-secret" not in done.stdout + done.stderr


def test_share_model_names_a_missing_program_before_any_download(capsys):
    assert main(["share-model", "no-such-program", "agent.py"]) == 1
    assert "no program called no-such-program" in capsys.readouterr().err


def test_share_model_hands_its_server_to_a_command_and_passes_on_the_exit_code(monkeypatch, capfd):
    monkeypatch.setenv("OPENAI_API_KEY", "a provider's key")
    monkeypatch.setattr(share_model, "load_llama_cpp", lambda: None)
    monkeypatch.setattr(share_model, "ensure_weights", Path)
    monkeypatch.setattr(share_model, "Engine", lambda *_, **__: Server("http://127.0.0.1:1", "ours"))
    code = "import os, sys; print(os.environ['OPENAI_BASE_URL'], os.environ['OPENAI_API_KEY']); sys.exit(3)"
    assert main(["share-model", sys.executable, "-c", code]) == 3
    assert capfd.readouterr().out.split() == ["http://127.0.0.1:1/v1", "ours"]


@pytest.mark.local_model
def test_in_an_empty_folder_it_answers_on_the_real_model(folder):
    share = ["-m", "react_course", "share-model"]
    done = run(folder, os.environ, *share, sys.executable, "agent.py", "Will it rain in Nairobi tomorrow?")
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert "Observation: Nairobi, Kenya, tomorrow:" in done.stdout
    assert re.search(
        r"(?i)\b(unlikely|no|not)\b|n't", done.stdout.rpartition("Final Answer:")[2]
    )  # 9% chance
