"""An exported agent runs in an empty folder, in a Python that has no packages installed."""

import ast
import os
import subprocess
import sys

import pytest

from react_course.agent.model import Model, Reply
from react_course.export import export_agent
from react_course.export.pieces import CannotExport
from react_course.folders import COURSE
from react_course.models import get_model
from react_course.models.local import as_request
from react_course.models.loopback import model_server
from react_course.models.scripted import ScriptedModel, observations
from react_course.practice.definitions import load
from react_course.testing import closed_url
from react_course.tools.small import PRICES

SHOP = '''
from helpers import calculate, run_agent

STOCK = {"plums": 4}
STOCK["figs"] = 17

def in_stock(fruit: str) -> str:
    """Count the boxes of one fruit."""
    return f"{STOCK[fruit]} boxes"  # a comment to keep

def unused():
    return "never exported"

TOOLS = [in_stock, calculate]

def agent(question, model):
    return run_agent(question, model, TOOLS, max_steps=3)
'''


def uses(tool, given):
    """A model that calls one tool and repeats what it said."""
    return ScriptedModel(
        [f"Action: {tool}\nAction Input: {given}", lambda m: f"Final Answer: {observations(m)[-1]}"]
    )


@pytest.fixture
def export(tmp_path):
    return lambda *cells, **options: export_agent(
        load(cells, "agent")["agent"], tmp_path / "mine.py", **options
    )


def command(path, url, key, *flags, question="How many?"):
    return subprocess.run(
        [sys.executable, "-I", "-S", "-X", "utf8", path.name, question, "--url", url, *flags],
        cwd=path.parent,
        env=os.environ | {"AGENT_KEY": key},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )


def ask(path, model, *flags):
    with model_server(model) as server:
        done = command(path, server.url, server.key, *flags)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_the_file_runs_alone_and_holds_only_what_is_used(export):
    path = export(SHOP)
    assert ask(path, uses("in_stock", "figs")) == "17 boxes"
    assert ask(path, uses("calculate", "17 * 3")) == "51"
    text = path.read_text(encoding="utf-8")
    assert "# a comment to keep" in text
    assert "never exported" not in text
    assert "import react_course" not in text and "from react_course" not in text
    assert os.listdir(path.parent) == ["mine.py"]


def test_a_small_model_is_sent_just_what_it_was_sent_in_the_course(export):
    class Listener(Model):
        small, heard = True, []

        def __call__(self, messages, **options):
            self.heard.append(as_request(messages, options))
            return Reply("Thought: Done.\nFinal Answer: Plenty.")

    load([SHOP], "agent")["agent"]("How many?", Listener())
    in_the_course, Listener.heard = Listener.heard, []
    with model_server(Listener()) as server:
        command(export(SHOP), server.url, server.key, "--small")
    assert Listener.heard == in_the_course
    assert any("grammar" in request for request in in_the_course)


def test_native_tool_calls_work_in_the_file(export):
    call = {
        "id": "a",
        "type": "function",
        "function": {"name": "in_stock", "arguments": '{"fruit": "plums"}'},
    }
    model = ScriptedModel([Reply("Counting.", tool_calls=[call]), lambda messages: messages[-1]["content"]])
    assert ask(export(SHOP.replace("max_steps=3", "protocol='native'")), model) == "4 boxes"


def test_a_loop_of_your_own_gives_a_short_file(export):
    path = export("""
import re
import urllib.parse
from collections import Counter
from dataclasses import dataclass
from functools import cache
from math import pow, sqrt as root
from urllib import parse as urls
from random import choice
from typing import Literal, TypeVar

Item = TypeVar("Item")

LABEL = re.compile("final answer: (.*)", re.I)

@dataclass
class Style:
    mark: str
    limit: float

STYLE = Style("°", float("inf"))

@cache
def odd(n):
    return n > 0 and TABLE["even"](n - 1)

def even(n: Item | Literal[0]):
    return n == 0 or odd(n - 1)

TABLE = {"even": even}

def agent(question, model, style=STYLE):
    said = LABEL.search(model([{"role": "user", "content": question}]))[1]
    said, three = urllib.parse.quote(urls.unquote(said)), root(pow(3, 2))
    return f"{said} {three}{style.mark} {odd(3)} {Counter('aa')['a']} {choice([7])}"
""")
    assert ask(path, ScriptedModel(["Final Answer: a b"])) == "a%20b 3.0° True 2 7"
    assert len(path.read_text(encoding="utf-8").splitlines()) < 250


@pytest.mark.skipif(not (COURSE / "solutions").is_dir(), reason="needs the worked solutions")
def test_an_agent_made_of_the_three_exercise_answers_is_exported(export, monkeypatch):
    monkeypatch.setenv("REACT_EXERCISES", str(COURSE / "solutions"))
    path = export("""
from helpers import my_parts, price_lookup

my_loop = my_parts().loop

def agent(question, model):
    return my_loop(question, model, [price_lookup])
""")
    assert "240 rupees" in ask(path, uses("price_lookup", "sev"))
    yours = path.read_text(encoding="utf-8").partition("= Your agent =")[2]
    assert all(f"def {name}(" in yours for name in ("my_parse", "my_run_tool", "my_loop"))


