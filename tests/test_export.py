"""An exported project runs in a folder of its own, in a Python that cannot import the course."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import pytest

from helpers import export_agent, get_model, measure, model_server, reimport, work_in
from react_course.agent.model import Model, Reply
from react_course.aids import Aids
from react_course.export import workspace
from react_course.export.folder import CannotExport
from react_course.models.scripted import ScriptedModel, observations
from react_course.models.server import as_request
from react_course.testing import closed_url

FILES = {
    "tools.py": '''
import sqlite3
from datetime import date

from helpers import calculate, side_effects

db = sqlite3.connect("file:shop.db?mode=ro", uri=True)
OPENED = date(2026, 3, 1)
FARES = {"token": "a brass coin for the bus", "key": "under the mat"}
SORT_KEY = "sk-sales_2026_by_region_and_month"

def in_stock(fruit: str) -> str:
    """Count the boxes of one fruit."""
    fruit = db.execute("SELECT fruit FROM stock WHERE fruit || 's' LIKE ? || '%'", [fruit]).fetchone()[0]
    return f"{db.execute('SELECT boxes FROM stock WHERE fruit = ?', [fruit]).fetchone()[0]} boxes"

def notice(day: date) -> str:
    """Read the notice board."""
    with open("notes/board.txt", encoding="utf-8") as file:
        return f"{file.read()} {(day - OPENED).days} {FARES['token']}"

def order(fruit: str) -> str:
    """Order a box."""
    open("ordered.txt", "w").close()
    return "ordered"

TOOLS = [in_stock, notice, side_effects(order), calculate]
''',
    "agent.py": '''"""Answers questions about a fruit shop."""
from helpers import run_agent
from tools import TOOLS

def agent(question, model):
    return run_agent(question, model, TOOLS, max_steps=3)
''',
    "questions.py": """
from helpers import Number, Question

QUESTIONS = [Question("How many figs?", Number(17))]
HELD_OUT = [Question("How many plums?", Number(4))]
""",
    "notes/board.txt": "Café open.",
}
RANDOM = "madeup0123456789madeup0123456789"


def uses(tool, given):
    """A model that calls one tool and repeats what it said."""

    def model(messages):
        seen = observations(messages)
        return f"Final Answer: {seen[-1]}" if seen else f"Action: {tool}\nAction Input: {given}"

    return model


@pytest.fixture
def shop(tmp_path, monkeypatch):
    """The learner's folder, with the notebook working in it."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    workspace.first_folder.cache_clear()
    work_in("shop")
    Path("notes").mkdir()
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")
    with closing(sqlite3.connect("shop.db")) as db:
        db.executescript(
            "CREATE TABLE stock(fruit, boxes); INSERT INTO stock VALUES ('figs', 17), ('plums', 4)"
        )
    yield tmp_path / "shop"
    for name in ("agent", "tools", "questions"):
        sys.modules.pop(name, None)


def export(*scores, **options):
    return export_agent(".", "../out", *scores, **options).resolve()


def add(name, text):
    with open(name, "a", encoding="utf-8") as file:
        file.write(f"\n{text}\n")