def test_your_names_may_be_the_same_as_the_courses(export):
    path = export('''
from helpers import run_agent

STOP = "é mine"
def main(): return STOP
def parse(): return main()

def shorten(text: str) -> str:
    """A tool with the name of one of the course's functions."""
    return "é" + parse()

def agent(question, model):
    return run_agent(question, model, [shorten])
''')
    assert ask(path, uses("shorten", "x")) == "éé mine"
    defined = [node.name for node in ast.parse(path.read_bytes()).body if hasattr(node, "name")]
    assert len(defined) == len(set(defined))


def test_the_courses_tools_come_along_with_your_changes_to_their_data(export, monkeypatch):
    monkeypatch.setitem(PRICES, "poha", 61)
    monkeypatch.setenv("REACT_OFFLINE", "1")
    path = export("""
from helpers import price_lookup, run_agent, search
from react_course.weather.reports import get_weather

def agent(question, model):
    return run_agent(question, model, [price_lookup, search, get_weather])
""")
    assert "61 rupees" in ask(path, uses("price_lookup", "poha"))
    assert "Tokyo" in ask(path, uses("search", "Japan"))
    assert "Oslo, Norway" in ask(path, uses("get_weather", "Oslo"))
    assert "Python 3.11 or later, and: requests." in path.read_text(encoding="utf-8")


@pytest.mark.parametrize("marked", ["@side_effects\ndef in_stock", "def in_stock"])
def test_a_tool_with_side_effects_still_needs_approval(tmp_path, marked):
    cells = ["from helpers import side_effects\n" + SHOP.replace("def in_stock", marked)]
    namespace = load(cells, "agent")
    namespace["in_stock"].side_effects = True
    path = export_agent(namespace["agent"], tmp_path / "mine.py")
    assert "did not approve" in ask(path, uses("in_stock", "figs"))


@pytest.mark.parametrize(
    ("cell", "advice"),
    [
        ("MY_API_KEY = 'made-up'\ndef agent(q, m): return MY_API_KEY", "looks like a secret"),
        ("H = {'Authorization': 'made-up'}\ndef agent(q, m): return H", "looks like a secret"),
        ("def agent(q, m): return 'sk-madeup0123456789'", "looks like a key"),
        ("THING = object()\ndef agent(q, m): return THING", "THING holds a value of type object"),
        ("RING = []\nRING.append(RING)\ndef agent(q, m): return RING", "contains itself"),
        ("TOOLS = [lambda: 1]\ndef agent(q, m): return TOOLS", "left margin"),
        ("def list(): pass\ndef agent(q, m): return list()", "hides Python's own"),
        ("def agent(q): return q", "takes a question and a model"),
        ("agent = 'text'", "takes a question and a model"),
        (
            "from react_course.models import get_model\ndef agent(q, m): return get_model()",
            "the model that your",
        ),
    ],
)
def test_what_cannot_be_exported_is_explained_and_nothing_is_written(export, tmp_path, cell, advice):
    with pytest.raises(CannotExport, match=advice):
        export(cell)
    assert not os.listdir(tmp_path)


def test_an_edited_file_is_not_overwritten(export):
    path = export(SHOP)
    assert export(SHOP) == path
    path.write_text("# my edits", encoding="utf-8")
    with pytest.raises(CannotExport, match="overwrite=True"):
        export(SHOP)
    assert path.read_text(encoding="utf-8") == "# my edits"
    assert "in_stock" in export(SHOP, overwrite=True).read_text(encoding="utf-8")


def test_failures_are_one_line_with_no_key_in_it(export):
    path = export(SHOP)
    with model_server(ScriptedModel(["nonsense"], repeat=True)) as server:
        for url, key, reason in [
            (server.url, server.key, "within 3 steps"),
            (server.url, "made-up-key", "refused the key"),
            (server.url, "made-up\nkey", "on one line"),
            (closed_url(), "made-up-key", "Check --url"),
            ("no-scheme", "made-up-key", "must start with http"),
        ]:
            done = command(path, url, key)
            assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
            assert reason in done.stderr and key not in done.stderr


@pytest.mark.local_model
def test_the_file_gets_a_right_answer_from_the_real_model(export):
    one_example = """
from dataclasses import replace
from helpers import Aids

AIDS = replace(Aids.none(), grammar=True, examples='''
Question: How many boxes of pears are there?
Thought: I need the stock of pears.
Action: in_stock
Action Input: pears
Observation: 9 boxes
Thought: I have the answer.
Final Answer: There are 9 boxes of pears.
''')
"""
    path = export(one_example, SHOP.replace("max_steps=3", "max_steps=3, aids=AIDS"))
    server = get_model("local").server
    done = command(path, server.url, server.key, "--small", question="How many boxes of figs are there?")
    assert "17" in done.stdout, done