def python(folder, *arguments, typed="", **variables):
    """With -S, no .pth file is read, so an editable course is out of reach. The libraries are not."""
    libraries = os.pathsep.join([sysconfig.get_path("purelib"), sysconfig.get_path("platlib")])
    return subprocess.run(
        [sys.executable, "-S", "-X", "utf8", *map(str, arguments)],
        cwd=folder.parent,
        env=os.environ | {"PYTHONPATH": libraries, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"} | variables,
        input=typed,
        capture_output=True,
        encoding="utf-8",
    )


def served(model, folder, *arguments, **options):
    with model_server(model) as server:
        return python(
            folder, *arguments, REACT_MODEL=f"local:{server.url}", REACT_MODEL_KEY=server.key, **options
        )


def ask(folder, model, *flags, **options):
    done = served(model, folder, folder / "main.py", "How many?", *flags, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def test_databases_files_and_dates_survive_when_the_original_is_gone(shop):
    out = export()
    os.chdir(shop.parent)
    shutil.rmtree(shop)
    assert ask(out, uses("in_stock", "figs")) == "17 boxes"
    assert ask(out, uses("notice", "2026-03-11")) == "Café open. 10 a brass coin for the bus"
    assert (out / "tools.py").read_text(encoding="utf-8") == FILES["tools.py"]


def test_it_holds_only_the_library_that_it_uses(shop):
    out = export()
    needed = {line.partition(">=")[0] for line in (out / "requirements.txt").read_text().split()}
    assert needed == {"litellm", "pydantic", "pydantic_core", "pytest", "requests"}
    copied = {path.stem for path in out.rglob("*")}
    assert not copied & {"practice", "widgets", "held_out_questions", "engine", "wikipedia"}


def test_a_tool_with_side_effects_still_needs_approval(shop):
    out = export()
    assert "did not approve" in ask(out, uses("order", "figs"))
    assert not (out / "ordered.txt").exists()
    assert ask(out, uses("order", "figs"), typed="y\n").endswith("ordered")
    assert (out / "ordered.txt").exists()


def test_the_local_model_is_sent_just_what_it_was_sent_in_the_course(shop):
    class Listener(Model):
        aids, heard = Aids(), []

        def __call__(self, messages, **options):
            self.heard.append(as_request(messages, options))
            return Reply("Thought: Done.\nFinal Answer: Plenty.")

    reimport("agent").agent("How many?", Listener())
    ask(export(), Listener())
    in_the_course, exported = Listener.heard
    assert exported == in_the_course and "grammar" in exported


def test_it_runs_on_a_provider(shop):
    out = export()
    with model_server(uses("in_stock", "figs")) as server:
        provider = {"OPENAI_BASE_URL": server.url, "OPENAI_API_KEY": server.key}
        done = python(out, out / "main.py", "Figs?", "--model", "openai/stand-in", "--trace", **provider)
    assert done.stdout == "17 boxes\n" and "Action: in_stock" in done.stderr


def test_the_courses_other_tools_come_along(shop):
    add("tools.py", "from helpers import get_weather, search\nTOOLS += [get_weather, search]")
    out = export()
    assert "Tokyo" in ask(out, uses("search", "Japan"), REACT_OFFLINE="1")
    assert "Oslo, Norway" in ask(out, uses("get_weather", "Oslo"), REACT_OFFLINE="1")


def test_a_loop_of_your_own_may_return_just_the_answer(shop):
    add(
        "agent.py",
        "def agent(question, model): return model([{'role': 'user', 'content': question}]).upper()",
    )
    assert ask(export(), ScriptedModel(["plenty\x1b[2J"]), "--trace") == "PLENTY [2J"
    [result] = measure(reimport("questions").QUESTIONS, ScriptedModel(["17 boxes"]))
    assert (result.outcome, result.answer) == ("right", "17 BOXES")


def test_the_readme_has_the_scores_and_the_test_guards_them(shop):
    questions, model = reimport("questions"), uses("in_stock", "figs")
    out = export(measure(questions.QUESTIONS, model), measure(questions.HELD_OUT, model))
    readme = (out / "README.md").read_text(encoding="utf-8")
    assert readme.startswith("# out\n\nAnswers questions about a fruit shop.")
    for part in (
        'python main.py "How many figs?"',
        "**Development:** 1 of 1 right",
        "**Held out:** 0 of 1 right",
        "| How many plums? | 17 boxes | wrong |",
        "your own function",
    ):
        assert part in readme
    assert "1 passed, 1 xfailed" in served(model, out, "-m", "pytest", out).stdout
    assert "1 failed, 1 passed" in served(uses("in_stock", "plums"), out, "-m", "pytest", out).stdout
    assert "2 failed" in python(out, "-m", "pytest", out, REACT_MODEL=f"local:{closed_url()}").stdout


def test_an_answer_stays_text_in_the_readme_which_opens_with_your_own(shop):
    Path("README.md").write_text("# Fruit {shop}\n", encoding="utf-16")
    model = ScriptedModel(["Final Answer: a | b\n<img src=x>"])
    out = export(measure(reimport("questions").QUESTIONS, model))
    readme = (out / "README.md").read_text(encoding="utf-8")
    assert readme.startswith("# Fruit {shop}\n") and r"| a \| b \<img src=x\> |" in readme
    assert json.loads((out / "scores.json").read_bytes())["How many figs?"]["outcome"] == "wrong"


@pytest.mark.parametrize(
    ("name", "text", "encoding"),
    [
        ("extra.py", f"CLIENT = connect('sk-{RANDOM}')", "utf-8"),
        ("extra.py", f"TOKEN = '{RANDOM}'", "utf-8"),
        ("extra.py", f"URL = 'https://example.org/?appid={RANDOM}'", "utf-8"),
        ("extra.py", f"connect('AIza{RANDOM}abc')", "utf-8"),
        ("settings.json", json.dumps({"apiKey": RANDOM}), "utf-8"),
        ("notes/keys.txt", "one from-the-environment", "utf-16"),
        ("notes/keys.txt", "one from-the-env-file", "utf-8"),
    ],
)
def test_a_key_is_never_written_or_shown(shop, monkeypatch, name, text, encoding):
    monkeypatch.setenv("SHOP_API_KEY", "from-the-environment")
    add(".env", 'SHOP_SECRET="from-the-env-file"')
    Path(name).write_text(text, encoding=encoding)
    with pytest.raises(CannotExport, match=f"Line 1 of {name} .* real key") as refusal:
        export()
    assert RANDOM not in str(refusal.value) and not (shop.parent / "out").exists()


def test_hidden_files_notebooks_and_environments_stay_behind(shop):
    Path("env").mkdir()
    for name in (".env", "work.ipynb", "env/pyvenv.cfg"):
        add(name, f"API_KEY=sk-{RANDOM}")
    out = export()
    assert not any((out / name).exists() for name in (".env", "work.ipynb", "env"))


def test_data_outside_the_folder_is_pointed_out(shop, capsys):
    export()
    assert not capsys.readouterr().out
    (shop.parent / "far.db").touch()
    add("tools.py", f"A, B = 'file:../far.db?mode=ro', '{(shop / 'shop.db').as_posix()}'")
    export(overwrite=True)
    assert capsys.readouterr().out.count("cannot carry") == 2


@pytest.mark.parametrize(
    ("name", "text", "advice"),
    [
        ("tools.py", "def broken(:", "tools.py is not valid Python"),
        ("tools.py", "import helpers", "must name what it takes"),
        ("tools.py", "from helpers import ToolErorr", "no ToolErorr"),
        ("tools.py", "import kept_elsewhere", "kept_elsewhere, which is neither"),
        ("agent.py", "from helpers import my_parts", "paste it into the file"),
        ("main.py", "", "its own main.py"),
    ],
)
def test_what_cannot_be_exported_is_explained_and_nothing_is_written(shop, name, text, advice):
    add(name, text)
    with pytest.raises(CannotExport, match=advice):
        export()
    assert os.listdir(shop.parent) == ["shop"]


def test_a_wrong_call_says_what_to_write(shop, monkeypatch):
    for arguments, advice in [
        ((reimport("agent").agent, "my_agent.py"), "takes a folder, not a function"),
        ((".", "inside"), "outside the project"),
        (("notes", "../out"), "no agent.py"),
        ((".", "../out", ["right"]), "lists from measure"),
    ]:
        with pytest.raises(CannotExport, match=advice):
            export_agent(*arguments)
    monkeypatch.setattr("react_course.export.folder.MAX_FILES", 3)
    with pytest.raises(CannotExport, match="at most 3 files"):
        export()


def test_edits_to_an_export_are_kept(shop):
    out = export()
    assert export() == out
    for name in ("README.md", "mine.txt"):
        (out / name).write_text("my edits")
    with pytest.raises(CannotExport, match="overwrite=True"):
        export()
    assert (out / "README.md").read_text() == "my edits"
    export(overwrite=True)
    assert "not been scored" in (out / "README.md").read_text() and (out / "mine.txt").exists()


def test_failures_are_one_line_with_no_key_in_it(shop):
    out = export()
    with model_server(ScriptedModel(["nonsense"], repeat=True)) as server:
        for url, key, reason in [
            (server.url, server.key, "within 3 steps"),
            (server.url, "made-up-key", "refused the key"),
            (closed_url(), "made-up-key", "README.md"),
        ]:
            done = python(out, out / "main.py", "Figs?", "--model", f"local:{url}", REACT_MODEL_KEY=key)
            assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
            assert reason in done.stderr and key not in done.stderr


def test_a_notebook_sees_each_edit_and_stays_in_its_folder(shop):
    for boxes in "12":
        work_in("shop")
        Path("tools.py").write_text(f"TOOLS = [{boxes}]")
        assert [int(boxes)] == reimport("agent").TOOLS
    assert Path.cwd() == shop.resolve()


@pytest.mark.local_model
def test_the_project_gets_a_right_answer_from_the_real_model(shop):
    out, server = export(), get_model("local").server
    question = "How many boxes of figs are there?"
    done = python(
        out, out / "main.py", question, REACT_MODEL=f"local:{server.url}", REACT_MODEL_KEY=server.key
    )
    assert "17" in done.stdout, done
